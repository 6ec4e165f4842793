"""The index of a public package. It searches the released text, with no server."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files

from jinja2 import Environment, PackageLoader
from selectolax.lexbor import LexborHTMLParser

from sunlit.language.folding import words
from sunlit.release.listings import IN_FULL, IN_PART, WITHHELD, NumberedListing
from sunlit.workers import batched

SCRIPT = "search/search.js"
RECORDS_ON_A_PAGE = 500
RECORDS_IN_A_PART = 1000
"""The words are kept in parts, which a browser loads only once someone searches."""


def pages(
    records: Sequence[NumberedListing], parts: Sequence[str], facts: int
) -> Iterator[tuple[str, bytes, list[list[str]]]]:
    """Each page's name, its HTML, and the rows that it must show."""
    templates = Environment(loader=PackageLoader(__name__, "."), autoescape=True, trim_blocks=True)
    template = templates.get_template("index.html")
    tally = Counter(each.listing.status for each in records)
    batches = list(batched(records, RECORDS_ON_A_PAGE)) or [[]]
    for page, batch in enumerate(batches, start=1):
        html = template.render(
            rows=map(_row, batch),
            tally={status: tally[status] for status in (IN_FULL, IN_PART, WITHHELD)},
            facts=facts,
            page=page,
            last=len(batches),
            page_name=_page_name,
            script=SCRIPT,
            parts=parts,
        )
        yield _page_name(page), html.encode(), list(map(_cells, batch))


def read_cells(html: bytes) -> list[list[str]]:
    rows = LexborHTMLParser(html).css("#listed tr")
    return [[each.text() for each in row.css("span")] for row in rows]


def script() -> bytes:
    return (files(__name__) / "search.js").read_bytes()


def searchable(text: str) -> str:
    return " ".join(sorted(set(words(text))))


def part_name(position: int) -> str:
    return f"search/words-{position:04d}.js"


def part(records: Iterable[tuple[NumberedListing, str]]) -> bytes:
    """Each record's row, with the words that find it."""
    rows = ([*_row(each), f"{searchable(' '.join(_cells(each)))} {text}"] for each, text in records)
    lines = ",\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    return f"addRecords([\n{lines}\n]);\n".encode()


def _page_name(page: int) -> str:
    return f"index/page-{page:04d}.html" if page > 1 else "index.html"


def _row(listed: NumberedListing) -> tuple[list[str], str, str]:
    return _cells(listed), listed.listing.pdf, listed.listing.text


def _cells(listed: NumberedListing) -> list[str]:
    """Every text in a record's row."""
    said = listed.listing
    described = said.title, said.description, said.sender, said.date
    return [said.number, *described, said.status, said.exemptions, str(listed.bates)]
