"""Adding files, reading the audit log, and looking after accounts and settings."""

from fastapi import APIRouter, Response

from sunlit.web.asking import Number
from sunlit.web.pages.drawing import page
from sunlit.web.visits import Visit
from sunlit.workspace import Role
from sunlit.workspace.accounts import ROLES, SHORTEST_PASSWORD, key
from sunlit.workspace.browsing import describe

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
    line = describe(visit.workspace, [record])[0] if record else None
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
    in_force = workspace.credentials_in_force().credentials
    return page(
        visit,
        "account.html",
        credentials=[each for each in in_force if key(each.name) == key(workspace.actor)],
        pace=workspace.throughput(workspace.actor),
        shortest=SHORTEST_PASSWORD,
    )
