"""Adding files, reading the audit log, and looking after accounts and settings."""

from fastapi import APIRouter, Response

from sunlit.web.arguments import Number
from sunlit.web.pages.rendering import page
from sunlit.web.visits import Visit
from sunlit.workspace import ROLES, SHORTEST_PASSWORD, Role

router = APIRouter()

_EVENTS = 100


@router.get("/add")
def add_files(visit: Visit) -> Response:
    visit.workspace.require(Role.APPROVER)
    return page(visit, "add.html", lists=visit.workspace.watch())


@router.get("/audit")
def audit(
    visit: Visit,
    actor: str = "",
    action: str = "",
    record: Number | None = None,
    before: Number | None = None,
) -> Response:
    line = visit.workspace.summaries([record])[0] if record else None
    trail = visit.workspace.audit_trail(
        actor=actor, action=action, ref=line.ref if line else "", before=before, limit=_EVENTS + 1
    )
    wanted = {"actor": actor, "action": action, "record": record}
    return page(
        visit, "audit.html", trail=trail, line=line, wanted=wanted, most=_EVENTS, before=before
    )


@router.get("/team")
def team(visit: Visit) -> Response:
    workspace = visit.workspace
    return page(
        visit,
        "team.html",
        accounts=workspace.team().accounts,
        credentials=workspace.credentials_in_force().credentials,
        settings=workspace.configure(),
        roles=ROLES,
        shortest=SHORTEST_PASSWORD,
    )


@router.get("/account")
def account(visit: Visit) -> Response:
    workspace = visit.workspace
    return page(
        visit,
        "account.html",
        credentials=workspace.credentials_in_force(own=True).credentials,
        pace=workspace.throughput(workspace.actor),
        shortest=SHORTEST_PASSWORD,
    )
