"""How long the backlog will take, and what a number of hours will open."""

from typing import TYPE_CHECKING

from sunlit.workspace.planning.review_times import throughput
from sunlit.workspace.store.case import Case

if TYPE_CHECKING:
    from sunlit.effort.projection import Projection


def forecast(
    case: Case, hours: float | None = None, order: str = "openness", *, seed: int = 0
) -> "Projection":
    """What `hours` of review yield in each order, and what the whole backlog needs.

    Without `hours`, the budget is about a quarter of the backlog.
    """
    from sunlit.effort.projection import Projection
    from sunlit.workspace.planning.backlog import estimate_backlog

    found = estimate_backlog(case)
    return Projection.of(
        found.backlog,
        found.uncertainty,
        hours=hours,
        order=order,
        seed=seed,
        so_far=throughput(case),
        basis=found.basis,
        time_basis=found.time_basis,
    )
