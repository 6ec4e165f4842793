"""Every route, as each role and signed out."""

import re
import shutil

import pytest
from support import mail, write
from teams import PASSAGE, PASSWORD, PEOPLE, add_team, client_of, hash_cheaply, pdf

from sunlit import Workspace
from sunlit.web import api, pages
from sunlit.web.site import Site
from sunlit.web.workbench import Workbench
from sunlit.workspace.store.optimistic_lock import newest_event
from sunlit.workspace.team.accounts import ROLES

ANYONE, REVIEWER, APPROVER, ADMINISTRATOR = range(4)
OTHER_PASSAGE = "the harbour master has been told to find new work before the spring tides come in"


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    """A workspace with a release, two conflicts and a secret, in which every route has work."""
    folder = tmp_path_factory.mktemp("routes")
    files = {
        "a.eml": mail("Jane Roe asked about the ferry.", **{"X-Folder": "inbox"}),
        "b.pdf": pdf({(72, 400): "The fees rise in April."}),
        "closed.txt": f"{PASSAGE}. A line between. {OTHER_PASSAGE}.",
        "one.txt": f"He wrote that {PASSAGE}.",
        "other.txt": f"She wrote that {OTHER_PASSAGE}.",
        "plain.txt": "The lift is out of service.",
    }
    with pytest.MonkeyPatch.context() as patch, Workspace(folder / "case", actor="Olga") as case:
        hash_cheaply(patch)
        case.ingest(write(folder / "files", files))
        case.decide("open", "plain.txt")
        case.build_release()
        case.decide("close", "closed.txt", code="27(1)")
        case.decide("open", "one.txt", "other.txt")
        conflicts = [each.id for each in case.conflicts().blocked]
        case.add_secret(question="Who asked about the ferry?", answer="Jane Roe")
        add_team(case)
    return folder / "case", conflicts


def tour(conflicts, name):
    """The least role for each request, in an order in which all can succeed."""
    memo, code = {"ref": "a.eml"}, {"code": "40"}
    reading = """/ /queue /review /records/1 /mosaic /release /account /parts/forecast
        /parts/blockers /parts/conflicts /parts/secrets /parts/records/1/preview
        /parts/records/1/relatives /api/openapi.json /api/status /api/codes /api/records
        /api/search?q=ferry /api/queue /api/forecast /api/forecast/report /api/activity
        /api/show?ref=a.eml /api/related?ref=a.eml /api/preview?ref=a.eml /api/records/2/pages/0
        /api/secrets /api/mosaic /api/conflicts /api/releases /api/second-review /api/settings
        /api/credentials /api/explain?ref=a.eml"""
    overseeing = """/add /audit /releases/1 /parts/releases/1/verification /api/audit
        /api/audit/export /api/releases/1/verification /api/releases/1/public.zip"""
    administering = "/team /api/users /api/releases/1/archive.zip /api/releases/1/internal.zip"
    yield ANYONE, "GET", "/sign-in", None
    for role, addresses in enumerate([reading, overseeing, administering], start=REVIEWER):
        yield from ((role, "GET", address, None) for address in addresses.split())
    for role, path, body in [
        (ANYONE, "sign-in", {"name": "Rhona", "password": PASSWORD}),
        (REVIEWER, "withhold", {"ids": conflicts[:1], **code}),
        (APPROVER, "accept", {"ids": conflicts[1:], "reason": "It is known."}),
        (REVIEWER, "mosaic/apply", {"ids": ["S1"], **code}),
        (REVIEWER, "secrets", {"question": "What rises in April?", "answer": "fees"}),
        (REVIEWER, "secrets/confirm", {"ids": ["S1"]}),
        (APPROVER, "secrets/remove", {"ids": ["S1", "S2"]}),
        (REVIEWER, "next", {}),
        (REVIEWER, "lease", memo),
        (REVIEWER, "view", {**memo, "seconds": 5}),
        (REVIEWER, "matches", {"text": "ferry"}),
        (REVIEWER, "redact", {**memo, **code, "text": "ferry", "everywhere": True}),
        (REVIEWER, "redact/spans", {**memo, **code, "spans": [[6, 9]]}),
        (REVIEWER, "redact/box", {"ref": "b.pdf", **code, "box": [0, 0.1, 0.1, 0.5, 0.3]}),
        (REVIEWER, "redact/pages", {"ref": "b.pdf", **code, "pages": [0]}),
        (REVIEWER, "unredact", {**memo, "redaction": 1, "everywhere": True}),
        (REVIEWER, "include", {**memo, "label": "Other headers"}),
        (REVIEWER, "dismiss", {**memo, "spans": [[6, 9]]}),
        (REVIEWER, "watch", {"terms": ["ferry"]}),
        (APPROVER, "watch", {"terms": ["lift"], "ignore": True}),
        (APPROVER, "deadline", {"refs": ["a.eml"], "due": "2040-01-01"}),
        (REVIEWER, "assess", {}),
        (REVIEWER, "decide", {"refs": ["a.eml"], "outcome": "open"}),
        (REVIEWER, "undecide", {"refs": ["a.eml"]}),
        (APPROVER, "approve", {"refs": ["closed.txt"]}),
        (APPROVER, "send-back", {"refs": ["plain.txt"], "note": "Look again."}),
        (APPROVER, "releases", {}),
        (APPROVER, "releases/1/publish", {}),
        (APPROVER, "check", {}),
        (ADMINISTRATOR, "settings", {"sample_share": 0.2}),
        (ADMINISTRATOR, "users", {"name": "Nell", "password": PASSWORD}),
        (ADMINISTRATOR, "users/change", {"name": "Nell", "role": "approver"}),
        (ADMINISTRATOR, "tokens", {"label": "hers", "name": "Nell"}),
        (REVIEWER, "tokens", {"label": "mine"}),
    ]:
        yield role, "POST", f"/api/{path}", body
    uploads = {"ingest": "New.", "label": "ref,sensitive\na.eml,1\n", "facts": "Ann\tknows\tBob\n"}
    for path, content in uploads.items():
        yield APPROVER, "PUT", f"/api/upload?batch=b&name={path}.txt", content
        yield APPROVER, "POST", f"/api/{path}", {"batch": "b"}
    # Each of these ends the token that it is sent with.
    yield REVIEWER, "POST", "/api/revoke", {"which": name}
    yield REVIEWER, "POST", "/api/password", {"old": PASSWORD, "new": "four other plain words"}
    yield REVIEWER, "POST", "/api/sign-out", {}


@pytest.mark.parametrize("name", [None, *PEOPLE])
def test_each_route_admits_just_the_roles_that_it_should(prepared, tmp_path, name):
    role = ROLES[PEOPLE[name]] if name else ANYONE
    with (
        Workspace(shutil.copytree(prepared[0], tmp_path / "case")) as workspace,
        Workbench(workspace, Site()) as bench,
        client_of(bench, name) as client,
    ):
        for least, method, address, body in tour(prepared[1], name):
            if name and address in {"/api/password", "/api/sign-out"}:
                token = workspace.issue_token("again", name=name)
                client.headers["Authorization"] = f"Bearer {token.secret}"
            before = newest_event(workspace)
            sent = {"content" if method == "PUT" else "json": body}
            response = client.request(method, address, **sent)
            client.cookies.clear()
            said = f"{method} {address}: {response.text[:300]}"
            assert response.headers["Cache-Control"] == "no-store", said
            assert "default-src 'none'" in response.headers["Content-Security-Policy"], said
            if role >= least:
                assert response.status_code == (303 if address == "/review" else 200), said
                continue
            if name or address.startswith(("/api/", "/parts/")):
                assert response.status_code == (403 if name else 401), said
            else:
                assert response.headers["Location"] == "/sign-in", said
            assert newest_event(workspace) == before, said


def test_the_tour_leaves_no_route_out():
    tried = [(method, address.partition("?")[0]) for _, method, address, _ in tour([], "")]
    routers = {"/api": api.OPEN + api.GUARDED, "": pages.OPEN + pages.GUARDED}
    untried = [
        route.path
        for prefix in routers
        for router in routers[prefix]
        for route in router.routes
        if not any(
            method in route.methods and route.path_regex.match(path.removeprefix(prefix))
            for method, path in tried
            if path.startswith("/api/") == bool(prefix)
        )
    ]
    assert untried == []


def test_the_description_gives_what_routes_answer_and_the_manual_names_each(client, request):
    rhona = client("Rhona")
    description = rhona.get("/api/openapi.json").json()
    for path in ["/api/status", "/api/forecast", "/api/mosaic", "/api/records"]:
        answer = description["paths"][path]["get"]["responses"]["200"]["content"]
        name = answer["application/json"]["schema"]["$ref"].rpartition("/")[2]
        promised = description["components"]["schemas"][name]["properties"]
        assert set(promised) == set(rhona.get(path).json())
    manual = (request.config.rootpath / "docs" / "api.md").read_text()
    routes = {
        (method.upper(), path.removeprefix("/api"))
        for path, methods in description["paths"].items()
        for method in methods
    }
    assert set(re.findall(r"`(GET|POST|PUT) (/[^`?]+)", manual)) == routes
