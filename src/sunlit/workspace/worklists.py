"""The queue in a form that is cheap to keep, and whether the model behind it is out of date."""

from dataclasses import dataclass, replace

from sqlalchemy import Table, func, select

from sunlit.workspace import relating
from sunlit.workspace.case import Case
from sunlit.workspace.lookup import READABLE, UNDER_REVIEW, catalogue
from sunlit.workspace.queueing import Queue, queue
from sunlit.workspace.staleness import newest_event
from sunlit.workspace.tables import assessments, decisions, labels, receipts, records

_FEWEST_NEW, _SHARE_NEW = 5, 0.02


@dataclass(frozen=True, slots=True)
class Plan:
    event: int
    """The newest event that it takes into account."""
    seconds: dict[int, float]
    """How long each record should take, by number, in the order of the queue."""
    numbers: list[int]
    summary: Queue
    """Without its records."""


def plan(case: Case, order: str, hours: float | None) -> Plan:
    event, ordered = newest_event(case), queue(case, hours, order)
    with case.reading() as connection:
        numbers = {row.ref: row.id for row in connection.execute(select(*records.c["ref", "id"]))}
    seconds = {numbers[each.ref]: each.seconds for each in ordered.records}
    return Plan(event, seconds, list(seconds), replace(ordered, records=()))


def newest_receipt(case: Case) -> int:
    with case.reading() as connection:
        return connection.scalar(select(func.max(receipts.c.id))) or 0


def index_relatives(case: Case) -> int:
    """Find threads and near-duplicates among all records, up to the receipt that this gives."""
    receipt = newest_receipt(case)
    relating.catch_up(case)
    return receipt


def training_due(case: Case) -> str | None:
    """The classifier last used, if there is enough news to train it again."""
    newest = select(assessments.c.event, assessments.c.classifier).order_by(assessments.c.id.desc())
    with case.reading() as connection:
        since, classifier = connection.execute(newest.limit(1)).first() or (0, "default")

        def added(table: Table) -> int:
            return connection.scalar(select(func.count()).where(table.c.event > since)) or 0

        known = connection.scalar(select(func.max(decisions.c.id))) or 0
        enough = max(_FEWEST_NEW, _SHARE_NEW * known)
        due = added(receipts) or added(labels) or added(decisions) >= enough
        readable = catalogue(records.c.id).where(UNDER_REVIEW, READABLE).limit(1)
        return str(classifier) if due and connection.scalar(readable) else None
