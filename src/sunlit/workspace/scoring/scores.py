"""Training on what is known, scoring every record, and saying why."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import delete, insert, select

from sunlit.errors import BadInput
from sunlit.records import Entry
from sunlit.sensitivity.reasons import Reasons
from sunlit.workspace.scoring.analyses import Analysis, analyses
from sunlit.workspace.scoring.learned_suggestions import learn_suggestions
from sunlit.workspace.scoring.models import chosen_models
from sunlit.workspace.store.case import Case, Role
from sunlit.workspace.store.catalogue import (
    READABLE,
    UNDER_REVIEW,
    among,
    catalogue,
    entries_named,
    entries_numbered,
)
from sunlit.workspace.store.judgements import Judgement, judgements
from sunlit.workspace.store.tables import assessments, records, scores

if TYPE_CHECKING:
    from sunlit.sensitivity.explainer import Explainer
    from sunlit.sensitivity.views import Document

_EXPLAINER = "explainer.npz"


@dataclass(frozen=True, slots=True)
class Assessed:
    assessed: int
    flagged: int
    classifier: str
    basis: str
    suggestions: str = ""
    """What suggestions learned from the team's redactions, if anything."""


def assess(case: Case, classifier: str = "default", *, seed: int = 0) -> Assessed:
    """Learn from labels and decisions, and give each record a probability of being sensitive."""
    from sunlit.sensitivity.assess import score
    from sunlit.sensitivity.classifiers import classifier_named
    from sunlit.sensitivity.store import FeatureStore

    case.require(Role.REVIEWER)
    chosen, name = classifier_named(classifier), classifier.strip().lower()
    query = catalogue(records.c.id, records.c.version).where(UNDER_REVIEW, READABLE)
    with case.reading() as connection:
        found: dict[int, str] = dict(connection.execute(query.order_by(records.c.id)).all())
        known = judgements(connection)
    if not found:
        raise BadInput("There are no readable records to assess. Ingest some first.")
    # Duplicates count once, or a copy of a training record would flatter the calibration.
    numbers = {version: number for number, version in found.items()}
    positions = {version: position for position, version in enumerate(numbers)}
    judged: dict[int, Judgement] = {}
    for number in sorted(known.keys() & found.keys(), key=lambda n: (known[n].sensitive, n)):
        judged[positions[found[number]]] = known[number]
    folder, read = case.derived / "features", partial(_read, case, numbers)
    scored = score(
        FeatureStore(
            folder, list(numbers), read, chosen_models(case).stamp, case.progress, case.spread
        ),
        {position: each.sensitive for position, each in judged.items()},
        {position: each.codes for position, each in judged.items() if each.sensitive},
        chosen,
        seed,
    )
    flags = scored.flagged.tolist()
    # Where a person has judged a record, their word flags it or not.
    for position, each in judged.items():
        flags[position] = each.sensitive
    columns = numbers, scored.sensitivity.tolist(), flags, scored.codes
    rows = [
        {"version": version, "sensitivity": chance, "flagged": flag, "detail": {"code": code}}
        for version, chance, flag, code in zip(*columns, strict=True)
    ]
    suggestions = learn_suggestions(case, seed=seed)
    with case.change("assess") as change:
        change.connection.execute(delete(scores))
        change.connection.execute(insert(scores), rows)
        change.add(assessments, [{"classifier": name, "basis": scored.basis}])
        change.detail = {"classifier": name, "assessed": len(found)}
        scored.explainer.save(case.derived / _EXPLAINER)
    flagged = sum(flags[positions[version]] for version in found.values())
    return Assessed(len(found), flagged, name, scored.basis, suggestions)


def explain(case: Case, ref: str) -> Reasons:
    """The terms, passages and triples behind a record's score, and its likeliest exemption."""
    with case.reading() as connection:
        found = entries_named(connection, [ref])
    return reasons_for(case, found)[0]


def reasons_for(
    case: Case, found: Sequence[Entry], analysed: Sequence[Analysis] | None = None
) -> list[Reasons]:
    """The reasons for each entry's score. One that the last `assess` did not score has none."""
    query = select(scores.c.version, scores.c.detail)
    with case.reading() as connection:
        rows = among(connection, query, scores.c.version, (entry.version for entry in found))
        codes = {row.version: row.detail.get("code") for row in rows}
    path = case.derived / _EXPLAINER
    explainer = _explainer(path, path.stat().st_mtime_ns) if codes and path.is_file() else None
    if explainer is None:
        return [Reasons(code=codes.get(entry.version)) for entry in found]
    if analysed is None and explainer.triples:
        analysed = analyses(case, found, keep=False)
    return [
        replace(explainer.explain(document), code=codes[entry.version])
        if entry.version in codes
        else Reasons()
        for entry, document in zip(found, _documents(found, analysed), strict=True)
    ]


def _read(
    case: Case, numbers: Mapping[str, int], versions: Sequence[str], analysed: bool
) -> list["Document"]:
    with case.reading() as connection:
        found = entries_numbered(connection, [numbers[version] for version in versions])
    return _documents(found, analyses(case, found) if analysed else None)


def _documents(found: Sequence[Entry], analysed: Sequence[Analysis] | None) -> list["Document"]:
    from sunlit.sensitivity.views import Document

    if analysed is None:
        return [Document(entry.record) for entry in found]
    return [
        Document.of(entry.record, each.statements, each.suggestions)
        for entry, each in zip(found, analysed, strict=True)
    ]


@lru_cache(maxsize=2)
def _explainer(path: Path, written: int) -> "Explainer | None":
    """The explainer in a file.

    With `written` in the key, a running server sees each new `assess`.
    """
    from sunlit.sensitivity.explainer import Explainer

    try:
        return Explainer.load(path)
    except BadInput:
        # A record must still be shown. The next `assess` writes the file afresh.
        return None
