"""Counting words, sentences and syllables, once for each text."""

from collections.abc import Iterator, Sequence

from sqlalchemy import Connection, insert, select

from sunlit.effort.readability import Counts, Readability, counts
from sunlit.workers import batched
from sunlit.workspace.store.case import Case
from sunlit.workspace.store.catalogue import among
from sunlit.workspace.store.tables import readings, text_counts, texts
from sunlit.workspace.store.versions import restore


def readability(case: Case, wanted: Sequence[int]) -> Readability:
    """The readability of these readings.

    A text is counted only the first time that it is wanted.
    """
    with case.reading() as connection:
        found = _stored(connection, wanted)
        if missing := sorted(set(wanted) - found.keys()):
            counted = case.spread(counts, _bodies(connection, missing))
            found |= zip(missing, case.track(counted, "Measuring texts", len(missing)), strict=True)
    if missing:
        with case.writing() as connection:
            # Somebody else may have counted the same texts meanwhile.
            if fresh := set(missing) - _stored(connection, missing).keys():
                rows = [{"reading": number, **Counts(*found[number])._asdict()} for number in fresh]
                connection.execute(insert(text_counts), rows)
    return Readability(found[number] for number in wanted)


def _stored(connection: Connection, wanted: Sequence[int]) -> dict[int, tuple[int, ...]]:
    query = select(text_counts.c.reading, *text_counts.c[Counts._fields])
    return {row[0]: row[1:] for row in among(connection, query, text_counts.c.reading, wanted)}


def _bodies(connection: Connection, ascending: Sequence[int]) -> Iterator[str]:
    query = select(texts.c.text, texts.c.shape).join_from(texts, readings).order_by(readings.c.id)
    for some in batched(ascending, 200):
        for text, shape in connection.execute(query.where(readings.c.id.in_(some))):
            yield restore(text, shape).body
