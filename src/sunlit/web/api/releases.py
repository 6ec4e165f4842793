"""Settling conflicts, and building, fetching and publishing releases."""

import shutil
from datetime import date
from pathlib import Path
from uuid import uuid4

from fastapi import Response
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from sunlit.web.api.routing import section
from sunlit.web.arguments import Arguments, CodeField, Number
from sunlit.web.visits import Visit
from sunlit.workspace import (
    Accepted,
    Built,
    Conflicts,
    Published,
    Redacted,
    Releases,
    Verified,
    Workspace,
)

router = section("Releasing")


class Settlement(Arguments):
    ids: list[str]
    reason: str = ""


class Withholding(Settlement):
    code: CodeField


class Building(Arguments):
    schedule_date: date | None = None
    """When an outside body approved the closures."""


@router.get("/conflicts")
def conflicts(visit: Visit) -> Conflicts:
    """All that would block a release now."""
    return visit.ask(Workspace.conflicts)


@router.post("/accept")
def accept(visit: Visit, asked: Settlement) -> Accepted:
    """Record that conflicts or risks are meant."""
    return visit.run(Workspace.accept, asked.ids, reason=asked.reason)


@router.post("/withhold")
def withhold(visit: Visit, asked: Withholding) -> Redacted:
    """Settle conflicts by redacting each passage wherever it would go out."""
    return visit.run(Workspace.withhold, asked.ids, code=asked.code, reason=asked.reason)


@router.get("/releases")
def list_releases(visit: Visit) -> Releases:
    return visit.workspace.built_releases()


@router.post("/releases")
def build_release(visit: Visit, asked: Building) -> Built:
    """Build and verify a release. If anything blocks it, `number` is null and nothing is kept."""
    return visit.run(Workspace.build_release, schedule_date=asked.schedule_date)


@router.get("/releases/{number}/verification")
def verify(visit: Visit, number: Number) -> Verified:
    """Read every public file back again."""
    return visit.run(Workspace.verify_kept, number)


@router.post("/releases/{number}/publish")
def publish(visit: Visit, number: Number) -> Published:
    """Record that a release has been made public."""
    return visit.run(Workspace.publish_kept, number)


@router.get("/releases/{number}/{part}.zip")
def download(visit: Visit, number: Number, part: str) -> Response:
    """`public`; or, for an administrator, `archive` or `internal`."""
    packed: Path = visit.run(Workspace.pack_kept, number, part, visit.bench.scratch / uuid4().hex)
    tidy = BackgroundTask(shutil.rmtree, packed.parent)
    return FileResponse(packed, filename=packed.name, background=tidy)
