"""Training on what is known, and scoring every record."""

from dataclasses import dataclass

from sqlalchemy import delete, insert

from sunlit.errors import BadInput
from sunlit.workspace.case import Case
from sunlit.workspace.labelling import judgements
from sunlit.workspace.lookup import READABLE, UNDER_REVIEW, entries
from sunlit.workspace.tables import assessments, scores


@dataclass(frozen=True, slots=True)
class Assessed:
    assessed: int
    flagged: int
    classifier: str
    basis: str


def assess(case: Case, classifier: str = "default", *, seed: int = 0) -> Assessed:
    """Learn from labels and decisions, and give each record a probability of being sensitive."""
    from sunlit.sensitivity.assess import score

    with case.reading() as connection:
        found = list(entries(connection, UNDER_REVIEW, READABLE))
        known = judgements(connection)
    if not found:
        raise BadInput("There are no readable records to assess. Ingest some first.")
    # Duplicates count once, or a copy of a training record would flatter the calibration.
    distinct = {entry.version: entry.record for entry in found}
    positions = {version: position for position, version in enumerate(distinct)}
    judged: dict[int, bool] = {}
    for entry in found:
        if entry.number in known:
            position = positions[entry.version]
            judged[position] = judged.get(position, False) or known[entry.number].sensitive
    case.progress("Training", 0, None)
    scored = score(list(distinct.values()), judged, classifier, seed)
    # Where a person has judged a record, their word flags it or not.
    flags = [judged.get(position, bool(flag)) for position, flag in enumerate(scored.flagged)]
    rows = [
        {"version": version, "sensitivity": float(chance), "flagged": flag, "detail": {}}
        for version, chance, flag in zip(distinct, scored.sensitivity, flags, strict=True)
    ]
    with case.change("assess") as change:
        change.connection.execute(delete(scores))
        change.connection.execute(insert(scores), rows)
        change.add(assessments, [{"classifier": classifier, "basis": scored.basis}])
        change.detail = {"classifier": classifier, "assessed": len(found)}
    flagged = sum(flags[positions[entry.version]] for entry in found)
    return Assessed(len(found), flagged, classifier, scored.basis)
