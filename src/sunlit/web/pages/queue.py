"""The queue, and any other list of records."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from sunlit.effort.orders import ORDERS
from sunlit.errors import BadInput
from sunlit.web.asking import Listing, Number
from sunlit.web.pages.drawing import leaf, page
from sunlit.web.pages.marking import found, runs
from sunlit.web.visits import Visit
from sunlit.workspace import browsing
from sunlit.workspace.staleness import newest_event

router = APIRouter()

_ROWS = 50


class Paged(Listing):
    page: Number = 1


@router.get("/queue")
def queue(visit: Visit, listing: Annotated[Paged, Query()]) -> Response:
    workspace, fault = visit.workspace, None
    seen = newest_event(workspace)
    try:
        numbers, plan = visit.bench.planner.select(listing)
    except BadInput as error:
        # Shown beside the filters, so that what was typed can be corrected.
        numbers, plan, fault = [], None, error
    shown = leaf(numbers, listing.page, _ROWS)
    response = page(
        visit,
        "queue.html",
        listing=listing,
        leaf=shown,
        rows=[] if fault else browsing.describe(workspace, shown.items, listing.q),
        marked=lambda text: runs(text, 0, len(text), found(listing.q, text)),
        plan=plan,
        fault=fault,
        seen=seen,
        statuses=browsing.STATUSES,
        orders=ORDERS,
        scheme=workspace.scheme,
    )
    response.status_code = fault.http_status if fault else 200
    return response
