"""How far the review has come, in counts."""

from collections import Counter
from dataclasses import dataclass

from sqlalchemy import Table, func, select

from sunlit.records import Outcome
from sunlit.workspace.intake.receipts import Refused
from sunlit.workspace.store.case import Case
from sunlit.workspace.store.catalogue import (
    FLAGGED,
    IN_FORCE,
    READABLE,
    UNDECIDED,
    UNDER_REVIEW,
    catalogue,
)
from sunlit.workspace.store.tables import (
    decisions,
    deletions,
    labels,
    publications,
    readings,
    records,
    releases,
    scores,
)


@dataclass(frozen=True, slots=True)
class Status:
    records: int
    decided: int
    outcomes: dict[str, int]
    duplicate: int
    unreadable: tuple[Refused, ...]
    public: int
    labelled: int
    assessed: int
    flagged: int
    """Among the undecided."""
    redactions: int
    releases: int
    published: int
    scheme: str


def status(case: Case) -> Status:
    """Counts of the records under review, and of what has been done with them."""
    tally = catalogue(decisions.c.outcome, func.count(), func.count(scores.c.version))
    unreadable = catalogue(records.c.ref, readings.c.unreadable).where(UNDER_REVIEW, ~READABLE)
    copies = catalogue(func.count() - func.count(records.c.version.distinct()))
    with case.reading() as connection:
        rows = connection.execute(tally.where(UNDER_REVIEW).group_by(decisions.c.outcome)).all()
        outcomes = Counter({outcome: number for outcome, number, _ in rows})

        def total(table: Table) -> int:
            return connection.scalar(select(func.count()).select_from(table)) or 0

        return Status(
            records=outcomes.total(),
            decided=outcomes.total() - outcomes[None],
            outcomes={outcome.value: outcomes[outcome] for outcome in Outcome},
            duplicate=connection.scalar(copies.where(UNDER_REVIEW, READABLE)) or 0,
            unreadable=tuple(
                Refused(*row) for row in connection.execute(unreadable.order_by(records.c.id))
            ),
            public=total(records) - outcomes.total(),
            labelled=connection.scalar(select(func.count(labels.c.record.distinct()))) or 0,
            assessed=sum(scored for _, _, scored in rows),
            flagged=connection.scalar(
                catalogue(func.count()).where(UNDER_REVIEW, UNDECIDED, FLAGGED)
            )
            or 0,
            redactions=connection.scalar(select(func.count(deletions.c.id)).where(IN_FORCE)) or 0,
            releases=total(releases),
            published=total(publications),
            scheme=case.scheme.name,
        )
