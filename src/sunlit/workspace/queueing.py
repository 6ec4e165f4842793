"""What to review next."""

from dataclasses import dataclass
from itertools import accumulate

from sqlalchemy import select

from sunlit.effort.orders import openness, review_seconds
from sunlit.errors import BadInput
from sunlit.sensitivity.cues import BASE_RATE
from sunlit.workspace.case import Case
from sunlit.workspace.lookup import FLAGGED, UNDECIDED, UNDER_REVIEW, catalogue
from sunlit.workspace.tables import assessments, readings, records, scores


@dataclass(frozen=True, slots=True)
class Queued:
    ref: str
    sensitivity: float
    flagged: bool
    seconds: float
    title: str


@dataclass(frozen=True, slots=True)
class Queue:
    records: tuple[Queued, ...]
    basis: str


def queue(case: Case, hours: float | None = None) -> Queue:
    """Undecided records by chance of opening per second of review; or those that fit `hours`."""
    if hours is not None and not hours > 0:
        raise BadInput("The hours must be more than 0.")
    query = catalogue(
        records.c.ref, scores.c.sensitivity, FLAGGED, *readings.c["words", "title", "unreadable"]
    )
    with case.reading() as connection:
        rows = connection.execute(query.where(UNDER_REVIEW, UNDECIDED).order_by(records.c.id)).all()
        basis = connection.scalar(select(assessments.c.basis).order_by(assessments.c.id.desc()))
    worth = {}
    for ref, score, flagged, words, title, unreadable in rows:
        chance = BASE_RATE if score is None else score
        item = Queued(ref, chance, bool(flagged), review_seconds(words, chance), title)
        worth[item] = 0 if unreadable else openness(chance, item.seconds)
    ordered = sorted(worth, key=worth.__getitem__, reverse=True)
    if hours is not None:
        spent = accumulate(item.seconds for item in ordered)
        ordered = ordered[: sum(seconds <= hours * 3600 for seconds in spent)]
    return Queue(tuple(ordered), basis or "Length alone: nothing has been assessed yet.")
