"""The index page of a public package. It searches the released text, with no server."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from importlib.resources import files

from jinja2 import Environment, PackageLoader
from selectolax.lexbor import LexborHTMLParser

from sunlit.language.folding import words
from sunlit.release.listings import IN_FULL, IN_PART, WITHHELD, Listed

PAGE = "index.html"
SCRIPT = "search/search.js"
RECORDS_IN_A_PART = 1000
"""The words are kept in parts, which a browser loads only once someone searches."""


def page(records: Sequence[Listed], parts: Sequence[str]) -> bytes:
    templates = Environment(loader=PackageLoader(__name__, "."), autoescape=True, trim_blocks=True)
    tally = Counter(each.listing.status for each in records)
    html = templates.get_template(PAGE).render(
        rows=((each.listing, cells(each)) for each in records),
        tally={status: tally[status] for status in (IN_FULL, IN_PART, WITHHELD)},
        script=SCRIPT,
        parts=parts,
    )
    return html.encode()


def cells(listed: Listed) -> list[str]:
    """Every text in a record's row."""
    said, bates = listed.listing, listed.bates
    pages = bates.begin if bates.pages == 1 else f"{bates.begin} to {bates.end}"
    described = said.title, said.description, said.sender, said.date
    return [said.number, *described, said.status, said.exemptions, pages]


def read_cells(html: bytes) -> list[list[str]]:
    rows = LexborHTMLParser(html).css("tbody tr")
    return [[each.text() for each in row.css("span")] for row in rows]


def script() -> bytes:
    return (files(__name__) / "search.js").read_bytes()


def searchable(text: str) -> str:
    return " ".join(sorted(set(words(text))))


def part_name(position: int) -> str:
    return f"search/words-{position:04d}.js"


def part(words_by_record: Mapping[str, str]) -> bytes:
    return f"addWords({json.dumps(words_by_record, ensure_ascii=False, indent=0)});\n".encode()
