import os
import re
import signal
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Event, Semaphore

import httpx2
from hypothesis import given
from hypothesis import strategies as st
from teams import PASSWORD, served

from sunlit import Workspace
from sunlit.web.pages.highlights import Highlight, runs
from sunlit.workspace.disclosure.conflicts import Conflicts
from sunlit.workspace.jobs.background import Background


def test_twenty_reviewers_at_once_lose_no_write(workspace, ingest):
    ingest({f"{n}.txt": f"Note {n} names Jane Roe." for n in range(40)})
    names = [workspace.add_user(f"Reviewer {n}", PASSWORD).name for n in range(20)]
    tokens = [workspace.issue_token("tests", name=name).secret for name in names]

    def review(token):
        def post(path, **body):
            return http.post(path, json=body, headers=headers).raise_for_status().json()

        headers, done = {"Authorization": f"Bearer {token}"}, []
        while ref := post("next")["ref"]:
            post("redact", ref=ref, text="Jane Roe", code="40")
            post("decide", refs=[ref], outcome="open")
            done.append(ref)
        return done

    with (
        served(workspace) as bench,
        httpx2.Client(base_url=f"{bench.site.origin}/api/", trust_env=False, timeout=120) as http,
        ThreadPoolExecutor(20) as threads,
    ):
        done = dict(zip(names, threads.map(review, tokens), strict=True))
    acknowledged = [(ref, name) for name, refs in done.items() for ref in refs]
    stored = workspace.show(all=True).records
    assert sorted(acknowledged) == sorted((each.ref, each.decision.by) for each in stored)
    assert [len(each.redactions) for each in stored] == [1] * 40
    assert sum(map(bool, done.values())) > 10
    actions = Counter(event.action for event in workspace.audit_trail().events)
    assert actions["decide"] == actions["redact"] == 40
    assert workspace.check().ok


def test_reviewing_goes_on_while_many_wait_for_one_long_check(bench, workspace, monkeypatch):
    checks, asking, finish = [], Semaphore(0), Event()
    answer = Background.answer

    def conflicts(case):
        checks.append(case.actor)
        finish.wait()
        return Conflicts(())

    def noted(*arguments):
        asking.release()
        return answer(*arguments)

    monkeypatch.setattr(Workspace, "conflicts", conflicts)
    monkeypatch.setattr(Background, "answer", noted)
    headers = {"Authorization": f"Bearer {workspace.issue_token('tests', name='Rhona').secret}"}
    with (
        served(workspace) as running,
        httpx2.Client(
            base_url=running.site.origin, headers=headers, trust_env=False, timeout=120
        ) as http,
        ThreadPoolExecutor(50) as threads,
    ):
        try:
            waiting = [threads.submit(http.get, "/api/conflicts") for _ in range(50)]
            assert all(asking.acquire(timeout=60) for _ in waiting)
            assert http.post(
                "/api/decide", json={"refs": ["note.txt"], "outcome": "open"}
            ).is_success
        finally:
            finish.set()
    assert all(each.result().is_success for each in waiting)
    assert len(checks) <= 2


def test_routes_answer_as_the_commands_do(workspace, client, sunlit):
    rhona = client("Rhona")
    for command in ["status", "conflicts", "queue"]:
        assert rhona.get(f"/api/{command}").json() == sunlit(command, workspace.path, "--json")


def test_a_stale_edit_is_refused(workspace, client):
    rhona, angus = client("Rhona"), client("Angus")
    seen = rhona.get("/api/show?ref=memo.txt").json()["seen"]
    angus.post("/api/decide", json={"refs": ["memo.txt"], "outcome": "retain"})
    opening = {"outcome": "open", "seen": seen}
    refused = rhona.post("/api/decide", json=opening | {"refs": ["memo.txt"]})
    assert refused.status_code == 409
    assert refused.json()["error"].startswith("Angus changed")
    everywhere = {"ref": "memo.txt", "text": "ferry", "code": "40", "everywhere": True}
    assert rhona.post("/api/redact", json=everywhere | {"seen": seen}).status_code == 409
    assert rhona.post("/api/decide", json=opening | {"refs": ["note.txt"]}).status_code == 200


def test_opening_a_whole_list_passes_over_what_is_doubtful(ingest, client):
    ingest({"ferry.bin": b"\0\1\2"})
    asked = {"listing": {"q": "ferry"}, "outcome": "open"}
    result = client("Rhona").post("/api/decide", json=asked).json()
    assert result["decided"] == 2
    assert [each["ref"] for each in result["passed_over"]] == ["ferry.bin"]


def test_the_next_record_may_have_arrived_since_the_queue_was_made(workspace, ingest, client):
    rhona = client("Rhona")
    assert rhona.post("/api/next", json={}).json()["ref"]
    workspace.decide("retain", all=True)
    assert rhona.post("/api/next", json={}).json()["ref"] is None
    ingest({"late.txt": "This came late."})
    assert rhona.post("/api/next", json={}).json()["ref"] == "late.txt"


def test_the_model_is_trained_again_once_there_is_enough_news(bench, workspace, ingest):
    def trainings():
        bench.jobs.catch_up()
        return len(workspace.audit_trail(action="assess").events)

    ingest({f"{n}.txt": f"Note {n}." for n in range(4)})
    assert [trainings(), trainings()] == [1, 1]
    workspace.decide("open", "note.txt")
    assert trainings() == 1
    assert len(bench.jobs.worklists.queue().numbers) == 6
    workspace.decide("open", [f"{n}.txt" for n in range(4)])
    assert trainings() == 2


def test_serve_prints_a_link_works_in_other_processes_and_stops_cleanly(tmp_path):
    command = [sys.executable, "-m", "sunlit", "serve", tmp_path / "new", "--new", "--port", "0"]
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            printed = server.stdout.readline() + server.stdout.readline()
            origin, link = re.search(r"(http://127\.0\.0\.1:\d+)(\S+)", printed).groups()
            with httpx2.Client(base_url=origin, trust_env=False, timeout=120) as browser:
                assert "no records yet" in browser.get(link, follow_redirects=True).text
                assert list(tmp_path.glob("sunlit-passing-*"))
                assert browser.get("/api/conflicts").json() == {"blocked": []}
                assert "Unknown order" in browser.get("/api/queue?order=best").json()["error"]
        finally:
            server.send_signal(signal.SIGTERM)
    assert server.returncode == 0
    assert not list(tmp_path.glob("sunlit-passing-*"))


@given(st.text("ab\r\0😀", max_size=12), st.lists(st.tuples(*[st.integers(0, 14)] * 2)))
def test_runs_keep_every_offset_however_marks_overlap(text, spans):
    marks = [Highlight(*span, "found", str(key)) for key, span in enumerate(spans)]
    drawn = [
        (run.start + offset, set(run.marks))
        for run in runs(text, 0, len(text), marks)
        for offset in range(len(run.text))
    ]
    assert drawn == [(at, {m for m in marks if m.start <= at < m.end}) for at in range(len(text))]
