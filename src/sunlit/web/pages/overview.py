"""How far the work has come."""

from collections import Counter

from fastapi import APIRouter, Response

from sunlit.web.pages.rendering import page
from sunlit.web.visits import Visit
from sunlit.workspace import Workspace

router = APIRouter()


@router.get("/")
def overview(visit: Visit) -> Response:
    workspace = visit.workspace
    return page(
        visit,
        "overview.html",
        status=workspace.status(),
        pace=workspace.throughput(),
        second=workspace.second_review(),
    )


@router.get("/parts/forecast")
def forecast(visit: Visit) -> Response:
    jobs = visit.bench.jobs
    return page(
        visit, "parts/forecast.html", queue=jobs.worklists.queue().summary, training=jobs.training
    )


@router.get("/parts/blockers")
def blockers(visit: Visit) -> Response:
    kinds = Counter(each.kind for each in visit.ask(Workspace.conflicts).blocked)
    return page(visit, "parts/blockers.html", kinds=kinds.most_common())
