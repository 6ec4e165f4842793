import json
import pickle
from dataclasses import replace
from types import SimpleNamespace

import pytest
from societies import society, tsv
from support import public_text

from sunlit.errors import BadInput, Forbidden, NotFound, Stale
from sunlit.language.answerers import ANSWERERS
from sunlit.language.answerers.protocol import Reply
from sunlit.mosaic import check
from sunlit.mosaic.findings import Fact, Verdict
from sunlit.mosaic.options import MosaicOptions
from sunlit.records import BlockerKind, Triple
from sunlit.workspace import Role, Settings
from sunlit.workspace.disclosure import outgoing
from sunlit.workspace.disclosure.gates import blockers, take_snapshot

SECRET = Triple("Alice Morgan", "place_of_residence", "Dundee")
MARRIED, LIVING = "Alice Morgan is married to Peter Quill.", "Peter Quill lives in Dundee."
PARTY = {"party.txt": f"The party went well. {MARRIED} The cake was lemon."}
STAFF = {"staff.txt": f"Parking is free on Fridays. {LIVING}"}
WITNESS = {"witness.txt": "Alice Morgan lives in Dundee. Nobody is to be told."}
HOME, JOB = Triple("Ann", "lives_in", "town 3"), Triple("Ann", "works_at", "firm 3")
HARMLESS = Triple("Zed", "works_at", "firm 1")


def kinds(workspace):
    return [blocker.kind for blocker in workspace.conflicts().blocked]


@pytest.fixture
def exposed(workspace, ingest):
    """One opened record that, with a public one, gives a named secret away."""
    ingest(STAFF, public=True)
    ingest(PARTY)
    workspace.add_secret(triple=SECRET, code="40")
    workspace.decide("open", "party.txt")
    return workspace


@pytest.fixture
def graph(workspace, tmp_path):
    """Facts alone, one of which gives a secret away."""
    workspace.facts(tsv(tmp_path / "public.tsv", society()), public=True)
    workspace.facts(tsv(tmp_path / "review.tsv", [HARMLESS, JOB]))
    workspace.add_secret(source=tsv(tmp_path / "secrets.tsv", [HOME]))
    return workspace


def test_a_release_is_blocked_until_one_sentence_is_cut(exposed, tmp_path):
    [blocker] = exposed.release(out := tmp_path / "out").blocked
    assert (blocker.kind, blocker.ref) == ("mosaic", "party.txt")
    assert "Alice" not in repr(blocker)
    assert not out.exists()
    [found] = exposed.mosaic(apply=True).secrets
    assert (found.exposure, found.after, found.passages) == (1, found.public, (MARRIED,))
    assert exposed.release(out).released == 1
    assert "lemon" in public_text(out)
    assert "Alice" not in public_text(out)
    assert "40(2)" in (out / "internal" / "redactions.csv").read_text()
    assert "Alice Morgan" in (out / "internal" / "mosaic.html").read_text()
    assert [path.parent.name for path in out.rglob("mosaic*")] == ["internal"]
    assert exposed.mosaic(apply=True).redactions == 0
    assert exposed.check().ok


def test_looking_changes_nothing(exposed):
    before = exposed.witnessed()
    assert exposed.mosaic() == exposed.mosaic()
    assert exposed.witnessed() == before


def test_the_gate_counts_opened_records_and_the_check_all_that_may_go_out(exposed):
    exposed.undecide("party.txt")
    assert (kinds(exposed), exposed.mosaic().secrets[0].exposure) == ([], 1)
    exposed.decide("consult", "party.txt")
    assert (kinds(exposed), exposed.mosaic().secrets[0].exposure) == ([], 1)
    exposed.decide("close", "party.txt", code="40")
    assert exposed.mosaic().secrets[0].verdict is Verdict.NOT_INFERRED


def test_the_threshold_and_the_margin_are_settings(graph, tmp_path):
    rivals = [Triple("Ann", "works_at", f"firm {n}") for n in range(4, 20)]
    graph.facts(tsv(tmp_path / "more.tsv", rivals))
    [found] = graph.mosaic().secrets
    assert (found.verdict, bool(found.cut), kinds(graph)) == (Verdict.RAISED, True, [])
    graph.configure(mosaic_threshold=found.exposure)
    assert kinds(graph) == ["mosaic"]
    graph.configure(mosaic_margin=found.exposure)
    assert (kinds(graph), graph.mosaic().secrets[0].cut) == ([], ())


def test_an_accepted_risk_holds_until_more_would_tell(exposed, ingest, tmp_path):
    exposed.accept(exposed.conflicts().blocked[0].id, reason="She has agreed.")
    ingest({"menu.txt": "Soup is served at noon.", "card.txt": f"{MARRIED} Best wishes."})
    exposed.decide("open", "menu.txt")
    assert not exposed.release(tmp_path / "out").blocked
    assert "She has agreed.,tester" in (tmp_path / "out/internal/accepted.csv").read_text()
    exposed.decide("open", "card.txt")
    assert kinds(exposed) == ["mosaic"]


def test_a_secret_that_was_not_assessed_blocks_until_accepted_for_this_release(workspace, ingest):
    ingest(PARTY | STAFF)
    workspace.decide("open", "party.txt")
    workspace.add_secret(triple=("Nobody", "spouse", "Peter Quill"))
    [blocker] = workspace.conflicts().blocked
    assert (blocker.kind, "Its head is in no fact" in blocker.reason) == ("unassessed", True)
    workspace.accept(blocker.id, reason="Not in these papers.")
    assert kinds(workspace) == []
    workspace.decide("open", "staff.txt")
    assert kinds(workspace) == ["unassessed"]


def test_a_release_is_public_only_once_it_is_published(workspace, ingest, tmp_path):
    ingest(PARTY | STAFF)
    workspace.decide("open", "party.txt", "staff.txt")
    workspace.release(tmp_path / "out")
    workspace.add_secret(triple=SECRET)
    assert kinds(workspace) == ["mosaic"]
    workspace.publish(tmp_path / "out")
    assert (kinds(workspace), workspace.mosaic().secrets[0].verdict) == ([], Verdict.PUBLIC)


def test_a_cut_covers_every_copy_and_is_not_itself_a_secret(exposed, ingest):
    ingest({"copy.txt": PARTY["party.txt"], "card.txt": f"Best wishes. {MARRIED}"})
    [found] = exposed.mosaic(apply=True).secrets
    assert {place.ref for place in found.cut} == {"party.txt", "copy.txt", "card.txt"}
    assert [each.id for each in exposed.secrets().secrets] == ["S1"]


def test_a_cut_is_refused_if_its_record_changed_meanwhile(exposed, monkeypatch):
    def check_listed(*arguments, original=check.check_listed):
        exposed.redact("party.txt", "lemon", "40")
        return original(*arguments)

    monkeypatch.setattr(check, "check_listed", check_listed)
    with pytest.raises(Stale):
        exposed.mosaic(apply=True)


def test_a_fact_stated_only_in_withheld_text_warns_until_confirmed(workspace, ingest, tmp_path):
    ingest(PARTY | STAFF | WITNESS)
    workspace.decide("close", "witness.txt", code="38")
    workspace.decide("open", "party.txt", "staff.txt")
    [derived] = workspace.secrets().secrets
    assert (derived.secret, derived.confirmed) == (SECRET, False)
    assert [place.ref for place in derived.stated_in] == ["witness.txt"]
    released = workspace.release(tmp_path / "out")
    assert not released.blocked
    assert derived.id in " ".join(released.notes)
    assert workspace.confirm_secrets(derived.id.lower()).ids == ("S1",)
    assert kinds(workspace) == ["mosaic"]
    assert workspace.secrets().secrets[0].codes == derived.codes == workspace.scheme.resolve("38")


def test_a_redacted_fact_is_derived_unless_it_is_stated_elsewhere_or_dismissed(workspace, ingest):
    ingest(WITNESS)
    workspace.redact("witness.txt", "Dundee", "40")
    [derived] = workspace.secrets().secrets
    assert (derived.secret, derived.codes) == (SECRET, ("40(2)",))
    ingest({"card.txt": "Alice Morgan lives in Dundee."})
    assert not workspace.secrets().secrets
    workspace.decide("close", "card.txt", code="40")
    workspace.remove_secrets(derived.id)
    assert not workspace.secrets().secrets


def test_a_sentence_that_names_both_ends_is_pointed_out(workspace, ingest, tmp_path):
    ingest(WITNESS | {"note.txt": "Dundee suits Alice Morgan."})
    workspace.decide("open", "note.txt")
    workspace.add_secret(triple=("Alice Morgan", "place_of_birth", "Dundee"))
    assert "both ends of S1" in " ".join(workspace.release(tmp_path / "out").notes)
    assert "Read note.txt" in (tmp_path / "out/internal/mosaic.html").read_text()


def test_with_no_secret_and_nothing_withheld_no_relation_is_extracted(
    workspace, ingest, monkeypatch, tmp_path
):
    ingest(PARTY)
    workspace.decide("open", "party.txt")
    monkeypatch.setattr(outgoing, "analyses", None)
    assert workspace.release(tmp_path / "out").released == 1


def test_questions_and_triples_are_cut_together(exposed, ingest):
    ingest({"notice.txt": "The dumping was reported by the pilot of the Curlew."}, public=True)
    ingest({"crew.txt": "Tea is at four. The pilot of the Curlew is Morag Tulloch."})
    exposed.add_secret(question="Who reported the dumping?", answer="Morag Tulloch")
    exposed.decide("open", "crew.txt")
    assert kinds(exposed) == ["mosaic", "mosaic"]
    assert exposed.mosaic(apply=True, only="s2").redactions == 1
    assert [blocker.ref for blocker in exposed.conflicts().blocked] == ["party.txt"]
    exposed.mosaic(apply=True)
    assert kinds(exposed) == []


def test_surviving_facts_go_out_and_are_public_once_published(graph, tmp_path):
    assert kinds(graph) == ["mosaic"]
    result = graph.mosaic(apply=True)
    assert (result.secrets[0].cut, result.facts_withheld) == ((Fact(JOB),), 1)
    assert graph.facts(tmp_path / "review.tsv").still_withheld == 1
    graph.release(tmp_path / "out")
    assert "Zed\tworks_at\tfirm 1" in public_text(tmp_path / "out")
    assert "Ann" not in public_text(tmp_path / "out")
    graph.add_secret(triple=HARMLESS)
    assert kinds(graph) == ["mosaic"]
    graph.publish(tmp_path / "out")
    assert kinds(graph) == []
    graph.facts(tmp_path / "review.tsv", restore=True)
    assert kinds(graph) == ["mosaic"]


def test_a_fact_that_spells_out_redacted_text_is_held_back(workspace, ingest, tmp_path):
    ingest({"note.txt": "The source is Wren."})
    workspace.redact("note.txt", "Wren", "40")
    workspace.decide("open", "note.txt")
    workspace.facts(tsv(tmp_path / "facts.tsv", [("WREN", "met", "Lyle"), HARMLESS]))
    assert "Held back 1 fact" in " ".join(workspace.release(tmp_path / "out").notes)
    assert "Zed" in public_text(tmp_path / "out")
    assert "Lyle" not in public_text(tmp_path / "out")


def test_a_team_gives_its_own_rules(workspace, tmp_path):
    workspace.facts(tsv(tmp_path / "facts.tsv", [("Wren", "paid by", "Lyle")]))
    workspace.add_secret(triple=("Lyle", "handles", "Wren"))
    assert kinds(workspace) == ["unassessed"]
    (file := tmp_path / "team.rules").write_text("handles(X, Y) <- paid by(Y, X)", "utf-16")
    assert sum(rule.own for rule in workspace.rules(file).rules) == 1
    assert kinds(workspace) == ["mosaic"]
    file.write_text("handles(X, Y)")
    with pytest.raises(BadInput, match="line 1"):
        workspace.rules(file)
    assert kinds(workspace) == ["mosaic"]


def test_naming_a_secret_again_adds_nothing_but_may_change_its_code(exposed):
    again = exposed.add_secret(triple=("alice  MORGAN", "place of residence", "Dundee"))
    assert (again.added, again.ids) == (0, ("S1",))
    assert exposed.secrets().secrets[0].codes == ("40(2)",)
    assert exposed.add_secret(triple=SECRET, code="38") == again
    [kept] = exposed.secrets().secrets
    assert (kept.id, kept.codes) == ("S1", exposed.scheme.resolve("38"))


@pytest.mark.parametrize(
    "given",
    [
        {},
        {"question": "Who?"},
        {"question": "Who?", "answer": "…"},
        {"triple": ("a", " ", "c")},
        {"triple": "abc"},
        {"triple": SECRET, "question": "Who?", "answer": "Ann"},
        {"triple": SECRET, "code": "999"},
        {"source": "missing.tsv"},
    ],
)
def test_a_bad_secret_is_refused(workspace, given):
    workspace.create()
    with pytest.raises(BadInput):
        workspace.add_secret(**given)
    assert not workspace.secrets().secrets


def test_only_an_approver_may_weaken_the_check(graph, tmp_path):
    reviewer = graph.acting_as("Rae", Role.REVIEWER)
    with pytest.raises(Forbidden):
        reviewer.remove_secrets("S1")
    with pytest.raises(Forbidden):
        reviewer.facts(tmp_path / "review.tsv", public=True)
    with pytest.raises(NotFound):
        graph.remove_secrets("S9")
    graph.remove_secrets("S1")
    assert kinds(graph) == []


def test_the_audit_log_quotes_no_secret(exposed):
    exposed.mosaic(apply=True)
    logged = repr(exposed.audit_trail())
    assert "mosaic cut" in logged
    assert "Alice" not in logged


def test_the_commands_print_what_scripts_rely_on(sunlit, tmp_path):
    case, out = tmp_path / "case", tmp_path / "out"
    sunlit("facts", case, tmp_path / "missing.tsv", status=2)
    assert not case.exists()
    sunlit("facts", case, tsv(tmp_path / "public.tsv", society()), "--public")
    sunlit("facts", case, tsv(tmp_path / "review.tsv", [HARMLESS, JOB]))
    sunlit("secret", "add", case, "--triple", *HOME)
    [found] = sunlit("mosaic", case, "--json")["secrets"]
    assert (found["secret"], found["cut"]) == (list(HOME), [{"triple": list(JOB)}])
    assert found["after"] == found["public"] < found["exposure"] == 1
    assert "Ann — works at → firm 3" in sunlit("mosaic", case, "--out", tmp_path / "report")
    assert "image/svg+xml" in (tmp_path / "report/report.html").read_text()
    assert "Ann" not in json.dumps(sunlit("release", case, out, "--json", status=3))
    assert "Unknown model" in sunlit("mosaic", case, "--models", "rulez", status=2)
    assert "1 fact" in sunlit("mosaic", case, "--apply")
    sunlit("release", case, out)
    assert "named" in sunlit("secret", "list", case)
    assert "spouse" in sunlit("rules", case)
    assert "Removed 1 secret" in sunlit("secret", "remove", case, "S1")


def test_a_blocker_names_its_secret_and_a_cut_has_its_kind(exposed):
    [blocker] = exposed.conflicts().blocked
    assert (blocker.kind, blocker.secret) == (BlockerKind.MOSAIC, "S1")
    exposed.mosaic(apply=True)
    assert [each.kind for each in exposed.show("party.txt").records[0].redactions] == ["cut"]


def test_the_gates_need_nothing_but_their_snapshot(exposed, ingest, tmp_path):
    ingest({"a.txt": "Ask Jane Roe.", "b.txt": "Jane Roe knows."})
    exposed.redact("a.txt", "Jane Roe", "40")
    exposed.decide("open", "a.txt", "b.txt")
    expected, snapshot = exposed.conflicts().blocked, take_snapshot(exposed)
    alone = pickle.dumps(replace(snapshot, options=MosaicOptions()))
    exposed.path.rename(tmp_path / "gone")
    assert [each.kind for each in expected] == ["phrase", "mosaic"]
    assert blockers(pickle.loads(alone)) == expected
    assert not exposed.path.exists()


def test_the_gate_and_the_check_use_the_workspaces_evaluators(exposed, monkeypatch):
    def mute(_):
        return SimpleNamespace(answer=lambda asked: [Reply("", failure="It is mute.")] * len(asked))

    def tried(**options):
        found = exposed.mosaic(**options).secrets
        return [trial.evaluator for each in found for trial in each.evaluators]

    monkeypatch.setitem(ANSWERERS, "mute", mute)
    exposed.add_secret(question="Who won the raffle?", answer="Cy Ode")
    assert (kinds(exposed), tried()) == (["mosaic"], ["rulen", "lexical"])
    assert exposed.configure(evaluators=" Mute").evaluators == "rulen,mute"
    assert (kinds(exposed), tried()) == (["mosaic", "unassessed"], ["rulen", "mute"])
    assert tried(models="rulen") == ["rulen", "mute"]
    assert tried(models="lexical") == ["rulen", "lexical"]


@pytest.mark.parametrize("evaluators", ["oracle", "rnn", "rnn:missing.npz", "lexical:x"])
def test_an_evaluator_that_cannot_run_is_not_chosen(exposed, evaluators):
    with pytest.raises(BadInput):
        exposed.configure(mosaic_margin=0.2, evaluators=evaluators)
    assert exposed.configure() == Settings()
