"""Reading, redacting and deciding records."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Response
from pydantic import Field

from sunlit.errors import BadInput
from sunlit.records import Box, Outcome, Place
from sunlit.sensitivity.reasons import Reasons
from sunlit.web.api.routing import Done, section
from sunlit.web.arguments import Arguments, CodeField, Edit, ListArguments, Number
from sunlit.web.visits import Visit, Visitor
from sunlit.workspace import (
    Decided,
    Dismissed,
    Lease,
    Matches,
    Preview,
    Redacted,
    Related,
    Reopened,
    Reviewed,
    ShownRecord,
    WatchList,
    Workspace,
)

router = section("Reviewing")

Spans = Annotated[
    list[tuple[Number, Number]],
    Field(min_length=1, description="Starts and ends in the record's text, in code points."),
]


class Viewing(Arguments):
    ref: str
    seconds: float
    """Active time since the last such request."""


class Named(Arguments):
    ref: str


class MatchArguments(Arguments):
    text: str
    ref: str | None = None
    """None looks in every record."""


class Grounded(Edit):
    ref: str
    code: CodeField
    reason: str = ""


class TextRedaction(Grounded):
    text: str
    everywhere: bool = False


class SpanRedaction(Grounded):
    spans: Spans


class BoxRedaction(Grounded):
    box: Box
    """Page (from 0), then left, top, right and bottom as fractions of it as displayed."""


class PageRedaction(Grounded):
    pages: list[Number]


class Lifting(Edit):
    redaction: Number
    ref: str
    everywhere: bool = False


class Inclusion(Edit):
    ref: str
    label: str
    included: bool = True


class Dismissal(Edit):
    ref: str
    spans: Spans
    dismissed: bool = True


class Selection(Edit):
    refs: list[str] = Field(default_factory=list)
    listing: ListArguments | None = None
    """All the records of a list, in place of `refs`."""


class DecideArguments(Selection):
    outcome: Outcome
    code: CodeField = ""
    reason: str = ""
    description: str = ""
    """For the public schedule."""
    years: Number | None = None
    unread: bool = False
    """Pass over records that are decided, or that should not be opened unread. So does a list."""


class Objection(Selection):
    note: str = ""


class Watching(Arguments):
    terms: list[str]
    ignore: bool = False
    """Never suggest them."""
    remove: bool = False


@dataclass(frozen=True, slots=True)
class Seen:
    seen: int
    """Send this with an edit, to have it refused if the record has changed meanwhile."""
    record: ShownRecord


@router.get("/show")
def show(visit: Visit, ref: str) -> Seen:
    return Seen(visit.workspace.newest_event(), visit.workspace.show(ref).records[0])


@router.get("/explain")
def explain(visit: Visit, ref: str) -> Reasons:
    """What raises a record's score."""
    return visit.workspace.explain(ref)


@router.get("/related")
def related(visit: Visit, ref: str) -> Related:
    return visit.workspace.related(ref)


@router.get("/preview")
def preview(visit: Visit, ref: str) -> Preview:
    """What the public would get if the record were opened now."""
    return visit.workspace.preview(ref)


@router.get("/records/{number}/pages/{page}")
def page_image(visit: Visit, number: Number, page: Number, public: bool = False) -> Response:
    """A PNG of a page (from 0) as received or, with `public`, as it would go out."""
    [record] = visit.workspace.summaries([number])
    render = visit.workspace.preview_image if public else visit.workspace.page_image
    return Response(render(record.ref, page, width=1500), media_type="image/png")


@router.post("/lease")
def lease(visit: Visit, asked: Named) -> Lease:
    """Take or renew a record's lease, and say who holds it."""
    return visit.workspace.lease(asked.ref)


@router.post("/view")
def log_view(visit: Visit, asked: Viewing) -> Done:
    """Record time spent on a record, from which the queue learns how long others will take."""
    visit.workspace.log_view(asked.ref, asked.seconds)
    return Done()


@router.post("/matches")
def matches(visit: Visit, asked: MatchArguments) -> Matches:
    """What redacting some text would withhold. It changes nothing."""
    if asked.ref:
        return visit.workspace.matches(asked.text, asked.ref)
    return visit.run(Workspace.matches, asked.text)


@router.post("/redact")
def redact(visit: Visit, asked: TextRedaction) -> Redacted:
    return visit.run(_redact, asked) if asked.everywhere else _redact(visit.workspace, asked)


@router.post("/redact/spans")
def redact_spans(visit: Visit, asked: SpanRedaction) -> Redacted:
    places = [Place(asked.ref, *span) for span in asked.spans]
    return asked.guarded(visit.workspace, [asked.ref]).redact_places(
        places, asked.code, reason=asked.reason
    )


@router.post("/redact/box")
def redact_box(visit: Visit, asked: BoxRedaction) -> Redacted:
    workspace = asked.guarded(visit.workspace, [asked.ref])
    return workspace.redact_box(asked.ref, asked.box, asked.code, reason=asked.reason)


@router.post("/redact/pages")
def redact_pages(visit: Visit, asked: PageRedaction) -> Redacted:
    workspace = asked.guarded(visit.workspace, [asked.ref])
    return workspace.redact_pages(asked.ref, asked.pages, asked.code, reason=asked.reason)


@router.post("/unredact")
def unredact(visit: Visit, asked: Lifting) -> Reopened:
    where = None if asked.everywhere else asked.ref
    return asked.guarded(visit.workspace, [asked.ref]).unredact(asked.redaction, where)


@router.post("/include")
def include(visit: Visit, asked: Inclusion) -> Reopened:
    """Let a hidden part go out with its record, or take that back."""
    workspace = asked.guarded(visit.workspace, [asked.ref])
    return workspace.include(asked.ref, asked.label, included=asked.included)


@router.post("/dismiss")
def dismiss(visit: Visit, asked: Dismissal) -> Dismissed:
    """Turn suggestions down, or take that back."""
    workspace = asked.guarded(visit.workspace, [asked.ref])
    return workspace.dismiss(asked.ref, asked.spans, dismissed=asked.dismissed)


@router.post("/watch")
def watch(visit: Visit, asked: Watching) -> WatchList:
    """Have terms suggested wherever they stand, or never; or take them off either list."""
    return visit.workspace.watch(*asked.terms, ignore=asked.ignore, remove=asked.remove)


@router.post("/decide")
def decide(visit: Visit, asked: DecideArguments) -> Decided:
    refs = _selected(visit, asked)
    return asked.guarded(visit.workspace, refs).decide(
        asked.outcome,
        refs,
        code=asked.code,
        reason=asked.reason,
        description=asked.description,
        years=asked.years,
        unread=asked.unread or asked.listing is not None,
    )


@router.post("/undecide")
def undecide(visit: Visit, asked: Selection) -> Decided:
    refs = _selected(visit, asked)
    return asked.guarded(visit.workspace, refs).undecide(refs)


@router.post("/approve")
def approve(visit: Visit, asked: Selection) -> Reviewed:
    refs = _selected(visit, asked)
    return asked.guarded(visit.workspace, refs).approve(refs)


@router.post("/send-back")
def send_back(visit: Visit, asked: Objection) -> Reviewed:
    refs = _selected(visit, asked)
    return asked.guarded(visit.workspace, refs).send_back(refs, note=asked.note)


def _redact(workspace: Workspace, asked: TextRedaction) -> Redacted:
    return asked.guarded(workspace, [asked.ref]).redact(
        asked.ref, asked.text, asked.code, everywhere=asked.everywhere, reason=asked.reason
    )


def _selected(visit: Visitor, asked: Selection) -> list[str]:
    if bool(asked.refs) == (asked.listing is not None):
        raise BadInput("Name records or a list, but not both.")
    if asked.listing is None:
        return asked.refs
    return visit.workspace.refs_of(visit.bench.jobs.worklists.select(asked.listing.filter)[0])
