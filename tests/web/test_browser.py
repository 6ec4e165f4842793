"""The workbench in Chromium. A request to elsewhere, or a script's error, fails any test."""

import re
from contextlib import ExitStack
from io import BytesIO
from zipfile import ZipFile

import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from support import mail, program, public_text, write
from teams import PASSAGE, PASSWORD, add_team, pdf, served

PATIENCE_MS = 120_000
WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]


class Person:
    """At a browser of their own."""

    def __init__(self, context, origin):
        self.faults, self.page = [], context.new_page()
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.on("pageerror", self.faults.append)
        self.page.on("console", self._note_violation)
        # Playwright starts to intercept a little after its first listener, which a key can outrun.
        self.page.on("filechooser", lambda _: None)
        context.route(re.compile(f"^(?!{re.escape(origin)}/)"), self._stop)

    def _note_violation(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)

    def _stop(self, route):
        self.faults.append(route.request.url)
        route.abort()

    def wait(self):
        loaded = "main[data-path]:not(:has([aria-busy=true]:visible))"
        self.page.locator(f"body:not([data-busy]) {loaded}").wait_for()

    def go(self, address):
        self.page.goto(address)
        self.wait()

    def press(self, keys, alarm=""):
        for key in keys.split():
            self.page.keyboard.press(key)
            self.wait()
        assert self.page.text_content("#alarm").partition(",")[0] == alarm

    def follow(self, keys):
        with self.page.expect_navigation():
            for key in keys.split():
                self.page.keyboard.press(key)
        self.wait()

    def type(self, text):
        self.page.keyboard.type(text)

    def tab_to(self, selector):
        for _ in range(40):
            if self.page.locator(f"{selector}:focus").count():
                return
            self.page.keyboard.press("Tab")
        pytest.fail(f"The keyboard does not reach {selector}.")

    def sees(self, text, where="main"):
        expect(self.page.locator(where)).to_contain_text(text, use_inner_text=True)


@pytest.fixture(scope="module")
def chromium():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


@pytest.fixture
def arrive(chromium, workspace):
    """Signs someone in: by name, or else with the link that `serve` prints."""
    workspace.create()
    people = []
    with served(workspace) as bench, ExitStack() as contexts:

        def arrive(name=None, **options):
            origin, size = bench.site.origin, {"width": 1366, "height": 768}
            context = chromium.new_context(base_url=origin, viewport=size, **options)
            people.append(person := Person(contexts.enter_context(context), origin))
            person.go("/" if name else bench.address)
            if name:
                person.page.get_by_label("Name").fill(name)
                person.page.get_by_label("Password").fill(PASSWORD)
                person.follow("Enter")
            return person

        yield arrive
    assert [fault for person in people for fault in person.faults] == []


def withheld(workspace, ref):
    [record] = workspace.show(ref).records
    return [record.text[each.start : each.end] for each in record.redactions]


def test_the_whole_job_by_keyboard(arrive, workspace, tmp_path):
    files = {
        "1.txt": "Bracken asked for the ferry timetable, and left the number 020 7946 0958.",
        "2.txt": f"In confidence: {PASSAGE}.",
        "3.txt": f"The room is booked for the talks, and you wrote that {PASSAGE}.",
        "4.txt": "The spare keys for the harbour office and for both sheds were handed to Bracken "
        "at the end of the week, and they have not been seen since then.",
    }
    folder, me = write(tmp_path / "files", files), arrive()
    me.follow("g f")
    me.tab_to("#files")
    with me.page.expect_file_chooser() as choosing:
        me.page.keyboard.press("Space")
    choosing.value.set_files(sorted(folder.iterdir()))
    me.tab_to("#upload .primary")
    me.press("Enter")
    me.sees("Received 4 items")

    me.follow("g q")
    me.tab_to("[name=order]")
    me.type("Chron")
    me.tab_to("[name=hours]")
    me.follow("Enter")
    me.follow("r")
    me.sees("1.txt")
    me.page.locator("#reading:focus").wait_for()
    me.press("ArrowRight r")
    me.type("personal")
    me.tab_to("[name=scope]")
    me.press("ArrowRight ArrowRight")
    me.sees("2 places in 2 records", "#matches")
    me.press("Enter")
    while me.page.locator("#offers [aria-current=true]").get_attribute("data-text")[0] != "0":
        me.press("j")
    me.press("a p")
    me.sees("the public gets exactly this")
    me.press("o")
    me.sees("2.txt")
    me.press("o u")
    assert workspace.status().decided == 1
    me.press("c")
    me.type("27(1)")
    me.press("Enter o o")
    me.sees("Nothing more for you")

    me.follow("g l")
    me.sees(PASSAGE, ".side.close")
    me.sees(PASSAGE, ".side.open")
    me.press("j r Enter")
    me.sees("Nothing to settle")
    me.press("b Enter")
    me.sees("no withheld content was found")
    with me.page.expect_download() as downloading:
        me.page.keyboard.press("d")
    with ZipFile(downloading.value.path()) as packed:
        packed.extractall(tmp_path / "out")
    public = public_text(tmp_path / "out")
    assert all(kept in public for kept in ["ferry timetable", "room is booked", "spare keys"])
    assert not any(gone in public for gone in ["Bracken", "7946", "northern"])


def test_a_selection_after_an_emoji_withholds_exactly_what_was_selected(arrive, workspace, ingest):
    ingest({"a.txt": "👩‍👩‍👧 İﬁ 😀 the heron\r\nstood 😀 on a post"})
    me = arrive()
    me.go("/records/1")
    me.page.locator("#reading:focus").wait_for()
    while me.page.evaluate("getSelection().toString()") != "heron":
        me.press("ArrowRight")
    me.press("r")
    me.type("40")
    me.press("Enter")
    words = me.page.locator(".paper [data-at]").last
    end = words.evaluate("run => [...run.getClientRects()].at(-1).toJSON()")
    me.page.mouse.dblclick(end["right"] - 5, end["top"] + 5)
    me.page.click("#redact-here")
    me.press("Enter")
    assert withheld(workspace, "a.txt") == ["heron", "post"]


def test_a_box_lands_where_it_is_drawn_on_a_rotated_page(arrive, workspace, ingest):
    ingest({"a.pdf": pdf({(60, 420): "heron", (60, 80): "timetable"}, rotation=90)})
    me = arrive()
    me.go("/records/1")
    # Turned clockwise, the word that was at the top left runs down from the top right.
    page = me.page.locator(".page[data-page] img").bounding_box()
    for (across, down), act in [((0.8, 0.08), me.page.mouse.down), ((0.9, 0.22), me.page.mouse.up)]:
        me.page.mouse.move(page["x"] + across * page["width"], page["y"] + down * page["height"])
        act()
    me.page.locator("#redact-box[open]").wait_for()
    me.type("40")
    me.press("Enter")
    public = "".join(piece.text for piece in workspace.preview("a.pdf").pieces)
    assert "timetable" in public
    assert "heron" not in public
    image = Image.open(BytesIO(workspace.preview_image("a.pdf", 0, width=100))).convert("L")
    assert image.getpixel((81, 10)) < 50 < 200 < image.getpixel((50, 50))

    me.press("b Shift+ArrowDown Enter Enter")
    boxes = [each.box for each in workspace.show("a.pdf").records[0].redactions if each.box]
    assert boxes[-1].bottom - boxes[-1].top == pytest.approx(0.04, abs=0.001)


def test_two_reviewers_in_conflict(arrive, workspace, ingest):
    ingest({"a.txt": "The lift is out.", "b.txt": "The ferry leaves at nine, or soon after it."})
    add_team(workspace)
    rhona, angus = arrive("Rhona"), arrive("Angus")
    rhona.go("/review?order=chronological")
    angus.go("/review?order=chronological")
    rhona.sees("a.txt")
    angus.sees("b.txt")
    angus.go("/records/1")
    angus.sees("Rhona has this record open")
    rhona.press("t Enter")
    angus.press("o", alarm="Rhona changed 'a.txt' after you saw it")
    angus.sees("Retained by Rhona")
    angus.press("y")
    assert workspace.show("a.txt").records[0].decision.outcome == "retain"
    assert workspace.second_review().approved == 1


def test_lists_duplicates_and_suggestions_are_dealt_with_together(arrive, workspace, ingest):
    note = "Ring 020 7946 0958, or write to roe@example.org."
    ingest({"a.txt": note, "b.txt": note, "c.txt": "The lift is out.", "d.bin": b"\0\1\2"})
    me = arrive()
    me.go("/records/1")
    me.press("d u Shift+A = o")
    assert withheld(workspace, "b.txt") == ["020 7946 0958", "roe@example.org"]
    assert workspace.status().decided == 2
    me.follow("g q")
    me.press("j x j x o Enter")
    me.sees("It could not be read", "#passed-over")
    assert workspace.status().decided == 3


def test_only_active_time_is_logged(arrive, workspace, ingest):
    ingest({"a.txt": "The lift is out."})
    me = arrive()
    me.page.clock.install()
    me.go("/records/1")
    me.page.clock.fast_forward("30:00")
    with me.page.expect_response("**/review?*"):
        me.press("o")
    me.go("/")
    assert 85 < workspace.throughput().hours * 3600 < 200


def test_mail_in_html_loads_nothing(arrive, ingest):
    html = '<p>Dear all</p><img src="/lure"><link rel=stylesheet href="/lure"><script>x()</script>'
    ingest({"a.eml": f"Subject: <img src=/lure>\nContent-Type: text/html\n\n{html}"})
    me, asked = arrive(), []
    me.page.on("request", lambda request: asked.append(request.url))
    me.go("/queue")
    me.go("/records/1")
    me.press("p p")
    me.sees("Dear all")
    assert asked
    assert not any("lure" in url for url in asked)


def test_no_page_has_a_serious_accessibility_finding(arrive, workspace, ingest):
    files = {
        "a.eml": mail("Jane Roe owns the Orrin ferry. Ring 020 7946 0958.", **{"X-Folder": "in"}),
        "b.pdf": pdf({(60, 420): "The fees rise."}),
        "c.txt": f"In confidence: {PASSAGE}.",
        "d.txt": f"You wrote that {PASSAGE}.",
        "e.bin": b"\0\1\2",
    }
    ingest(files)
    workspace.redact("a.eml", "7946", "40")
    workspace.decide("open", "d.txt")
    workspace.build_release()
    workspace.decide("close", "c.txt", code="27(1)")
    workspace.add_secret(question="Who owns the Orrin ferry?", answer="Jane Roe")
    workspace.assess()
    add_team(workspace)
    me, axe, found = arrive("Isla"), Axe(), []

    def check():
        results = axe.run(me.page, options={"runOnly": WCAG, "resultTypes": ["violations"]})
        found.extend(
            (me.page.url, each["id"], [node["html"][:100] for node in each["nodes"]])
            for each in results.response["violations"]
            if each["impact"] in {"serious", "critical"}
        )

    for address in """/ /queue?status=all /records/2 /records/3 /mosaic /release /releases/1 /add
        /audit /team /account /sign-in /records/1""".split():  # noqa: SIM905
        me.go(address)
        check()
    for keys in ["r", "Escape ?", "Escape p"]:
        me.press(keys)
        check()
    me.page.emulate_media(color_scheme="dark")
    me.press("p")
    check()
    assert found == []
