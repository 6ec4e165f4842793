"""How long the backlog will take, and what a number of hours will open."""

from typing import TYPE_CHECKING

from sunlit.workspace.case import Case
from sunlit.workspace.timing import throughput

if TYPE_CHECKING:
    from sunlit.effort.outlook import Outlook


def forecast(
    case: Case, hours: float | None = None, order: str = "openness", *, seed: int = 0
) -> "Outlook":
    """What `hours` of review yield in each order, and what the whole backlog needs.

    Without `hours`, the budget is about a quarter of the backlog.
    """
    from sunlit.effort.outlook import Outlook
    from sunlit.workspace.surveying import survey

    found = survey(case)
    return Outlook.of(
        found.backlog,
        found.uncertainty,
        hours=hours,
        order=order,
        seed=seed,
        so_far=throughput(case),
        basis=found.basis,
        time_basis=found.time_basis,
    )
