"""One record, and the way to the next."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import RedirectResponse

from sunlit.sensitivity.reasons import Reasons
from sunlit.web.arguments import Number, Onward
from sunlit.web.pages import annotations
from sunlit.web.pages.highlights import Highlight, found, runs
from sunlit.web.pages.rendering import address, page
from sunlit.web.visits import Visit

router = APIRouter()

_SKIPS_KEPT = 300
"""They travel in the address, which has a limit."""


class Placed(Onward):
    start: Number = 0
    end: Number = 0
    """With `start`, a passage to point out."""


@router.get("/review")
def onward(visit: Visit, asked: Annotated[Onward, Query()]) -> Response:
    lease = visit.bench.jobs.worklists.next(visit.workspace, asked.filter, asked.after, asked.skip)
    if lease.number is None:
        return page(visit, "finished.html", listing=asked)
    to = address(f"/records/{lease.number}", asked.chosen, skip=asked.skip[-_SKIPS_KEPT:])
    return RedirectResponse(to, 303)


@router.get("/records/{number}")
def review(visit: Visit, number: Number, asked: Annotated[Placed, Query()]) -> Response:
    workspace = visit.workspace
    seen = workspace.newest_event()
    [line] = workspace.summaries([number])
    [record] = workspace.show(line.ref).records
    made = annotations.redactions(record)
    offers = [] if record.public else annotations.offers(workspace, record)
    reasons = Reasons() if record.sensitivity is None else workspace.explain(line.ref)
    marks = [
        *annotations.marks(made, offers),
        *(Highlight(*span, "reason", f"p{n}") for n, span in enumerate(reasons.passages)),
        *found(workspace, asked.q, record.text),
        Highlight(asked.start, asked.end, "found"),
    ]
    return page(
        visit,
        "review.html",
        record=record,
        line=line,
        seen=seen,
        listing=asked,
        scheme=workspace.scheme,
        parts=[
            (part, list(runs(record.text, part.start, part.end, marks))) for part in record.parts
        ],
        areas=annotations.areas(workspace, record, made, marks),
        reasons=reasons,
        made=made,
        offers=offers,
        copies=annotations.undecided_copies(workspace, record),
        relatives=annotations.relatives(workspace, record) if visit.bench.jobs.indexed else None,
    )


@router.get("/parts/records/{number}/relatives")
def relatives(visit: Visit, number: Number, asked: Annotated[Onward, Query()]) -> Response:
    """A record's relatives, for a page that was drawn before new records had been indexed."""
    [line] = visit.workspace.summaries([number])
    visit.bench.jobs.index()
    kinds = annotations.relatives(visit.workspace, visit.workspace.show(line.ref).records[0])
    return page(visit, "parts/relatives.html", relatives=kinds, listing=asked)


@router.get("/parts/records/{number}/preview")
def preview(visit: Visit, number: Number) -> Response:
    [line] = visit.workspace.summaries([number])
    seen = visit.workspace.newest_event()
    return page(
        visit, "parts/preview.html", line=line, seen=seen, preview=visit.workspace.preview(line.ref)
    )
