"""A record's thread and its near-duplicates, so that one decision can be offered to the rest.

Near-duplicates are found by MinHash in bands (Broder, 1997), and then measured exactly.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache, lru_cache
from hashlib import blake2b, shake_128
from typing import TYPE_CHECKING, Any
from zlib import crc32

import tantivy
from sqlalchemy import ColumnElement, Connection, Row, select

from sunlit.formats.threads import ties
from sunlit.language.prose import prose_words
from sunlit.records import Entry, Outcome, Record
from sunlit.workspace import indexes
from sunlit.workspace.case import Case
from sunlit.workspace.lookup import READABLE, UNDER_REVIEW, among, catalogue, entries_named
from sunlit.workspace.tables import decisions, readings, records, texts
from sunlit.workspace.versions import restore

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

NEAR = 0.7
"""The least share of their runs of three words that near-duplicates have in common."""
MOST = 100
"""How many of each kind are listed."""

# A pair that is just near enough shares a band 99.6 times in 100.
_BANDS, _ROWS = 20, 4
_FEWEST_WORDS = 8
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


def catch_up(case: Case) -> tantivy.Index:
    def terms(connection: Connection, which: ColumnElement[bool]) -> Iterator[tuple[int, str]]:
        query = catalogue(records.c.id, texts).join(texts, texts.c.version == records.c.version)
        rows = connection.execute(query.where(which, UNDER_REVIEW, READABLE))
        tracked = case.track(map(tuple, rows), "Finding threads and near-duplicates")
        return case.spread(_terms, tracked)

    return indexes.caught_up(case, "related", terms)


def _terms(row: tuple[Any, ...]) -> tuple[int, str]:
    number, version, text, shape = row
    record = restore(text, shape)
    tied = ties(record)
    keys = [_key("version", version), *(_key("id", each) for each in tied.ids)]
    for kind in ("subject", "reply") if tied.is_reply else ("subject",):
        keys += _subject_keys(kind, tied.subject, tied.people)
    return number, " ".join([*keys, *_bands(_runs(record))])


def _key(*parts: object) -> str:
    return blake2b(repr(parts).encode(), digest_size=8).hexdigest()


def _subject_keys(kind: str, subject: str, people: Iterable[str]) -> list[str]:
    return [_key(kind, subject, person) for person in people] if subject else []


def _runs(record: Record) -> "NDArray[np.uint64]":
    """A hash of each distinct run of three words, the same in every process."""
    import numpy as np

    words = prose_words(record.body)
    if len(words) < _FEWEST_WORDS:
        return np.empty(0, np.uint64)
    hashes = np.fromiter(map(crc32, map(str.encode, words)), np.uint64, len(words))
    first, second = _multipliers()[:2]
    runs = (hashes[:-2] * first + hashes[1:-1]) * second + hashes[2:]
    return np.asarray(np.unique(runs ^ (runs >> 29)))


@cache
def _multipliers() -> "NDArray[np.uint64]":
    import numpy as np

    return np.asarray(np.frombuffer(shake_128(b"sunlit").digest(8 * _BANDS * _ROWS), "<u8") | 1)


def _bands(runs: "NDArray[np.uint64]") -> list[str]:
    import numpy as np

    if not len(runs):
        return []
    pieces = (runs[start : start + 4096] for start in range(0, len(runs), 4096))
    least = np.min([np.outer(_multipliers(), piece).min(axis=1) for piece in pieces], axis=0)
    return [f"{band:x}" for band in least.reshape(_BANDS, _ROWS).sum(axis=1).tolist()]


class _Finder:
    def __init__(self, index: tantivy.Index, connection: Connection) -> None:
        self._schema, self._searcher, self._connection = index.schema, index.searcher(), connection
        self._record = lru_cache(256)(self._load)
        self._runs = lru_cache(4096)(lambda version: _runs(self._record(version)))

    def thread(self, entry: Entry) -> tuple[Relative, ...]:
        """Those that answer one another and, for want of ids, replies under the same subject."""
        tied = ties(entry.record)
        found: dict[int, Row[Any]] = {}
        asked, fresh = set[str](), set(tied.ids)
        while fresh and len(found) <= MOST:
            asked |= fresh
            rows = self._matches([_key("id", each) for each in fresh], entry)
            ids = (ties(self._record(row.version)).ids for row in rows if row.id not in found)
            fresh = set[str]().union(*ids) - asked
            found |= {row.id: row for row in rows}
        kind, date = "subject" if tied.is_reply else "reply", entry.record.date
        for row in self._matches(_subject_keys(kind, tied.subject, tied.people), entry, 20 * MOST):
            if not date or not row.date or abs(row.date - date) <= _LULL:
                found[row.id] = row
        dated = sorted(found.values(), key=lambda row: (not row.date, row.date, row.id))
        return tuple(map(_relative, dated[:MOST]))

    def near(self, entry: Entry) -> tuple[Relative, ...]:
        import numpy as np

        own, found = self._runs(entry.version), []
        for row in self._matches(_bands(own), entry):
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
        clauses.append((tantivy.Occur.MustNot, self._having(_key("version", entry.version))))
        numbers = indexes.ranked(self._searcher, tantivy.Query.boolean_query(clauses), most)
        query = catalogue(
            *records.c["id", "ref", "version"], *readings.c["title", "date"], decisions.c.outcome
        )
        return list(among(self._connection, query, records.c.id, numbers))

    def _having(self, key: str) -> tantivy.Query:
        term = tantivy.Query.term_query(self._schema, indexes.FIELD, key, index_option="basic")
        return tantivy.Query.const_score_query(term, 1)

    def _load(self, version: str) -> Record:
        query = select(texts.c.text, texts.c.shape).where(texts.c.version == version)
        return restore(*self._connection.execute(query).one())


def _relative(row: Row[Any], similarity: float | None = None) -> Relative:
    return Relative(row.ref, row.title, row.date, row.outcome and Outcome(row.outcome), similarity)
