"""A conflict blocks a release until a person settles it."""

import pytest
from support import mail, public_text

from sunlit import BadInput

SECRET = "The envoy agreed in private to delay the tariff vote until after spring"
FOOTER = "This message is meant only for the person to whom it was addressed today"


@pytest.fixture
def kinds(ingest, workspace):
    """Closes the files whose names say so, opens the rest, and gives the kinds of conflict."""

    def kinds(files):
        ingest(files)
        for name in files:
            workspace.decide(
                *(("close", name) if "closed" in name else ("open", name)),
                code="41" * ("closed" in name),
            )
        return [blocker.kind for blocker in workspace.conflicts().blocked]

    return kinds


@pytest.mark.parametrize(("length", "expected"), [(11, []), (12, ["passage"])])
def test_twelve_shared_words_are_a_conflict(kinds, length, expected):
    shared = " ".join(SECRET.split()[:length])
    assert kinds({"closed.txt": f"{SECRET}.", "open.txt": f"Note: {shared}."}) == expected


def test_case_punctuation_quoting_addresses_and_dates_do_not_hide_one(kinds):
    quoted = (
        "> THE ENVOY agreed, in private,\n> To: bo@example.org\n> to delay 02/03/1998 09:30 the"
    )
    quoted += "\n> > tariff-vote (www.example.org) until ann@example.org after spring"
    assert kinds({"closed.txt": SECRET, "open.txt": quoted}) == ["passage"]


def test_a_passage_with_a_small_edit_is_settled_once(kinds):
    files = {"closed.txt": f"{SECRET} and {FOOTER}", "open.txt": f"{SECRET} but also {FOOTER}"}
    assert kinds(files) == ["passage"]


def test_neighbours_from_different_records_are_settled_apart(kinds):
    files = {"closed1.txt": SECRET, "closed2.txt": FOOTER, "open.txt": f"{SECRET}. {FOOTER}"}
    assert kinds(files) == ["passage", "passage"]


def test_an_accepted_passage_is_not_raised_again_once_published(kinds, workspace, tmp_path):
    assert kinds({"closed.txt": SECRET, "open.txt": f"Note: {SECRET}"}) == ["passage"]
    workspace.accept(workspace.conflicts().blocked[0].id, reason="It was in the papers")
    workspace.publish(workspace.release(tmp_path / "out").folder)
    assert kinds({"another.txt": "Lunch?"}) == []


def test_shared_routing_is_no_conflict(kinds):
    routing = "From: Ann Lee\nSent: Monday, March 2, 1998 9:30 AM\nTo: Bo Li; Cy Ode; Di Fry\n"
    routing += "Subject: the spring programme of visits to the northern offices\n\n"
    assert kinds({"closed.txt": routing + SECRET, "open.txt": routing + "Lunch?"}) == []


@pytest.mark.parametrize(
    ("body", "expected"), [("Thanks, will do.", []), ("He has been dismissed.", ["phrase"])]
)
def test_a_short_body_conflicts_when_it_appears_entire(kinds, body, expected):
    assert kinds({"closed.eml": mail(body), "open.eml": mail(f"Noted.\n> {body}")}) == expected


def test_a_short_redaction_conflicts_wherever_it_appears_entire(kinds, workspace):
    kinds(
        {
            "a.txt": "Ask Jane Roe.",
            "b.eml": mail("Hello.", subject="JANE ROE"),
            "c.txt": "Jane Doe, Al Roe",
        }
    )
    workspace.redact("a.txt", "Jane Roe", "40")
    [blocker] = workspace.conflicts().blocked
    assert (blocker.kind, blocker.ref, blocker.passage) == ("phrase", "b.eml", "JANE ROE")
    assert "Roe" not in blocker.reason


def test_a_long_redaction_conflicts_once_in_a_body_and_also_in_a_subject(kinds, workspace):
    kinds({"a.txt": SECRET, "b.txt": f"> {SECRET}", "c.eml": mail("Yes.", subject=f"RE: {SECRET}")})
    workspace.redact("a.txt", SECRET, "27(1)")
    found = [(b.kind, [place.ref for place in b.released]) for b in workspace.conflicts().blocked]
    assert found == [("passage", ["b.txt"]), ("phrase", ["c.eml"])]


def test_hidden_text_conflicts_unless_its_record_also_shows_it(kinds):
    assert kinds({"a.html": f"<p>{FOOTER}</p><!-- {FOOTER} -->", "b.txt": FOOTER}) == []
    assert kinds({"c.html": f"<p>Hello.</p><!-- {SECRET} -->", "d.txt": SECRET}) == ["passage"]


@pytest.mark.parametrize("outcome", ["retain", "consult"])
def test_every_way_of_withholding_counts(kinds, workspace, outcome):
    kinds({"a.txt": SECRET, "b.txt": f"> {SECRET}"})
    workspace.decide(outcome, "a.txt")
    assert len(workspace.conflicts().blocked) == 1


def test_a_passage_is_settled_once_for_all_of_its_places(kinds, workspace, tmp_path):
    replies = {f"{n}.eml": mail(f"Reply {n}.\n> {SECRET}", subject="RE: Talks") for n in range(4)}
    assert kinds({"closed.eml": mail(SECRET, subject="Talks"), **replies}) == ["passage"]
    [blocker] = workspace.release(tmp_path / "out").blocked
    assert blocker.passage == ""
    assert not (tmp_path / "out").exists()
    assert workspace.withhold(blocker.id, code="27(1)").records == 4
    assert workspace.release(tmp_path / "out").released == 4
    assert "envoy" not in public_text(tmp_path / "out")


def test_frequency_only_offers_a_passage_as_boilerplate(kinds, workspace):
    others = {f"{s}.eml": mail(f"{s}.\n{FOOTER}", subject=s) for s in ("Roads", "Rail")}
    assert kinds({"closed.eml": mail(f"Private.\n{FOOTER}"), **others}) == ["boilerplate"]
    workspace.accept(workspace.conflicts().blocked[0].id, reason="Our footer.")
    assert kinds({"closed2.eml": mail(f"Personal.\n{FOOTER}")}) == []


def test_accepting_a_footer_does_not_let_out_the_secret_beside_it(kinds, workspace):
    others = {f"{s}.eml": mail(f"{s}.\n{FOOTER}", subject=s) for s in ("Roads", "Rail")}
    both = f"{SECRET}\n{FOOTER}"
    kinds({"closed.eml": mail(both), "forward.eml": mail(f"See:\n{both}"), **others})
    footer = next(b for b in workspace.conflicts().blocked if b.kind == "boilerplate")
    assert "envoy" not in footer.passage
    assert workspace.accept(footer.id, reason="Our footer.").remaining == 1


def test_a_change_cancels_an_acceptance(kinds, workspace):
    kinds(
        {"closed.txt": SECRET, "a.txt": f"> {SECRET}", "b.txt": "Jane Roe", "c.txt": "Dr Jane Roe"}
    )
    workspace.redact("b.txt", "Jane Roe", "40")
    workspace.accept([each.id for each in workspace.conflicts().blocked], reason="Meant.")
    assert kinds({"unrelated.txt": "Lunch?"}) == []
    assert kinds({"closed2.txt": f"Also: {SECRET}", "d.txt": "Jane Roe is ill."}) == [
        "passage",
        "phrase",
    ]


def test_only_a_published_release_counts_as_public(kinds, workspace, tmp_path):
    kinds({"a.txt": SECRET})
    workspace.release(tmp_path / "out")
    workspace.decide("close", "a.txt", code="41")
    assert workspace.conflicts().blocked == ()
    workspace.publish(tmp_path / "out")
    [blocker] = workspace.conflicts().blocked
    assert blocker.kind == "published"
    with pytest.raises(BadInput, match="No redaction settles"):
        workspace.withhold(blocker.id, code="41")


def test_a_description_is_public_text(kinds, workspace):
    kinds({"a.txt": "Ask Jane Roe.", "closed.eml": mail("No.", subject="Grievance hearing")})
    workspace.redact("a.txt", "Jane Roe", "40")
    with pytest.raises(BadInput, match="name or subject"):
        workspace.decide("close", "closed.eml", code="40", description="On a grievance hearing")
    workspace.decide("close", "closed.eml", code="40", description="A letter about Jane Roe")
    assert [blocker.kind for blocker in workspace.conflicts().blocked] == ["description"]
