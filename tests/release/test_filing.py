"""The papers that go with a release: for an archive, for a court and for the public."""

import csv
import json
from datetime import UTC, date, datetime

import bagit
import pytest
from documents import pdf
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator
from support import mail, program, public_data, text_of, write

from sunlit import BadInput, Workspace
from sunlit.records import Place
from sunlit.release import archive, bates, sheets, site
from sunlit.workspace.review.redactions import record_redaction

APPROVED = date(2024, 3, 1)


def rows(path, **dialect):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, **dialect))


def load_file(public):
    return rows(public / "production.dat", delimiter="\x14", quotechar="þ")


@pytest.fixture(scope="module")
def filed(tmp_path_factory):
    """Records 1 to 8, of which 2 is attached to 1."""
    folder = tmp_path_factory.mktemp("filed")
    files = {
        "a.eml": mail("See the annex.", "Annex", {"annex.pdf": pdf("One", "Ask Jane Roe")}),
        "b.txt": "Zürich is open in full.",
        "c.eml": mail("Closed twice.", "Heron"),
        "d.txt": "Retained.",
        "e.txt": "Closed on a ground that no archive takes.",
        "f.eml": mail("Has a hidden header.", Bcc="x@example.org"),
        "g.txt": "Undecided.",
    }
    with Workspace(folder / "case") as workspace, pytest.MonkeyPatch.context() as patch:
        patch.setattr(site, "RECORDS_ON_A_PAGE", 4)
        patch.setattr(site, "RECORDS_IN_A_PART", 3)
        workspace.ingest(write(folder / "in", files))
        workspace.redact("a.eml#annex.pdf", "Jane Roe", "40", reason="A junior official.")
        workspace.decide(
            "close", "c.eml", code="27(1);41", years=40, reason="Talks.", description="A telegram"
        )
        workspace.decide("retain", "d.txt", reason="In use.")
        workspace.decide("close", "e.txt", code="21")
        workspace.decide("open", "a.eml", "a.eml#annex.pdf", "b.txt", "f.eml")
        workspace.release(folder / "out", schedule_date=APPROVED, bates_prefix="ABC-")
    return folder / "out"


def test_the_bag_validates(filed):
    bagit.Bag(str(filed / "archive")).validate()


def test_an_original_is_open_only_if_all_of_it_is(filed):
    metadata = {row["filename"]: row for row in rows(filed / "archive" / "metadata.csv")}
    assert {name: row["foi exemption code"] for name, row in metadata.items()} == {
        "000001.eml": "40(2)",
        "000001_R.pdf": "",
        "000002.pdf": "40(2)",
        "000002_R.pdf": "",
        "000003.txt": "",
        "000004.eml": "27(1);41",
        "000007.pdf": "",
    }
    assert metadata["000004.eml"]["closure period"] == "40;40"
    data = filed / "archive" / "data"
    assert {path.name for path in (data / "transfer").iterdir()} == set(metadata)
    assert {path.stem for path in (data / "held-back").iterdir()} == {"000005", "000006", "000007"}
    assert "Roe" not in text_of(data / "transfer" / "000002_R.pdf")


def test_a_deletion_without_a_code_keeps_its_original_back(ingest, workspace, release, out):
    ingest({"a.txt": "Cut this. Keep that."})
    with workspace.change("mosaic") as change:
        record_redaction(change, [Place("a.txt", 0, 9)], (), "It completes a secret.")
    assert text_of(release() / "records" / "000001.txt") == "[up to 5 words withheld] Keep that.\n"
    assert [path.name for path in (out / "archive/data/transfer").iterdir()] == ["000001.pdf"]
    [row] = rows(out / "internal" / "vaughn-index.csv")
    assert (row["Exemption"], row["Justification"]) == ("", "It completes a secret.")


def test_the_metadata_is_valid_for_the_national_archives(filed):
    folder = public_data("tna")
    definitions = json.loads((folder / "definitionsSchema.schema.json").read_text())["definitions"]

    def schema(name):
        text = (folder / f"{name}.schema.json").read_text()
        local = text.replace("classpath:/metadata-schema/definitionsSchema.schema.json", "")
        return json.loads(local) | {"definitions": definitions}

    def value(text, kind):
        if not text:
            return None
        if "array" in kind["type"]:
            return [value(each, kind["items"]) for each in text.split(";")]
        if kind["type"] == "boolean":
            return {"Yes": True, "No": False}[text]
        return int(text) if kind["type"] == "integer" else text

    items = json.loads((folder / "config.json").read_text())["configItems"]
    keys = {
        i["alternateKeys"][0]["tdrFileHeader"]: i["key"] for i in items if i["expectedTDRHeader"]
    }
    names = "baseSchema closureSchemaClosed closureSchemaOpen relationshipSchema requiredSchema"
    kinds = schema("baseSchema")["properties"]
    checker = Draft202012Validator.FORMAT_CHECKER
    validators = [Draft202012Validator(schema(n), format_checker=checker) for n in names.split()]
    for row in rows(filed / "archive" / "metadata.csv"):
        assert set(row) == set(keys)
        record = {keys[name]: value(text, kinds[keys[name]]) for name, text in row.items()}
        for validator in validators:
            validator.validate(record)
        modified = (filed / "archive" / "data" / record["file_path"]).stat().st_mtime
        assert record["date_last_modified"] == str(datetime.fromtimestamp(modified, UTC).date())
        if record["closure_type"] == "Closed":
            assert len(record["closure_period"]) == len(record["foi_exemption_code"])
            assert record["closure_start_date"] == record["date_last_modified"]
            assert record["end_date"] in (None, record["closure_start_date"])
            assert record["foi_exemption_asserted"] == str(APPROVED)
    assert set(definitions["foi_codes"]["enum"]) == archive.ACCEPTED_CODES


def test_the_closure_schedule_says_when_to_look_again(filed):
    schedule = rows(filed / "archive" / "closure-schedule.csv")
    talks = next(row for row in schedule if row["code"] == "27(1)")
    assert (talks["closed from"], talks["closed until"]) == ("1998-03-02", "2038-03-02")
    [retained] = (row for row in schedule if row["outcome"] == "retained")
    assert retained["review again on"].startswith(str(datetime.now(UTC).year + 10))
    assert talks["review again on"] <= retained["review again on"]


def test_the_team_gets_a_vaughn_index_and_a_marked_up_copy(filed):
    index = rows(filed / "internal" / "vaughn-index.csv")
    assert [(row["Pages"], row["Withheld"], row["Justification"]) for row in index[:2]] == [
        ("ABC-00000002 to ABC-00000003", "In part: 1 deletion", "A junior official."),
        ("ABC-00000005", "In full", "Talks."),
    ]
    [marked] = (filed / "internal" / "marked-up").iterdir()
    assert "Record 000002, marked up, page 2 NOT FOR RELEASE" in " ".join(text_of(marked).split())


def test_the_load_files_agree_with_the_pages(filed):
    public = filed / "public"
    assert (public / "production.dat").read_bytes().startswith("\ufeffþBEGBATESþ\x14þ".encode())
    records = load_file(public)
    assert [(row["BEGATTACH"], row["ENDATTACH"]) for row in records[:3]] == [
        *[("ABC-00000001", "ABC-00000003")] * 2,
        ("", ""),
    ]
    assert not any(records[3][name] for name in ("DOCDATE", "FROM", "SUBJECT", "TEXTPATH"))
    lines = [line.split(",") for line in (public / "production.opt").read_text().splitlines()]
    assert [line[0] for line in lines] == [f"ABC-{page:08d}" for page in range(1, 9)]
    assert [line[6] for line in lines if line[3]] == [row["PGCOUNT"] for row in records]
    for number, _, path, *_ in lines:
        assert number in text_of(public / path.replace("\\", "/"))
    assert "withheld in full under s.27(1); s.41" in text_of(public / "slip-sheets" / "000004.pdf")


def test_the_index_lists_and_searches_without_a_server(filed):
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=program("chromium")).new_page()
        numbers = page.locator("tbody tr:visible th")
        page.goto((filed / "public" / "index.html").as_uri())
        page.get_by_text("Next").click()
        playwright.expect(numbers).to_have_text(["000005", "000006", "000007"])
        for query, expected in {
            "ZURICH ope": ["000003"],
            "telegram": ["000004"],
            "roe": [],
        }.items():
            page.get_by_role("searchbox").fill(query)
            playwright.expect(page.get_by_role("status")).to_have_text(
                f"{len(expected)} of 7 records"
            )
            assert numbers.all_text_contents() == expected
        page.get_by_role("searchbox").fill("zurich")
        page.get_by_role("link", name="Text").click()
        playwright.expect(page.locator("body")).to_contain_text("is open in full")


def test_bates_numbers_last_until_the_pages_change(ingest, workspace, tmp_path):
    def numbers(name):
        workspace.release(tmp_path / name)
        return [row["BEGBATES"][-1] for row in load_file(tmp_path / name / "public")]

    ingest({"a.txt": "Ask Jane.", "b.txt": "Two."})
    workspace.decide("open", all=True)
    assert numbers("first") == ["1", "2"]
    workspace.redact("a.txt", "Jane", "40")
    assert numbers("second") == ["2", "3"]
    with pytest.raises(BadInput, match="Bates prefix"):
        workspace.release(tmp_path / "third", bates_prefix="../A1")


_claims = st.lists(st.tuples(st.integers(0, 3), st.integers(1, 4), st.booleans()), max_size=6)


@given(st.lists(_claims, max_size=4))
def test_no_bates_number_ever_means_two_things(releases):
    issued, meanings = {}, {}
    for drawn in releases:
        claims = [bates.PageCount(n, *claim[:2], str(claim[2])) for n, claim in enumerate(drawn)]
        numbering = bates.number(claims, "A", issued)
        issued |= numbering.fresh
        for claim in claims:
            own, family = numbering.records[claim.record], numbering.families[claim.record]
            assert family.begin <= own.begin <= own.end <= family.end
            for page in range(claim.pages):
                assert meanings.setdefault(own.label(page), (claim, page)) == (claim, page)


_cell = st.text('a ,"\t\r\n=þ\x14é', max_size=5)


@given(st.lists(st.lists(_cell, min_size=1, max_size=3), max_size=3))
def test_any_table_reads_back_as_it_was_written(table):
    for dialect in (sheets.CSV, sheets.TSV, sheets.DAT):
        assert list(dialect.load(dialect.dump(table))) == list(map(dialect.cells, table))


def test_the_schedule_date_is_never_invented(ingest, workspace, out, sunlit):
    ingest({"a.txt": "Closed."})
    workspace.decide("close", "a.txt", code="41")
    assert "future" in sunlit(
        "release", workspace.path, out, "--schedule-date", "2999-01-01", status=2
    )
    assert "lacks the schedule date" in sunlit("release", workspace.path, out)
    assert rows(out / "archive" / "metadata.csv")[0]["foi schedule date"] == ""
