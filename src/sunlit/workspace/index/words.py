"""The full-text index."""

from collections.abc import Iterator

import tantivy
from sqlalchemy import ColumnElement, Connection, select

from sunlit.language.folding import fold
from sunlit.workspace.index import inverted
from sunlit.workspace.store.case import Case
from sunlit.workspace.store.tables import records, texts


def catch_up(case: Case) -> tantivy.Index:
    return inverted.caught_up(case, "search", _terms)


def _terms(connection: Connection, which: ColumnElement[bool]) -> Iterator[tuple[int, str]]:
    query = select(records.c.id, records.c.ref, texts.c.text).where(which)
    rows = connection.execute(query.join(texts, texts.c.version == records.c.version))
    return ((number, fold(f"{text} {ref}")) for number, ref, text in rows)
