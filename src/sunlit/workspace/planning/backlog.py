"""The backlog: the undecided records as arrays that can be ordered and forecast."""

from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, extract, select

from sunlit.effort.backlog import COPY_SECONDS, Backlog
from sunlit.effort.forecast import Uncertainty, odds_doubt
from sunlit.effort.pace import Pace, Traits, stated_rates
from sunlit.effort.timings import Timings
from sunlit.sensitivity.cues import BASE_RATE
from sunlit.wording import count
from sunlit.workspace.index.readability import readability
from sunlit.workspace.planning.deadlines import due_dates
from sunlit.workspace.planning.review_times import timings
from sunlit.workspace.store.case import Case
from sunlit.workspace.store.catalogue import READABLE, UNDECIDED, UNDER_REVIEW, catalogue
from sunlit.workspace.store.judgements import judgements
from sunlit.workspace.store.tables import assessments, decisions, events, readings, records, scores

# Reviewers disagree now and then, so a judgement leaves the score a little say.
_TRUST = 0.95
# How many judgements the base rate is worth, where a record has no score.
_BASE_RATE_WORTH = 8

_COLUMNS = [
    (records.c.id, "number", np.int64),
    (records.c.family, "family", np.int64),
    (readings.c.id, "reading", np.int64),
    (readings.c.words, "words", np.float64),
    (extract("epoch", readings.c.date), "date", np.float64),
    (scores.c.sensitivity, "score", np.float64),
    (READABLE, "readable", np.bool_),
    (UNDECIDED, "undecided", np.bool_),
]


@dataclass(frozen=True, slots=True)
class BacklogEstimate:
    """The undecided records with their chances and times, and what those rest on."""

    backlog: Backlog
    uncertainty: Uncertainty
    judged: NDArray[np.float64]
    """A person's word on each record or its duplicate: 1 for sensitive, 0 for not, or NaN."""
    settled: NDArray[np.bool_]
    """Whether a duplicate has been decided already."""
    basis: str
    time_basis: str


def estimate_backlog(case: Case) -> BacklogEstimate:
    with case.reading() as connection:
        every = _catalogued(connection)
        judged = _judged(connection, every)
        timed = timings(connection)
        due = due_dates(connection)
        in_hand = _family_in_hand(connection, case.actor)
        assessed = connection.scalar(select(assessments.c.basis).order_by(assessments.c.id.desc()))
    known, waiting = ~np.isnan(judged), every["undecided"]
    unscored = np.isnan(every["score"])
    share = (judged[known].sum() + _BASE_RATE_WORTH * BASE_RATE) / (known.sum() + _BASE_RATE_WORTH)
    score = np.where(unscored, share, every["score"])
    pace = _learn(case, timed, every, score)

    left, decided = every[waiting], every[~waiting]
    sensitivity = np.where(known, _TRUST * judged + (1 - _TRUST) * score, score)[waiting]
    style = readability(case, left["reading"].tolist()).style() if pace.reads_style else None
    seconds = pace.seconds(Traits(left["words"], sensitivity, style))
    settled = np.isin(left["reading"], decided["reading"])
    days = np.full(every["number"].max(initial=0) + 1, np.inf)
    days[list(due)] = [day.toordinal() for day in due.values()]
    backlog = Backlog(
        number=left["number"],
        family=left["family"],
        version=left["reading"],
        words=left["words"],
        date=left["date"],
        sensitivity=sensitivity,
        seconds=np.where(settled, np.minimum(seconds, COPY_SECONDS), seconds),
        readable=left["readable"],
        due=days[left["number"]],
        begun=left["family"] == in_hand,
        finished=len(np.unique(decided["reading"][decided["number"] == decided["family"]])),
    )
    return BacklogEstimate(
        backlog,
        Uncertainty(pace.variation, pace.doubt, odds_doubt(score[known], judged[known] > 0)),
        judged[waiting],
        settled,
        _basis(assessed, share, (unscored & every["readable"])[waiting], known[waiting]),
        _time_basis(timed),
    )


def _catalogued(connection: Connection) -> NDArray[np.void]:
    """Every record under review, in the order received. No text is read."""
    query = catalogue(*(column for column, _, _ in _COLUMNS)).where(UNDER_REVIEW)
    rows = chain.from_iterable(connection.execute(query.order_by(records.c.id)).partitions(1000))
    return np.fromiter(map(tuple, rows), [(name, kind) for _, name, kind in _COLUMNS])


def _judged(connection: Connection, every: NDArray[np.void]) -> NDArray[np.float64]:
    """Each record's judgement, or NaN. Duplicates share one, and among several, yes wins."""
    found = judgements(connection)
    rows = every[np.isin(every["number"], list(found))]
    verdicts = np.full(every["reading"].max(initial=0) + 1, np.nan)
    np.fmax.at(verdicts, rows["reading"], [found[n].sensitive for n in rows["number"].tolist()])
    return np.take(verdicts, every["reading"])


def _family_in_hand(connection: Connection, actor: str) -> int | None:
    """The family of this person's latest decision."""
    query = (
        select(records.c.family)
        .join_from(decisions, records)
        .join(events, events.c.id == decisions.c.event)
    )
    theirs = query.where(events.c.actor == actor, decisions.c.outcome.is_not(None))
    family: int | None = connection.scalar(theirs.order_by(decisions.c.id.desc()).limit(1))
    return family


def _learn(case: Case, timed: Timings, every: NDArray[np.void], score: NDArray[np.float64]) -> Pace:
    numbers, record = np.unique(timed.record, return_inverse=True)
    rows = np.searchsorted(every["number"], numbers)
    style = readability(case, every["reading"][rows].tolist()).style()
    traits = Traits(every["words"][rows], score[rows], style)
    return Pace.learn(replace(timed, record=record), traits)


def _basis(
    assessed: str | None, share: float, unscored: NDArray[np.bool_], judged: NDArray[np.bool_]
) -> str:
    basis, guessed = assessed or "Nothing has been assessed yet.", int((unscored & ~judged).sum())
    if guessed:
        basis += f" A chance of {share:.0%} is assumed for {count(guessed, 'unscored record')}."
    if judged.any():
        basis += f" People's judgements stand for {count(int(judged.sum()), 'record')}."
    return basis


def _time_basis(timed: Timings) -> str:
    if not timed:
        return f"Stated rates, since no review has been timed yet: {stated_rates()}."
    reviewers = count(int(np.count_nonzero(timed.by_reviewer())), "reviewer")
    return f"Stated rates, corrected by {count(len(timed), 'timed review')} from {reviewers}."
