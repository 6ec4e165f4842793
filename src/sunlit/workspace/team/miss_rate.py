"""How often a record that one person simply opened holds something that a second would withhold."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist
from typing import Literal, NamedTuple

from sqlalchemy import Connection, select

from sunlit.records import Outcome
from sunlit.workspace.store.case import Case
from sunlit.workspace.store.catalogue import IN_FORCE, among
from sunlit.workspace.store.tables import (
    decisions,
    deletions,
    events,
    records,
    redactions,
    second_reviews,
)
from sunlit.workspace.team.accounts import key
from sunlit.workspace.team.second_review import ReviewStatus, is_required, review_statuses, sample

CONFIDENCE = 0.95


@dataclass(frozen=True, slots=True)
class MissRate:
    checked: int
    missed: int
    rate: float
    low: float
    high: float
    """With `low`, Wilson's 95% interval."""


@dataclass(frozen=True, slots=True)
class SecondReview:
    required: bool
    awaiting: tuple[ReviewStatus, ...]
    approved: int
    sent_back: int
    miss_rate: MissRate | None
    """None until a record of the sample has been reviewed."""


class _Step(NamedTuple):
    event: int
    actor: str
    kind: Literal["open", "approve", "object", "redact", "rule", "undo"]


def second_review(case: Case) -> SecondReview:
    """What awaits approval, and what the random sample says about missed sensitivities."""
    with case.reading() as connection:
        required, found = is_required(connection), review_statuses(connection)
        verdicts = [each for each in map(_missed, _histories(connection)) if each is not None]
    return SecondReview(
        required,
        tuple(each for each in found if each.state == "awaiting"),
        sum(each.state == "approved" for each in found),
        sum(each.state == "sent back" for each in found),
        estimate(sum(verdicts), len(verdicts)) if required and verdicts else None,
    )


def estimate(missed: int, checked: int) -> MissRate:
    """The miss rate with Wilson's interval, which stays honest when few or none were missed."""
    z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
    centre = (missed + z**2 / 2) / (checked + z**2)
    reach = z * sqrt(missed * (checked - missed) / checked + z**2 / 4) / (checked + z**2)
    rate = missed / checked
    low, high = max(0.0, centre - reach), min(1.0, centre + reach)
    return MissRate(checked, missed, rate, min(low, rate), max(high, rate))


def _missed(steps: Iterable[_Step]) -> bool | None:
    """The first verdict of a second person on a plain opening, if there has been one.

    Someone who redacts or closes the record, rather than sending it back, has also found a miss.
    """
    opener, redacted = None, False
    for _, actor, kind in sorted(steps):
        if opener not in (None, key(actor)) and kind in {"approve", "object", "redact"}:
            return kind != "approve"
        redacted |= kind in {"redact", "rule"}
        opener = key(actor) if kind == "open" and not redacted else None
    return None


def _histories(connection: Connection) -> Iterator[list[_Step]]:
    """What has been done to each record of the sample that was ever opened."""
    is_sampled = sample(connection)
    opened = select(decisions.c.record, decisions.c.version).filter_by(outcome=Outcome.OPEN.value)
    sampled = [row.record for row in connection.execute(opened) if is_sampled(row.version)]
    steps: defaultdict[int, list[_Step]] = defaultdict(list)
    who = events.c["id", "actor"]

    query = select(decisions.c.record, *who, decisions.c.outcome).join(events)
    for record, event, actor, outcome in among(connection, query, decisions.c.record, sampled):
        steps[record].append(
            _Step(event, actor, "open" if outcome == "open" else "object" if outcome else "undo")
        )
    query = select(second_reviews.c.record, *who, second_reviews.c.approved).join(
        events, events.c.id == second_reviews.c.event
    )
    for record, event, actor, agreed in among(connection, query, second_reviews.c.record, sampled):
        steps[record].append(_Step(event, actor, "approve" if agreed else "object"))
    # A standing rule reaches records that its author never saw, so it is nobody's verdict.
    query = (
        select(records.c.id, *who, redactions.c.everywhere)
        .join_from(records, deletions, deletions.c.version == records.c.version)
        .join(redactions, redactions.c.id == deletions.c.redaction)
        .join(events, events.c.id == deletions.c.event)
        .where(IN_FORCE)
    )
    for record, event, actor, is_rule in among(connection, query, records.c.id, sampled):
        steps[record].append(_Step(event, actor, "rule" if is_rule else "redact"))
    return iter(steps.values())
