"""What blocks a release, and the releases that have been built."""

from fastapi import APIRouter, Response

from sunlit.records import BlockerKind
from sunlit.web.arguments import Number, PageNumber
from sunlit.web.pages.rendering import page, paginate
from sunlit.web.visits import Visit
from sunlit.workspace import Workspace

router = APIRouter()

_CONFLICTS = 15


@router.get("/release")
def release(visit: Visit, page_number: PageNumber = 1) -> Response:
    workspace = visit.workspace
    return page(
        visit,
        "release.html",
        status=workspace.status(),
        releases=workspace.built_releases().releases,
        scheme=workspace.scheme,
        page_number=page_number,
    )


@router.get("/parts/conflicts")
def conflicts(visit: Visit, page_number: PageNumber = 1) -> Response:
    blocked = visit.ask(Workspace.conflicts).blocked
    to_settle = [each for each in blocked if each.kind is not BlockerKind.APPROVAL]
    shown = paginate(to_settle, page_number, _CONFLICTS)
    return page(
        visit,
        "parts/conflicts.html",
        paginated=shown,
        conflicts=[visit.workspace.side_by_side(each) for each in shown.items],
        awaiting=len(blocked) - len(to_settle),
    )


@router.get("/releases/{number}")
def built(visit: Visit, number: Number) -> Response:
    return page(visit, "built.html", release=visit.workspace.kept_release(number))


@router.get("/parts/releases/{number}/verification")
def verification(visit: Visit, number: Number) -> Response:
    return page(visit, "parts/verification.html", verified=visit.run(Workspace.verify_kept, number))
