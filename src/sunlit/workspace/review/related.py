"""A record's thread and its near-duplicates, so that one decision can be offered to the rest.

The index gives candidates, whose similarity is then measured exactly.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import tantivy
from sqlalchemy import Connection, Row, select

from sunlit.formats.threads import ties
from sunlit.language.minhash import band_keys, shingle_hashes
from sunlit.records import Entry, Outcome, Record
from sunlit.workspace.index import inverted
from sunlit.workspace.index.relatives import catch_up, key_of, subject_keys
from sunlit.workspace.store.case import Case
from sunlit.workspace.store.catalogue import among, catalogue, entries_named
from sunlit.workspace.store.tables import decisions, readings, records, texts
from sunlit.workspace.store.versions import restore

if TYPE_CHECKING:
    pass

NEAR = 0.7
"""The least share of their runs of three words that near-duplicates have in common."""
MOST = 100
"""How many of each kind are listed."""

_LULL = timedelta(days=60)
"""Messages further apart than this share a subject by chance."""


@dataclass(frozen=True, slots=True)
class Relative:
    ref: str
    title: str
    date: datetime | None
    outcome: Outcome | None
    similarity: float | None = None


@dataclass(frozen=True, slots=True)
class Related:
    thread: tuple[Relative, ...] = ()
    """Oldest first."""
    near_duplicates: tuple[Relative, ...] = ()
    """Closest first. Routing lines, dates, case and spacing are not compared."""


def related(case: Case, ref: str) -> Related:
    """The other records under review that are in this one's thread, or nearly the same."""
    with case.reading() as connection:
        named = entries_named(connection, [ref], public=True)
    return related_to(case, named)[0]


def related_to(case: Case, entries: Sequence[Entry]) -> list[Related]:
    index = catch_up(case)
    with case.reading() as connection:
        finder = _Finder(index, connection)
        return [
            Related() if each.unreadable else Related(finder.thread(each), finder.near(each))
            for each in entries
        ]


class _Finder:
    def __init__(self, index: tantivy.Index, connection: Connection) -> None:
        self._schema, self._searcher, self._connection = index.schema, index.searcher(), connection
        self._record = lru_cache(256)(self._load)
        self._runs = lru_cache(4096)(lambda version: shingle_hashes(self._record(version)))

    def thread(self, entry: Entry) -> tuple[Relative, ...]:
        """The records that answer one another or, lacking ids, reply under one subject."""
        tied = ties(entry.record)
        found: dict[int, Row[Any]] = {}
        asked, fresh = set[str](), set(tied.ids)
        while fresh and len(found) <= MOST:
            asked |= fresh
            rows = self._matches([key_of("id", each) for each in fresh], entry)
            ids = (ties(self._record(row.version)).ids for row in rows if row.id not in found)
            fresh = set[str]().union(*ids) - asked
            found |= {row.id: row for row in rows}
        kind, date = "subject" if tied.is_reply else "reply", entry.record.date
        for row in self._matches(subject_keys(kind, tied.subject, tied.people), entry, 20 * MOST):
            if not date or not row.date or abs(row.date - date) <= _LULL:
                found[row.id] = row
        dated = sorted(found.values(), key=lambda row: (not row.date, row.date, row.id))
        return tuple(map(_relative, dated[:MOST]))

    def near(self, entry: Entry) -> tuple[Relative, ...]:
        import numpy as np

        own, found = self._runs(entry.version), []
        for row in self._matches(band_keys(own), entry):
            other = self._runs(row.version)
            shared = len(np.intersect1d(own, other, assume_unique=True))
            if (similarity := shared / (len(own) + len(other) - shared)) >= NEAR:
                found.append((-similarity, row.id, _relative(row, similarity)))
        return tuple(relative for _, _, relative in sorted(found))

    def _matches(self, keys: list[str], entry: Entry, most: int = MOST) -> list[Row[Any]]:
        """The records with the most of these keys, other than the entry and its duplicates."""
        if not keys:
            return []
        clauses = [(tantivy.Occur.Should, self._having(key)) for key in keys]
        clauses.append((tantivy.Occur.MustNot, self._having(key_of("version", entry.version))))
        numbers = inverted.ranked(self._searcher, tantivy.Query.boolean_query(clauses), most)
        query = catalogue(
            *records.c["id", "ref", "version"], *readings.c["title", "date"], decisions.c.outcome
        )
        return list(among(self._connection, query, records.c.id, numbers))

    def _having(self, key: str) -> tantivy.Query:
        term = tantivy.Query.term_query(self._schema, inverted.FIELD, key, index_option="basic")
        return tantivy.Query.const_score_query(term, 1)

    def _load(self, version: str) -> Record:
        query = select(texts.c.text, texts.c.shape).where(texts.c.version == version)
        return restore(*self._connection.execute(query).one())


def _relative(row: Row[Any], similarity: float | None = None) -> Relative:
    return Relative(row.ref, row.title, row.date, row.outcome and Outcome(row.outcome), similarity)
