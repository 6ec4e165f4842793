"""The state of the work, and lists of records."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated

from fastapi import Query, Response
from pydantic import Field

from sunlit.effort.projection import Projection
from sunlit.records import Scheme
from sunlit.web.api.routing import attachment, section
from sunlit.web.arguments import Arguments, ListArguments, Number, Onward
from sunlit.web.visits import Visit
from sunlit.workspace import (
    USUAL_ORDER,
    Assessed,
    Hits,
    Lease,
    Queue,
    RecordSummary,
    Scheduled,
    Status,
    Task,
    Workspace,
)

router = section("Planning")


class Slice(ListArguments):
    offset: Number = 0
    limit: Annotated[int, Field(ge=1, le=1000)] = 100


class Budget(Arguments):
    hours: Annotated[float, Field(allow_inf_nan=False)] | None = None
    order: str = USUAL_ORDER


class AssessArguments(Arguments):
    classifier: str = "default"


class Deadline(Arguments):
    refs: list[str]
    due: date | None = None
    """None clears it."""


@dataclass(frozen=True, slots=True)
class RecordList:
    seen: int
    total: int
    records: list[RecordSummary]


@dataclass(frozen=True, slots=True)
class Activity:
    tasks: list[Task]
    """Your own long operations."""
    training: bool


@router.get("/status")
def status(visit: Visit) -> Status:
    return visit.workspace.status()


@router.get("/codes")
def codes(visit: Visit) -> Scheme:
    return visit.workspace.codes()


@router.get("/records")
def list_records(visit: Visit, asked: Annotated[Slice, Query()]) -> RecordList:
    """Part of a filtered list."""
    seen = visit.workspace.newest_event()
    numbers, _ = visit.bench.jobs.worklists.select(asked.filter)
    wanted = numbers[asked.offset : asked.offset + asked.limit]
    return RecordList(seen, len(numbers), visit.workspace.summaries(wanted, asked.q))


@router.get("/search")
def search(visit: Visit, q: str, limit: Number = 100) -> Hits:
    return visit.workspace.search(q, limit=limit)


@router.get("/queue")
def queue(visit: Visit, asked: Annotated[Budget, Query()]) -> Queue:
    return visit.run(Workspace.queue, asked.hours, asked.order)


@router.get("/forecast")
def forecast(visit: Visit, asked: Annotated[Budget, Query()]) -> Projection:
    return visit.run(Workspace.forecast, asked.hours, asked.order)


@router.get("/forecast/report")
def forecast_report(visit: Visit, asked: Annotated[Budget, Query()]) -> Response:
    """The forecast as a page to hand on."""
    return attachment(visit.run(_forecast_page, asked.hours, asked.order), "forecast.html")


@router.post("/next")
def next_record(visit: Visit, asked: Onward) -> Lease:
    """Lease the next record of a list, by default the queue, that nobody else has."""
    return visit.bench.jobs.worklists.next(visit.workspace, asked.filter, asked.after, asked.skip)


@router.post("/assess")
def assess(visit: Visit, asked: AssessArguments) -> Assessed:
    """Train now. The workbench also does so by itself, as decisions arrive."""
    result = visit.run(Workspace.assess, asked.classifier)
    visit.bench.jobs.worklists.refresh()
    return result


@router.post("/deadline")
def deadline(visit: Visit, asked: Deadline) -> Scheduled:
    result = visit.workspace.deadline(asked.due, asked.refs)
    visit.bench.jobs.worklists.refresh()
    return result


@router.get("/activity")
def activity(visit: Visit) -> Activity:
    jobs = visit.bench.jobs
    return Activity(jobs.background.tasks(visit.workspace.actor), jobs.training)


def _forecast_page(workspace: Workspace, hours: float | None, order: str) -> bytes:
    return workspace.forecast(hours, order).report().html().encode()
