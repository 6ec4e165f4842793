"""Analyses: what each record states and what might be redacted in it, kept for each version."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

from sqlalchemy import delete, insert, select

from sunlit.language.relations import statements
from sunlit.records import Entry, Record, Span, Statement, Suggestion
from sunlit.sensitivity import suggestions
from sunlit.workers import batched
from sunlit.workspace.scoring.models import Models, chosen_models
from sunlit.workspace.store.case import Case
from sunlit.workspace.store.catalogue import among
from sunlit.workspace.store.tables import findings

_Rows = list[list[Any]]

# Each batch is committed, so an interrupted run keeps its work and others can write meanwhile.
_BATCH = 1000


@dataclass(frozen=True, slots=True)
class Analysis:
    """What the tagger and the extractor find in one version of a record."""

    statements: tuple[Statement, ...]
    suggestions: tuple[Suggestion, ...]
    """Those that need no training, and so say nothing of how the record was judged."""


def analyses(case: Case, entries: Sequence[Entry], *, keep: bool = True) -> list[Analysis]:
    """Each entry's analysis. Call this outside a transaction, unless `keep` is false."""
    records = {entry.version: entry.record for entry in entries}
    models = chosen_models(case)
    stamp = models.stamp
    with case.reading() as connection:
        query = select(findings).where(findings.c.models == stamp)
        found = {
            row.version: _restored(row.statements, row.suggestions)
            for row in among(connection, query, findings.c.version, records)
        }
    missing = [version for version in records if version not in found]
    analyse = partial(_analyse if keep else _analyse_again, models)
    made = case.spread(analyse, map(records.__getitem__, missing), _weight)
    tracked = case.track(made, "Finding names and relations", len(missing)) if missing else ()
    for batch in batched(zip(missing, tracked, strict=True), _BATCH):
        found |= {version: _restored(*rows) for version, rows in batch}
        if keep:
            with case.writing() as connection:
                connection.execute(delete(findings).where(findings.c.version.in_(dict(batch))))
                rows = [
                    {"version": version, "models": stamp, "statements": a, "suggestions": b}
                    for version, (a, b) in batch
                ]
                connection.execute(insert(findings), rows)
    return [found[entry.version] for entry in entries]


def _weight(record: Record) -> int:
    return len(record.text)


def _analyse(models: Models, record: Record) -> tuple[_Rows, _Rows]:
    tagged = models.tagger.tag(record.content)
    stated = [
        [
            *each.triple,
            each.head_type,
            each.tail_type,
            each.sentence,
            each.head_span,
            each.tail_span,
        ]
        for each in statements(record, tagged, models.extractor)
    ]
    return stated, [[s.start, s.end, s.kind] for s in suggestions.suggest(record, tagged)]


@lru_cache(maxsize=16)
def _analyse_again(models: Models, record: Record) -> tuple[_Rows, _Rows]:
    """`_analyse` with a small cache, since a record on screen is asked for after each redaction."""
    return _analyse(models, record)


def _restored(stated: _Rows, suggested: _Rows) -> Analysis:
    return Analysis(
        tuple(Statement(*row[:5], *map(Span._make, row[5:])) for row in stated),
        tuple(Suggestion(*row) for row in suggested),
    )
