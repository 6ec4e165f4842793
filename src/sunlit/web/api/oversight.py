"""The audit log, second review and settings."""

from typing import Literal

from fastapi import Response

from sunlit.web.api.routing import attachment, section
from sunlit.web.arguments import Number
from sunlit.web.visits import Visit
from sunlit.workspace import AuditTrail, Integrity, Role, SecondReview, Settings, Workspace

router = section("Oversight")


@router.get("/second-review")
def second_review(visit: Visit) -> SecondReview:
    return visit.workspace.second_review()


@router.get("/audit")
def audit(
    visit: Visit,
    actor: str = "",
    action: str = "",
    ref: str = "",
    before: Number | None = None,
    limit: Number = 100,
) -> AuditTrail:
    return visit.workspace.audit_trail(
        actor=actor, action=action, ref=ref, before=before, limit=limit
    )


@router.get("/audit/export")
def export_audit(visit: Visit, format: Literal["csv", "jsonl"] = "csv") -> Response:
    return attachment(visit.workspace.export_audit(format), f"audit.{format}")


@router.post("/check")
def check_workspace(visit: Visit) -> Integrity:
    """Test the originals, the database and the audit chain."""
    visit.workspace.require(Role.APPROVER)
    return visit.run(Workspace.check)


@router.get("/settings")
def settings(visit: Visit) -> Settings:
    return visit.workspace.configure()


@router.post("/settings")
def configure(visit: Visit, changes: dict[str, bool | float | str]) -> Settings:
    """Change settings. A model must be one that ships, and cannot be a file of the server's."""
    return visit.workspace.configure_remotely(**changes)
