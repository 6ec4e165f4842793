"""Indexes from terms to records. Each is derived, and catches up when it is used."""

from collections.abc import Callable, Iterable

import tantivy
from filelock import FileLock
from sqlalchemy import ColumnElement, Connection, select

from sunlit.errors import StorageError
from sunlit.files import write_whole
from sunlit.workspace.store.case import Case
from sunlit.workspace.store.catalogue import newest_receipt
from sunlit.workspace.store.tables import receipts, records

FIELD = "words"

TermReader = Callable[[Connection, ColumnElement[bool]], Iterable[tuple[int, str]]]
"""Gives the number of each record that meets a condition, and its terms between spaces."""


def caught_up(case: Case, name: str, terms: TermReader) -> tantivy.Index:
    (folder := case.derived / name).mkdir(exist_ok=True)
    schema = tantivy.SchemaBuilder()
    schema.add_integer_field("number", indexed=True, fast=True)
    schema.add_text_field(FIELD, tokenizer_name="whitespace")
    mark = folder / "receipt"
    # tantivy allows one writer at a time.
    with FileLock(case.derived / f"{name}.lock"), case.reading() as connection:
        newest = newest_receipt(connection)
        try:
            indexed = int(mark.read_text() or 0) if mark.exists() else 0
            index = tantivy.Index(schema.build(), str(folder))
            if newest > indexed:
                since = select(receipts.c.record).where(receipts.c.id > indexed)
                _write(index, terms(connection, records.c.id.in_(since)))
                write_whole(mark, str(newest).encode())
        except ValueError as error:
            remedy = f"Check for a full disk, or delete {folder} to have it rebuilt."
            raise StorageError(f"The {name} index cannot be used. {remedy}") from error
    return index


def ranked(searcher: tantivy.Searcher, query: tantivy.Query, most: int | None = None) -> list[int]:
    """The numbers of the records that match, best first."""
    found = searcher.search(query, most or max(1, searcher.num_docs), count=False)
    numbers = searcher.fast_field_values("number", [address for _, address in found.hits])
    scored = zip((-score for score, _ in found.hits), numbers, strict=True)
    return [int(number or 0) for _, number in sorted(scored)]


def _write(index: tantivy.Index, documents: Iterable[tuple[int, str]]) -> None:
    last = index.searcher().search(tantivy.Query.all_query(), 1, False, order_by_field="number")
    highest = max((number for number, _ in last.hits), default=0)
    writer = index.writer(num_threads=1)
    for number, terms in documents:
        if number <= highest:
            writer.delete_documents_by_term("number", number)
        writer.add_document(tantivy.Document(number=number, words=terms))
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
