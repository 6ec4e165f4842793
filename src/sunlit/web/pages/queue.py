"""The queue, and any other list of records."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from sunlit.effort.orders import ORDERS
from sunlit.errors import BadInput
from sunlit.web.arguments import ListArguments, Number
from sunlit.web.pages.highlights import found, runs
from sunlit.web.pages.rendering import page, paginate
from sunlit.web.visits import Visit
from sunlit.workspace import STATUSES

router = APIRouter()

_ROWS = 50


class Paged(ListArguments):
    page: Number = 1


@router.get("/queue")
def queue(visit: Visit, listing: Annotated[Paged, Query()]) -> Response:
    workspace, fault = visit.workspace, None
    seen = workspace.newest_event()
    try:
        numbers, plan = visit.bench.jobs.worklists.select(listing.filter)
    except BadInput as error:
        # Shown beside the filters, so that what was typed can be corrected.
        numbers, plan, fault = [], None, error
    shown = paginate(numbers, listing.page, _ROWS)
    response = page(
        visit,
        "queue.html",
        listing=listing,
        paginated=shown,
        rows=[] if fault else workspace.summaries(shown.items, listing.q),
        marked=lambda text: runs(text, 0, len(text), found(workspace, listing.q, text)),
        plan=plan,
        fault=fault,
        seen=seen,
        statuses=STATUSES,
        orders=ORDERS,
        scheme=workspace.scheme,
    )
    response.status_code = fault.http_status if fault else 200
    return response
