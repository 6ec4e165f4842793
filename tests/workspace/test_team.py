import csv
import json
from datetime import date, timedelta
from zipfile import ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import mail
from teams import PASSWORD, PEOPLE, add_team, hash_cheaply
from typer.testing import CliRunner

from sunlit.cli import app
from sunlit.errors import BadInput, Damaged, Forbidden, NotFound, SignedOut, Stale, Throttled
from sunlit.workspace.disclosure import kept_releases
from sunlit.workspace.planning import lists
from sunlit.workspace.planning.lists import Filter
from sunlit.workspace.store.optimistic_lock import having_seen, newest_event
from sunlit.workspace.team import leases, sessions
from sunlit.workspace.team.accounts import ROLES
from sunlit.workspace.team.miss_rate import estimate


@pytest.fixture
def team(workspace, ingest, monkeypatch):
    """The workspace in the hands of a reviewer, an approver and an administrator."""
    hash_cheaply(monkeypatch)
    ingest(
        {
            "a.txt": "Jane Roe asked about the ferry.",
            "b.txt": "The lift is out of service.",
            "c.eml": mail("The ferry leaves at nine.", "Ferry times"),
            "copy.txt": "Jane Roe asked about the ferry.",
        }
    )
    add_team(workspace)
    workspace.configure(sample_share=0)
    return [workspace.acting_as(name, ROLES[role]) for name, role in PEOPLE.items()]


def awaiting(workspace):
    return [each.ref for each in workspace.second_review().awaiting]


def test_passwords_and_tokens_are_kept_only_as_hashes(workspace):
    workspace.create()
    workspace.add_user("Rhona", PASSWORD)
    token = workspace.issue_token("a script", name="rhona")
    with workspace.reading() as connection:
        queries = (f"SELECT * FROM {table}" for table in ["accounts", "credentials", "events"])
        stored = str([connection.exec_driver_sql(query).all() for query in queries])
    assert "$argon2id$v=19$m=65536" in stored
    assert PASSWORD not in stored
    assert token.secret not in stored


@pytest.mark.parametrize(
    ("name", "password", "message"),
    [(" RHONA ", PASSWORD, "already"), ("", PASSWORD, "A name"), ("Nell", "short", "A password")],
)
def test_a_bad_account_is_refused(workspace, team, name, password, message):
    with pytest.raises(BadInput, match=message):
        workspace.add_user(name, password)


def test_the_last_administrator_stays(workspace, team):
    with pytest.raises(BadInput, match="only administrator"):
        workspace.change_user("Isla", active=False)
    assert all(account.active for account in workspace.team().accounts)


@pytest.mark.parametrize("change", [{"active": False}, {"password": "four other plain words"}])
def test_suspension_or_a_new_password_ends_sessions_and_tokens(workspace, team, change):
    held = {
        "session": sessions.sign_in(workspace, "rhona", PASSWORD, "desk").secret,
        "token": team[0].issue_token("a script").secret,
    }
    assert [sessions.identify(workspace, held[kind], kind).name for kind in held] == ["Rhona"] * 2
    assert sessions.identify(workspace, held["session"], "token") is None
    workspace.change_user("Rhona", **change)
    assert not any(sessions.identify(workspace, held[kind], kind) for kind in held)
    with pytest.raises(SignedOut):
        sessions.sign_in(workspace, "Rhona", PASSWORD, "desk")


def test_a_session_expires(workspace, team, monkeypatch):
    monkeypatch.setattr(sessions, "SESSION", timedelta(0))
    session = sessions.sign_in(workspace, "Rhona", PASSWORD, "desk")
    assert sessions.identify(workspace, session.secret, "session") is None


def test_only_an_administrator_revokes_someone_elses_token(team):
    rhona, angus, isla = team
    token = rhona.issue_token("a script")
    with pytest.raises(NotFound):
        angus.revoke(token.id)
    assert isla.revoke(token.id).revoked == 1


def test_one_machine_cannot_lock_a_colleague_out(workspace, team):
    for _ in range(30):
        with pytest.raises((SignedOut, Throttled)):
            sessions.sign_in(workspace, "Rhona", "wrong", "another desk")
    assert sessions.sign_in(workspace, "Rhona", PASSWORD, "her desk").secret


def test_two_people_are_not_handed_the_same_record_or_its_duplicate(team, monkeypatch):
    def handed(person):
        return lists.next_record(person, Filter(), [1, 4, 2, 3]).ref

    assert [handed(person) for person in team] == ["a.txt", "b.txt", "c.eml"]
    assert leases.lease(team[1], "copy.txt").holder == "Rhona"
    monkeypatch.setattr(leases, "LEASE", timedelta(0))
    leases.lease(team[0], "a.txt")
    assert handed(team[1]) == "a.txt"


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda other: other.decide("retain", "a.txt"),
        lambda other: other.redact("copy.txt", "ferry", "40"),
        lambda other: other.unredact(1),
    ],
)
def test_an_edit_on_an_old_view_is_refused(team, meanwhile):
    rhona, angus, _ = team
    rhona.redact("a.txt", "Jane Roe", "40")
    seen = newest_event(rhona)
    meanwhile(angus)
    with pytest.raises(Stale, match="Angus changed"):
        having_seen(rhona, seen, ["a.txt"]).decide("open", "a.txt")
    assert having_seen(rhona, seen, ["b.txt"]).decide("open", "b.txt").decided == 1


def test_second_review_begins_with_the_second_account(workspace, ingest, monkeypatch):
    hash_cheaply(monkeypatch)
    ingest({"a.txt": "A note."})
    workspace.decide("retain", "a.txt")
    workspace.add_user("Rhona", PASSWORD)
    assert awaiting(workspace) == []
    workspace.add_user("Angus", PASSWORD)
    workspace.change_user("Angus", active=False)
    assert awaiting(workspace) == ["a.txt"]


def test_what_is_withheld_blocks_a_release_until_someone_else_approves(team):
    _, angus, isla = team
    angus.redact("a.txt", "Jane Roe", "40")
    angus.decide("open", "a.txt", "b.txt")
    angus.decide("close", "c.eml", code="40")
    assert awaiting(angus) == ["a.txt", "c.eml"]
    assert isla.build_release().number is None
    with pytest.raises(BadInput, match="cannot be accepted"):
        isla.accept(isla.conflicts().blocked[0].id, reason="In a hurry.")
    with pytest.raises(Forbidden, match="someone else"):
        angus.approve("a.txt")
    isla.approve("a.txt", "c.eml")
    assert isla.conflicts().blocked == ()
    angus.redact("a.txt", "ferry", "40")
    assert awaiting(angus) == ["a.txt"]


def test_a_record_that_was_sent_back_needs_approval_however_it_is_decided(team):
    rhona, angus, _ = team
    rhona.decide("open", "b.txt")
    angus.send_back("b.txt", note="Whose lift?")
    [line] = lists.summaries(rhona, lists.matching(rhona, Filter("sent back")))
    assert (line.ref, line.outcome, line.second_review.why) == ("b.txt", None, "Whose lift?")
    rhona.decide("open", "b.txt")
    assert awaiting(rhona) == ["b.txt"]


def test_the_sample_has_about_its_share_and_cannot_be_drawn_again(workspace, team, ingest):
    ingest({f"{n}.txt": f"Note {n}." for n in range(200)})
    workspace.configure(sample_share=0.25)
    refs = [f"{n}.txt" for n in range(200)]
    team[0].decide("open", refs)
    sampled = awaiting(workspace)
    # Over five standard deviations either side, since each workspace draws its own lots.
    assert 17 < len(sampled) < 85
    team[0].undecide(refs)
    team[0].decide("open", refs)
    assert awaiting(workspace) == sampled


def test_the_miss_rate_counts_each_first_verdict(workspace, team):
    rhona, angus, _ = team
    workspace.configure(sample_share=1)
    rhona.decide("open", "a.txt", "b.txt", "c.eml")
    angus.redact("a.txt", "Jane Roe", "40")
    angus.send_back("b.txt", note="Whose lift?")
    rhona.decide("open", "b.txt")
    angus.approve("b.txt", "c.eml")
    rate = workspace.second_review().miss_rate
    assert (rate.missed, rate.checked) == (2, 3)


@given(st.integers(0, 50), st.integers(1, 50))
def test_the_interval_is_wilsons(missed, more):
    from scipy.stats import binomtest

    rate = estimate(missed, missed + more)
    expected = binomtest(missed, missed + more).proportion_ci(method="wilson")
    assert (rate.low, rate.high) == pytest.approx(tuple(expected), abs=1e-9)


@pytest.mark.parametrize(
    ("wanted", "refs"),
    [
        (Filter(), ["a.txt", "c.eml", "copy.txt"]),
        (Filter("Closed"), ["b.txt"]),
        (Filter("awaiting approval"), ["b.txt"]),
        (Filter("all", query="nine"), ["c.eml"]),
        (Filter("all", code="40"), ["a.txt", "copy.txt"]),
        (Filter("all", code="27(1)"), ["b.txt"]),
        (Filter(sender="ANN@"), ["c.eml"]),
        (Filter(sender="%"), []),
        (Filter(since=date(1998, 3, 2), until=date(1998, 3, 2)), ["c.eml"]),
        (Filter(flagged=True), []),
    ],
)
def test_filters(workspace, team, wanted, refs):
    workspace.redact("a.txt", "Jane Roe", "40")
    workspace.decide("close", "b.txt", code="27(1)")
    assert lists.refs_of(workspace, lists.matching(workspace, wanted)) == refs


def test_a_kept_release_is_packed_one_folder_at_a_time_and_only_as_verified(team, tmp_path):
    rhona, angus, _ = team
    rhona.decide("open", "b.txt")
    built = angus.build_release()
    with ZipFile(kept_releases.pack_kept(angus, built.number, "public", tmp_path)) as packed:
        assert {name.partition("/")[0] for name in packed.namelist()} == {"public"}
    (built.result.folder / "public" / "extra.txt").write_text("Jane Roe")
    with pytest.raises(Damaged):
        kept_releases.pack_kept(angus, built.number, "public", tmp_path)


def test_the_trail_is_filtered_and_exported_as_text(workspace, team):
    workspace.acting_as("=cmd", ROLES["reviewer"]).decide("open", "b.txt")
    team[0].decide("open", "a.txt")
    assert [each.actor for each in workspace.audit_trail(ref="b.txt").events] == ["=cmd"]
    rows = list(csv.DictReader(workspace.export_audit("csv").decode("utf-8-sig").splitlines()))
    assert [row["actor"] for row in rows[-3:]] == ["'=cmd", "Rhona", "tester"]
    last = json.loads(workspace.export_audit("jsonl").splitlines()[-1])
    assert (last["action"], last["hash"]) == ("export audit", workspace.check().head)


def test_the_commands(workspace, team, sunlit, tmp_path):
    case = workspace.path
    added = CliRunner().invoke(app, ["user", "add", str(case), "Nell"], input=f"{PASSWORD}\n")
    assert "Added Nell as reviewer" in added.output
    assert sessions.sign_in(workspace, "Nell", PASSWORD, "desk").secret
    sunlit("user", "set", case, "Nell", "--role", "approver")
    token = sunlit("user", "token", case, "Nell").strip()
    assert sessions.identify(workspace, token, "token").role == ROLES["approver"]
    assert "Nell" in sunlit("user", "list", case) + sunlit("user", "sessions", case)
    assert sunlit("user", "revoke", case, "Nell", "--json") == {"revoked": 2}
    team[0].decide("retain", "a.txt", "b.txt")
    assert "2 awaiting approval" in sunlit("second-review", case)
    sunlit("approve", case, "a.txt", "--as", "Rhona", status=2)
    sunlit("approve", case, "a.txt", "--as", "Nell")
    sunlit("send-back", case, "b.txt", "--note", "Why?", "--as", "Nell")
    events = sunlit("audit", case, "--by", "Nell", "--json")["events"]
    assert [each["action"] for each in events] == ["send back", "approve", "sign in"]
    sunlit("audit", case, "--out", tmp_path / "audit.csv")
    assert "send back" in (tmp_path / "audit.csv").read_text()
