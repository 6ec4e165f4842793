"""The index of threads and near-duplicates: keys that related records have in common."""

from collections.abc import Iterable, Iterator
from hashlib import blake2b
from typing import Any

import tantivy
from sqlalchemy import ColumnElement, Connection

from sunlit.formats.threads import ties
from sunlit.language.minhash import band_keys, shingle_hashes
from sunlit.workspace.index import inverted
from sunlit.workspace.store.case import Case
from sunlit.workspace.store.catalogue import READABLE, UNDER_REVIEW, catalogue
from sunlit.workspace.store.tables import records, texts
from sunlit.workspace.store.versions import restore


def catch_up(case: Case) -> tantivy.Index:
    def terms(connection: Connection, which: ColumnElement[bool]) -> Iterator[tuple[int, str]]:
        query = catalogue(records.c.id, texts).join(texts, texts.c.version == records.c.version)
        rows = connection.execute(query.where(which, UNDER_REVIEW, READABLE))
        tracked = case.track(map(tuple, rows), "Finding threads and near-duplicates")
        return case.spread(_terms, tracked)

    return inverted.caught_up(case, "related", terms)


def _terms(row: tuple[Any, ...]) -> tuple[int, str]:
    number, version, text, shape = row
    record = restore(text, shape)
    tied = ties(record)
    keys = [key_of("version", version), *(key_of("id", each) for each in tied.ids)]
    for kind in ("subject", "reply") if tied.is_reply else ("subject",):
        keys += subject_keys(kind, tied.subject, tied.people)
    return number, " ".join([*keys, *band_keys(shingle_hashes(record))])


def key_of(*parts: object) -> str:
    """A short term that stands for these values in the index."""
    return blake2b(repr(parts).encode(), digest_size=8).hexdigest()


def subject_keys(kind: str, subject: str, people: Iterable[str]) -> list[str]:
    return [key_of(kind, subject, person) for person in people] if subject else []
