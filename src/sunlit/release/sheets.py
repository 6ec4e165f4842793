"""The tables of a release, as spreadsheets and litigation tools read them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from sunlit.release.listings import NumberedListing

Rows = Iterable[Sequence[object]]

_VOLUME = "VOL001"


@dataclass(frozen=True, slots=True)
class Dialect:
    delimiter: str = ","
    quote: str = '"'
    encoding: str = "utf-8-sig"
    for_spreadsheets: bool = True

    def cells(self, row: Sequence[object]) -> list[str]:
        texts = ["" if value is None else str(value) for value in row]
        return list(map(_inert if self.for_spreadsheets else _on_one_line, texts))

    def dump(self, table: Rows) -> bytes:
        writer = csv.writer(
            output := io.StringIO(),
            delimiter=self.delimiter,
            quotechar=self.quote,
            quoting=csv.QUOTE_MINIMAL if self.quote == '"' else csv.QUOTE_ALL,
        )
        writer.writerows(map(self.cells, table))
        return output.getvalue().encode(self.encoding)

    def load(self, data: bytes) -> Iterator[list[str]]:
        """Read back without the library that wrote it. What is malformed ends in an empty row."""
        text, quote, delimiter = data.decode(self.encoding), self.quote, self.delimiter
        quoted, bare = (
            f"{quote}((?:[^{quote}]++|{quote * 2})*+){quote}",
            f"[^{quote}{delimiter}\r]*+",
        )
        cell = re.compile(f"(?:{quoted}|({bare}))({delimiter}|\r\n)")
        row, position = [], 0
        while found := cell.match(text, position):
            row.append(found[2] if found[1] is None else found[1].replace(quote * 2, quote))
            position = found.end()
            if found[3] != delimiter:
                yield row
                row = []
        if row or position < len(text):
            yield []


CSV = Dialect()
TSV = Dialect("\t", encoding="utf-8")
DAT = Dialect("\x14", "\N{LATIN SMALL LETTER THORN}", for_spreadsheets=False)
OPT = Dialect(encoding="ascii", for_spreadsheets=False)


def as_csv(table: Rows) -> bytes:
    """CSV that a spreadsheet opens in the right encoding, and in which nothing is a formula."""
    return CSV.dump(table)


def _inert(text: str) -> str:
    """A cell's text in a form that a spreadsheet will not take for a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _on_one_line(text: str) -> str:
    """A field with each line break written as ®, since a load file has one line for each row."""
    return "\N{REGISTERED SIGN}".join(text.replace(DAT.delimiter, " ").splitlines())


def schedule(records: Iterable[NumberedListing]) -> Iterator[Sequence[object]]:
    """The public account of what was withheld. It draws on no record's text or name."""
    yield "record", "status", "exemptions", "description", "first page", "last page"
    for each in records:
        said = each.listing
        yield said.number, said.status, said.exemptions, said.description, *_range(each)


def concordance(records: Iterable[NumberedListing]) -> Iterator[Sequence[object]]:
    """The DAT load file: a row for each record."""
    yield (
        *("BEGBATES", "ENDBATES", "BEGATTACH", "ENDATTACH", "PGCOUNT", "RECORD", "PARENT"),
        *("DOCDATE", "FROM", "TO", "CC", "SUBJECT"),
        *("STATUS", "EXEMPTIONS", "DESCRIPTION", "PDFPATH", "TEXTPATH"),
    )
    for each in records:
        said = each.listing
        family = (each.family.begin, each.family.end) if each.family else ("", "")
        yield (
            *(*_range(each), *family, each.bates.pages, said.number, said.parent),
            *(said.date, said.sender, said.to, said.cc, said.title),
            *(said.status, said.exemptions, said.description, _path(said.pdf), _path(said.text)),
        )


def opticon(records: Iterable[NumberedListing]) -> Iterator[Sequence[object]]:
    """The OPT load file: a line for each page."""
    for each in records:
        path = _path(each.listing.pdf)
        yield each.bates.begin, _VOLUME, path, "Y", "", "", each.bates.pages
        for page in range(1, each.bates.pages):
            yield each.bates.label(page), _VOLUME, path, "", "", "", ""


def _range(listed: NumberedListing) -> tuple[str, str]:
    return listed.bates.begin, listed.bates.end


def _path(path: str) -> str:
    """A path with backslashes, as the tools that read load files expect."""
    return path.replace("/", "\\")
