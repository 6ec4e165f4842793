from datetime import UTC, datetime

import openpyxl
import pytest

from sunlit import BadInput
from sunlit.formats.rows import read_labels, read_rows
from sunlit.formats.text import decode
from sunlit.formats.triples import read_triples

AT = datetime(2024, 3, 14, 9, 30, tzinfo=UTC)


@pytest.fixture
def saved(tmp_path):
    def saved(text, encoding="utf-8"):
        (path := tmp_path / "table.csv").write_bytes(text.encode(encoding))
        return path

    return saved


def facts(path):
    return [(each.ref, each.sensitive, each.at, each.seconds) for each in read_labels(path)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "ref,sensitive,at,seconds\né.eml,1,2024-03-14T09:30:00,90.5\n",
        "REF;Sensitive;At;Seconds\r\né.eml;Yes;14/03/2024 09:30;90,5\r\n",
        "Labels, spring\n\nref\tnote\tsensitive\tat\tseconds\n\n"
        "é.eml\tx\tTRUE\t3/14/2024 9:30 AM\t1:30.5\n\t\t\n",
        'ref, sensitive, at, seconds,\n "é.eml", y, 14 March 2024 10:30 +01:00, 90.50,\n',
        '{"Ref": "é.eml", "sensitive": true, "at": "2024-03-14 09:30Z", "seconds": 90.5}\n\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(saved, text, encoding):
    assert facts(saved(text, encoding)) == [("é.eml", True, AT, 90.5)]


def test_a_spreadsheet_reads_the_same(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("second")
    for row in (["A title"], [], ["Ref", "Sensitive", "At"], [17, 1, AT.replace(tzinfo=None)]):
        sheet.append(row)
    book.save(path := tmp_path / "labels.xlsx")
    assert facts(path) == [("17", True, AT, None)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("ref,label\na,1", "no column 'sensitive'"),
        ("ref,sensitive\na,perhaps", "line 2: sensitive must be"),
        ("ref,sensitive\n,1", "line 2: the ref is empty"),
        ("ref,sensitive\na,1,spare", "line 2: more cells"),
        ("ref,sensitive\na,1\nTotal", "line 3: the row ends before its 'sensitive'"),
        ("ref,sensitive,Ref\na,1,b", "two columns named 'ref'"),
        ("ref,sensitive,at\na,1,01/02/2024", "line 2: .* day or month first"),
        ("ref,sensitive,at\na,1,whenever", "line 2: at is not a date"),
        ("ref,sensitive,seconds\na,1,-4", "line 2: seconds must be"),
        ("ref;sensitive;seconds\na;1;1,234", "line 2: .* ambiguous"),
        ('{"ref": "a", "sensitive": 1}\n{"ref"', "line 2: not one whole JSON"),
    ],
)
def test_a_fault_is_named_with_its_line(saved, text, cause):
    with pytest.raises(BadInput, match=cause):
        read_labels(saved(text))


def test_a_row_keeps_its_text_whole(saved):
    text = 'He said "no";\nthen, ' + "more " * 50_000
    assert read_rows(saved('ref,text\na,"{}"\n'.format(text.replace('"', '""')))) == [("a", text)]


@pytest.mark.parametrize(
    "text",
    [
        "Ann, Jr\tknows\tBo\n",
        "Facts\n\nTail;Head;Relation\nBo;Ann, Jr;knows\n",
        "Ann, Jr\tknows\tBo\t0.9\n",
        "Subject\tPredicate\tObject\nAnn, Jr\tknows\tBo\n",
        'Facts\n"Ann, Jr",knows,Bo\r\n\r\n"Ann, Jr",knows,Bo\r\n',
    ],
)
def test_triples_read_the_same_with_or_without_a_header(saved, text):
    assert read_triples(saved(text)) == [("Ann, Jr", "knows", "Bo")]


def test_a_short_triple_is_named(saved):
    with pytest.raises(BadInput, match="line 2"):
        read_triples(saved("a\tr\tb\na\tr\n"))


def test_numbered_triples_without_a_header_are_ambiguous(saved):
    with pytest.raises(BadInput, match="row number"):
        read_triples(saved("1\ta\tr\tb\n2\tb\tr\tc\n"))


def test_json_lines_may_have_a_title_but_not_be_a_list(tmp_path):
    (path := tmp_path / "rows.jsonl").write_text('# Rows\n{"ref": "a", "text": "b"}\n')
    assert read_rows(path) == [("a", "b")]
    path.write_text('[{"ref": "a", "text": "b"}]')
    with pytest.raises(BadInput, match="no list around"):
        read_rows(path)


@pytest.mark.parametrize("text", ["O’Neil", "ref,text\na,The fee is £500\n"])
def test_short_windows_text_is_decoded(text):
    assert decode(text.encode("cp1252")) == text
