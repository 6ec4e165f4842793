import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import mail
from teams import PASSWORD, client_of

from sunlit import Workspace
from sunlit.errors import BadInput
from sunlit.web.app import LARGEST_REQUEST
from sunlit.web.server import serve
from sunlit.web.site import Site
from sunlit.web.workbench import Workbench
from sunlit.workspace.team.sessions import FAILURES

OPENING = {"refs": ["note.txt"], "outcome": "open"}
SHARED = Site(url="https://review.example", proxy="127.0.0.1")


def sign_in(browser, name="Rhona", password=PASSWORD):
    return browser.post("/api/sign-in", json={"name": name, "password": password})


def csrf_of(browser):
    return {"X-CSRF-Token": re.search(r'csrf-token" content="(\w+)', browser.get("/").text)[1]}


def test_the_printed_link_signs_one_person_in_once(bench, client):
    first, second, link = client(), client(), bench.address
    assert second.get("/sign-in?link=guess").status_code == 401
    assert first.get(link).headers["Location"] == "/"
    assert first.get("/team").status_code == 200
    assert second.get(link).status_code == 401
    assert second.get("/api/status").status_code == 401
    kept = dict(first.cookies)
    first.post("/api/sign-out", headers=csrf_of(first))
    assert client(cookies=kept).get("/api/status").status_code == 401


def test_a_session_is_kept_from_scripts_and_other_sites_and_can_be_revoked(workspace, client):
    cookie = sign_in(browser := client()).headers["Set-Cookie"]
    assert {"HttpOnly", "SameSite=strict"} <= set(cookie.split("; "))
    assert browser.get("/api/status").status_code == 200
    workspace.revoke("Rhona")
    assert browser.get("/api/status").status_code == 401


def test_a_change_by_cookie_needs_its_own_sessions_csrf_token(workspace, client):
    sign_in(rhona := client())
    sign_in(angus := client(), "Angus")
    for headers in [{}, csrf_of(angus)]:
        assert rhona.post("/api/decide", json=OPENING, headers=headers).status_code == 403
    assert workspace.status().decided == 0
    assert rhona.post("/api/decide", json=OPENING, headers=csrf_of(rhona)).status_code == 200


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Host": "other.example"}, 400),
    ],
)
def test_another_site_or_host_is_refused(workspace, client, headers, status):
    rhona = client("Rhona")
    assert rhona.post("/api/decide", json=OPENING, headers=headers).status_code == status
    assert rhona.get("/api/status", headers=headers).status_code == status
    assert workspace.status().decided == 0


def test_failed_sign_ins_are_throttled_even_when_sent_together(client):
    browser, most = client(), FAILURES["name", "address"]
    with ThreadPoolExecutor(4) as threads:
        failed = threads.map(lambda _: sign_in(browser, password="wrong"), range(most + 3))
        assert sorted(each.status_code for each in failed) == [401] * most + [429] * 3
    assert sign_in(browser).status_code == 429
    assert sign_in(browser, "Angus").status_code == 200


def test_a_wrong_name_is_answered_like_a_wrong_password(client):
    assert sign_in(client(), "Nobody").json() == sign_in(client(), password="wrong").json()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"host": "0.0.0.0"}, "needs encryption"),
        ({"url": "https://review.example"}, "needs encryption"),
        ({"proxy": "127.0.0.1"}, "--url"),
        ({"proxy": "127.0.0.1", "url": "http://review.example"}, "--url"),
        ({"proxy": "*", "url": "https://review.example"}, "IP address"),
    ],
)
def test_a_shared_site_must_be_encrypted(options, message):
    with pytest.raises(BadInput, match=message):
        Site(**options)


def test_a_shared_site_needs_accounts(workspace):
    workspace.create()
    with pytest.raises(BadInput, match="needs accounts"):
        serve(workspace, SHARED)


def test_a_shared_site_has_no_link_and_answers_only_over_tls(bench):
    with Workbench(bench.workspace, SHARED) as shared:
        assert shared.address == "https://review.example/"
        assert sign_in(client_of(shared, base_url="http://review.example")).status_code == 403
        headers = sign_in(client_of(shared)).headers
    assert re.match(r"__Host-.*; Secure", headers["Set-Cookie"])
    assert "max-age" in headers["Strict-Transport-Security"]


def test_what_users_wrote_stays_text_on_every_page(workspace, ingest, client):
    markup = "<img src=x>'\"><b>"
    ref = f"{markup}.eml"
    ingest({ref: mail(f"{markup} Jane Roe", markup), f"{markup}.bin": b"\0\1\2"})
    workspace.redact(ref, f"{markup} Jane", "40", reason=markup)
    workspace.decide("close", ref, code="40", reason=markup, description="A <img src=y>")
    workspace.watch(markup)
    workspace.add_user(markup, PASSWORD)
    workspace.add_secret(question=markup, answer=markup)
    number, isla = workspace.show(ref).records[0].number, client("Isla")
    addresses = ["/", "/queue?status=all", f"/queue?status=all&q={markup}", "/add", "/team"]
    addresses += [f"/records/{number}", f"/audit?record={number}", "/parts/secrets"]
    for address in [*addresses, f"/queue?status={markup}"]:
        page = isla.get(address).text
        assert "&lt;img src=x&gt;" in page, address
        assert not re.search("<img src=[xy]", page), address


@pytest.mark.parametrize("name", ["../out.txt", "/out.txt", "a/../../out.txt", "..\\out", "", "\0"])
def test_an_upload_stays_in_its_batch(bench, client, name):
    response = client("Angus").put("/api/upload", params={"batch": "b", "name": name}, content="x")
    assert response.status_code == 400
    assert not any(bench.scratch.iterdir())


def test_only_an_upload_may_be_large(client):
    angus, large = client("Angus"), "x" * (LARGEST_REQUEST + 1)
    assert angus.post("/api/watch", json={"terms": [large]}).status_code == 413
    assert angus.put("/api/upload?batch=b&name=a.txt", content=large).status_code == 200


def test_a_fault_quotes_nothing(client, monkeypatch, caplog):
    monkeypatch.setattr(Workspace, "codes", lambda case: int(case.show("memo.txt").records[0].text))
    response = client("Rhona").get("/api/codes")
    assert response.status_code == 500
    assert "ValueError" in caplog.text
    assert "Jane" not in caplog.text + response.text


@pytest.mark.parametrize(
    ("path", "body", "status", "message"),
    [
        ("redact", {"ref": "memo.txt", "text": "Jane", "code": "40", "evrywhere": 1}, 400, "evry"),
        ("redact", {"ref": "memo.txt", "text": "Jane", "code": "27"}, 400, "27(1)"),
        ("redact/spans", {"ref": "memo.txt", "spans": [[5, 900]], "code": "40"}, 400, "no text"),
        ("redact/box", {"ref": "memo.txt", "box": [0, 0, 0, 1, 1], "code": "40"}, 400, "page"),
        ("decide", {"refs": ["mem.txt"], "outcome": "open"}, 404, "memo.txt"),
        ("decide", {"outcome": "open"}, 400, "Name records"),
        ("decide", {"listing": {"flaged": False}, "outcome": "open"}, 400, "flaged"),
        ("next", {"order": "best"}, 400, "openness"),
        ("ingest", {"batch": "none"}, 404, "Nothing has been uploaded"),
    ],
)
def test_bad_input_is_explained_and_changes_nothing(workspace, client, path, body, status, message):
    isla, before = client("Isla"), workspace.check().head
    response = isla.post(f"/api/{path}", json=body)
    assert response.status_code == status
    assert message in response.json()["error"]
    assert workspace.check().head == before
