"""Searching, redacting and deciding."""

import pytest
from support import mail, write

from sunlit import BadInput
from sunlit.errors import Forbidden
from sunlit.records import Place
from sunlit.workspace import Role


def withheld(workspace, ref):
    [record] = workspace.show(ref).records
    return [record.text[each.start : each.end] for each in record.redactions]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("HARBOUR", {"a.txt", "b.txt"}),
        ("harbour dues", {"a.txt"}),
        ('"harbour master"', {"b.txt"}),
        ("harbour -dues", {"b.txt"}),
        ("dues OR ferry", {"a.txt", "c.eml"}),
        ("griffi*", {"b.txt"}),
        ("quiet@example.org", {"c.eml"}),
        ('subject: (ferry"', {"c.eml"}),
    ],
)
def test_search(ingest, workspace, query, expected):
    ferry = mail("The ferry.", Bcc="quiet@example.org")
    ingest({"a.txt": "Harbour dues, master.", "b.txt": "Harbour\nmaster Grifﬁths", "c.eml": ferry})
    assert {hit.ref for hit in workspace.search(query).records} == expected


def test_partial_matches_are_listed_and_addresses_taken(ingest, workspace):
    ingest({"a.txt": "KEAN, skean@example.org and Keane."})
    result = workspace.redact("a.txt", "Kean", "40")
    assert withheld(workspace, "a.txt") == ["KEAN", "skean@example.org"]
    assert (result.redactions, [each.text for each in result.partial]) == (2, ["Keane"])


def test_duplicates_share_redactions(ingest, workspace):
    ingest({"a.txt": "Ask Jane Roe.", "a longer name.txt": "Ask Jane Roe.", "b.txt": "Jane Roe?"})
    workspace.redact("a.txt", "Jane Roe", "40")
    assert [withheld(workspace, ref) for ref in ("a longer name.txt", "b.txt")] == [
        ["Jane Roe"],
        [],
    ]


def test_everywhere_covers_records_added_later_until_it_is_lifted(ingest, workspace):
    ingest({"a.txt": "Ask Jane Roe."})
    workspace.redact("a.txt", "Jane Roe", "40")
    rule = workspace.redact("a.txt", "Jane Roe", "40", everywhere=True)
    ingest({"b.eml": mail("No name.", attachments={"c.txt": "> JANE\n> ROE"})})
    assert withheld(workspace, "b.eml#c.txt") == ["JANE\n> ROE"]
    workspace.unredact(rule.id)
    ingest({"d.txt": "Jane Roe again."})
    assert withheld(workspace, "b.eml#c.txt") == withheld(workspace, "d.txt") == []
    assert withheld(workspace, "a.txt") == ["Jane Roe"]


def test_redacting_twice_stores_it_once(ingest, workspace):
    ingest({"a.txt": "Ask Jane Roe."})
    assert [workspace.redact("a.txt", "Roe", "40").id for _ in range(2)] == [1, None]


def test_a_place_must_lie_in_the_text(ingest, workspace):
    ingest({"a.txt": "😀 Jane"})
    with pytest.raises(BadInput, match="no text from"):
        workspace.redact_places([Place("a.txt", 2, 9)], "40")
    workspace.redact_places([Place("a.txt", 2, 6)], "40")
    assert withheld(workspace, "a.txt") == ["Jane"]


def test_letting_more_out_cancels_the_decision_and_letting_less_out_does_not(ingest, workspace):
    ingest({"a.eml": mail("Ask Jane Roe.")})
    workspace.decide("open", "a.eml")
    redaction = workspace.redact("a.eml", "Jane Roe", "40")
    assert workspace.status().decided == 1
    assert workspace.unredact(redaction.id).reopened == ("a.eml",)
    workspace.decide("open", "a.eml")
    assert workspace.include("a.eml", "other headers").reopened == ("a.eml",)
    assert workspace.status().decided == 0


def test_open_all_passes_over_what_a_person_must_open_by_name(ingest, workspace, tmp_path):
    inner = mail("Inner.", attachments={"deep.txt": "Deep."})
    ingest(
        {
            "closed.eml": mail("The same words.", attachments={"inner.eml": inner}),
            "copy.eml": mail("> The SAME\n> words", subject="Other"),
            "cut.eml": mail("Hello.", attachments={"a.txt": "word " * 200})[:-300],
            "flagged.txt": "OFFICIAL-SENSITIVE: in confidence",
            "junk.bin": bytes(range(256)),
            "labelled.txt": "Looks harmless.",
            "plain.txt": "The canteen opens at noon.",
        }
    )
    workspace.assess()
    workspace.label(write(tmp_path, {"labels.csv": "ref,sensitive\nlabelled.txt,1"}) / "labels.csv")
    workspace.decide("close", "closed.eml", code="41")
    workspace.decide("open", "cut.eml#a.txt")
    result = workspace.decide("open", all=True)
    assert result.decided == 1
    assert {each.ref: each.reason for each in result.passed_over} == {
        "closed.eml#inner.eml": "It is attached to closed.eml, which is withheld.",
        "closed.eml#inner.eml#deep.txt": "It is attached to closed.eml, which is withheld.",
        "copy.eml": "It has the same text as closed.eml, which is withheld.",
        "cut.eml": "It was read only in part.",
        "flagged.txt": "It is flagged.",
        "junk.bin": "It could not be read.",
        "labelled.txt": "It is labelled sensitive.",
    }
    selection = workspace.decide("open", "closed.eml", "flagged.txt", "junk.bin", unread=True)
    assert (selection.decided, len(selection.passed_over)) == (0, 3)
    assert workspace.decide("open", "flagged.txt", "cut.eml").decided == 2
    with pytest.raises(BadInput, match="cannot be opened"):
        workspace.decide("open", "junk.bin")


def test_the_latest_decision_stands_and_can_be_taken_back(ingest, workspace):
    ingest({"a.txt": "One."})
    workspace.decide("open", "a.txt")
    assert workspace.decide("close", "a.txt", code="27(1); 40").wants_reason == ("27(1)",)
    decision = workspace.show("a.txt").records[0].decision
    assert (decision.outcome, decision.codes, decision.by) == (
        "close",
        ("27(1)", "40(2)"),
        "tester",
    )
    workspace.undecide("a.txt")
    assert [record.ref for record in workspace.queue().records] == ["a.txt"]


def test_a_role_limits_what_a_person_may_do(ingest, workspace, tmp_path):
    ingest({"a.txt": "One."})
    reviewer = workspace.acting_as("ann", Role.REVIEWER)
    assert reviewer.decide("open", "a.txt").decided == 1
    with pytest.raises(Forbidden):
        reviewer.release(tmp_path / "out")
    with pytest.raises(Forbidden):
        reviewer.configure(second_review=False)


def test_settings_are_checked_and_kept(ingest, workspace):
    ingest({"a.txt": "One."})
    workspace.configure(mosaic_margin="0.2", second_review="off")
    with pytest.raises(BadInput, match="from 0 to 1"):
        workspace.configure(second_review="on", mosaic_margin=7)
    assert (workspace.configure().mosaic_margin, workspace.configure().second_review) == (
        0.2,
        False,
    )


def test_a_record_that_arrives_during_a_search_everywhere_is_redacted_too(
    ingest, workspace, monkeypatch
):
    ingest({"a.txt": "Jane Roe called."})
    change = workspace.change

    def late(action, *rest):
        if action == "redact":
            ingest({"b.txt": "So did Jane Roe."})
        return change(action, *rest)

    monkeypatch.setattr(workspace, "change", late)
    assert workspace.redact(None, "Jane Roe", "40", everywhere=True).records == 2
    assert len(workspace.show("b.txt").records[0].redactions) == 1
