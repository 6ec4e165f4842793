"""Training and applying the model of what this team redacts, and what it lets pass."""

from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, func, select

from sunlit.language.names.taggers import Tagger
from sunlit.records import Entry, Record, Suggestion, merged
from sunlit.sensitivity.suggestions.lessons import Lesson
from sunlit.workspace.scoring.models import Models, chosen_models
from sunlit.workspace.store.case import Case
from sunlit.workspace.store.catalogue import IN_FORCE, UNDER_REVIEW, entries_numbered
from sunlit.workspace.store.judgements import dismissed_spans, judgements
from sunlit.workspace.store.tables import deletions, records, redactions

if TYPE_CHECKING:
    from sunlit.sensitivity.suggestions.redaction_model import RedactionModel

# Of the records with redactions, and of those without. The latest are taken.
_MOST = 1000


def learn_suggestions(case: Case, *, seed: int = 0) -> str:
    """Learn afresh from the redactions in force. Says from how many, if there were enough."""
    models = chosen_models(case)
    path = _file(case, models)
    with case.reading() as connection:
        lessons = _lessons(connection)
    if lessons:
        from sunlit.sensitivity.suggestions.redaction_model import RedactionModel

        case.progress("Learning from redactions", 0, None)
        if (learnt := RedactionModel.learn(lessons, seed, models.tagger)).basis:
            learnt.save(path)
            return learnt.basis
    path.unlink(missing_ok=True)
    return ""


def revised(
    case: Case, entries: Sequence[Entry], suggested: Sequence[Sequence[Suggestion]]
) -> Iterable[Sequence[Suggestion]]:
    """Each entry's untrained suggestions, as the model of the team's redactions changes them."""
    models = chosen_models(case)
    if not (path := _file(case, models)).is_file():
        return suggested
    pairs = zip((entry.record for entry in entries), map(tuple, suggested), strict=True)
    return case.spread(partial(_revise, models.tagger, path, path.stat().st_mtime_ns), pairs)


def _file(case: Case, models: Models) -> Path:
    """Where the model is kept. It reads the tagger's states, and so suits only that tagger."""
    return case.derived / f"redactions-{models.tagger_file.name}"


def _lessons(connection: Connection) -> list[Lesson]:
    query = (
        select(records.c.id, redactions.c.everywhere)
        .select_from(
            deletions.join(redactions).join(records, records.c.version == deletions.c.version)
        )
        .where(IN_FORCE, UNDER_REVIEW)
        .group_by(records.c.id, redactions.c.everywhere)
        .order_by(redactions.c.everywhere, func.max(deletions.c.id).desc())
    )
    rows = connection.execute(query.limit(_MOST)).all()
    if not rows:
        return []
    read = {row.id for row in rows if not row.everywhere}
    cleared = {number for number, each in judgements(connection).items() if not each.sensitive}
    wanted = dict.fromkeys([*(row.id for row in rows), *sorted(cleared, reverse=True)[:_MOST]])
    found = {entry.version: entry for entry in entries_numbered(connection, list(wanted))}
    dismissed = dismissed_spans(connection, found)
    return [
        Lesson(
            entry.record,
            tuple(merged((each.start, each.end) for each in entry.deletions if not each.box)),
            tuple(sorted(dismissed[version])),
            read=entry.number in read or entry.number in cleared or entry.opened,
            finished=entry.opened,
        )
        for version, entry in found.items()
        # In a record that is withheld whole, what was left unredacted was not thought harmless.
        if not entry.withheld
    ]


@lru_cache(maxsize=16)
def _revise(
    tagger: Tagger, path: Path, written: int, pair: tuple[Record, tuple[Suggestion, ...]]
) -> Sequence[Suggestion]:
    return _model(path, written).revise(*pair, tagger)


@lru_cache(maxsize=2)
def _model(path: Path, written: int) -> "RedactionModel":
    """The model in a file. With `written` in the key, a running server sees each new `assess`."""
    from sunlit.sensitivity.suggestions.redaction_model import RedactionModel

    return RedactionModel.load(path)
