"""What each record states and what might be redacted in it, worked out once for each version."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from hashlib import sha256
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, delete, insert, select

from sunlit.errors import Damaged, NotFound
from sunlit.files import write_whole
from sunlit.language.relations import statements
from sunlit.language.relations.extractors import EXTRACTORS, load, loaded, shipped
from sunlit.records import Entry, Record, Span, Statement, Suggestion
from sunlit.sensitivity import suggestions
from sunlit.stamps import source_stamp
from sunlit.workers import batched
from sunlit.workspace.store.case import Case, PathLike, Role
from sunlit.workspace.store.catalogue import among
from sunlit.workspace.store.tables import extractor_choices, findings

_Rows = list[list[Any]]

# Each batch is committed, so an interrupted run keeps its work and others can write meanwhile.
_BATCH = 1000


@dataclass(frozen=True, slots=True)
class Analysis:
    statements: tuple[Statement, ...]
    suggestions: tuple[Suggestion, ...]
    """Those that need no training, and so say nothing of how the record was judged."""


@dataclass(frozen=True, slots=True)
class ExtractorInUse:
    extractor: str
    relations: tuple[str, ...]


def analyses(case: Case, entries: Sequence[Entry], *, keep: bool = True) -> list[Analysis]:
    """One for each entry. Call this outside a transaction, unless new ones are not to be kept."""
    records = {entry.version: entry.record for entry in entries}
    with case.reading() as connection:
        model = _chosen(case, connection)[1]
        stamp = _stamp(model)
        query = select(findings).where(findings.c.models == stamp)
        found = {
            row.version: _restored(row.statements, row.suggestions)
            for row in among(connection, query, findings.c.version, records)
        }
    missing = [version for version in records if version not in found]
    analyse = partial(_analyse if keep else _analyse_again, model)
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


def models(case: Case) -> str:
    """Changes whenever `analyses` might give something else for the same record."""
    with case.reading() as connection:
        return _stamp(_chosen(case, connection)[1])


def extractor(case: Case, model: PathLike | None = None) -> ExtractorInUse:
    """Extract relations with `default`, `hrl` or a file that `train` wrote; or say which does."""
    if model is not None:
        own = None if str(model) in EXTRACTORS else Path(model)
        if own and not own.is_file():
            raise NotFound(f"No extractor {str(model)!r}. Give {', '.join(EXTRACTORS)} or a file.")
        load(own or shipped(str(model)))
        with case.change("extractor", Role.ADMINISTRATOR) as change:
            data = own.read_bytes() if own else None
            change.detail = {"name": Path(model).name, "digest": data and sha256(data).hexdigest()}
            change.add(extractor_choices, [{**change.detail, "model": data}])
    with case.reading() as connection:
        name, path = _chosen(case, connection)
    return ExtractorInUse(name, load(path).relations)


def _chosen(case: Case, connection: Connection) -> tuple[str, Path]:
    """The name and the file of the extractor in use."""
    choices = extractor_choices.c
    row = connection.execute(select(choices.name, choices.digest).order_by(-choices.id)).first()
    if row is None or row.digest is None:
        return (name := row.name if row else "default"), shipped(name)
    if not (path := case.derived / f"extractor-{row.digest}.npz").is_file():
        data = connection.scalar(select(choices.model).where(choices.digest == row.digest))
        if not data or sha256(data).hexdigest() != row.digest:
            raise Damaged("The stored extractor is damaged. Choose it again: `sunlit extractor`.")
        write_whole(path, data)
    return row.name, path


def _stamp(model: Path) -> str:
    return f"{source_stamp('language', 'sensitivity/suggestions')} {model.name}"


def _weight(record: Record) -> int:
    return len(record.text)


def _analyse(model: Path, record: Record) -> tuple[_Rows, _Rows]:
    from sunlit.language.names.tagging import tag

    tagged = tag(record.content)
    stated = [
        [
            *each.triple,
            each.head_type,
            each.tail_type,
            each.sentence,
            each.head_span,
            each.tail_span,
        ]
        for each in statements(record, tagged, loaded(model))
    ]
    return stated, [[s.start, s.end, s.kind] for s in suggestions.suggest(record, tagged)]


@lru_cache(maxsize=16)
def _analyse_again(model: Path, record: Record) -> tuple[_Rows, _Rows]:
    """For what is not kept: a record on screen is asked for after every redaction."""
    return _analyse(model, record)


def _restored(stated: _Rows, suggested: _Rows) -> Analysis:
    return Analysis(
        tuple(Statement(*row[:5], *map(Span._make, row[5:])) for row in stated),
        tuple(Suggestion(*row) for row in suggested),
    )
