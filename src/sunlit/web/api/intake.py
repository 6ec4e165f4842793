"""Bringing files in. They are uploaded to a batch, and the batch is then read in one way."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Annotated

from fastapi import Query, Response
from fastapi.concurrency import run_in_threadpool

from sunlit.errors import BadInput, NotFound, SunlitError
from sunlit.web.api.routing import done, section
from sunlit.web.arguments import Arguments
from sunlit.web.visits import Visit, Visitor
from sunlit.workspace import Facts, Ingested, Labelled, Role, Workspace

LARGEST_UPLOAD = 16 * 2**30
_LONGEST_NAME, _LONGEST_PATH = 255, 2000

router = section("Bringing in")


class Batch(Arguments):
    batch: str
    """Any name, the same as in the uploads. The batch is gone once it has been read."""


class Triples(Batch):
    public: bool = False
    """As what is already known, rather than for review."""


class Intake(Triples):
    rows: bool = False
    """Each file is a table whose rows (`ref`, `text`) are the records."""


@router.put(
    "/upload",
    max_body_size=LARGEST_UPLOAD,
    openapi_extra={"requestBody": {"content": {"application/octet-stream": {}}}},
)
async def upload(
    visit: Visit,
    batch: str,
    name: Annotated[str, Query(description="The file's ref. It may have folders in it.")],
) -> Response:
    """Add the request's body to a batch, as one file."""
    visit.workspace.require(Role.APPROVER)
    path = _folder(visit, batch).joinpath(*_steps(name))
    # Written aside first, so that an upload that is cut short is never taken for a record.
    with NamedTemporaryFile(dir=visit.bench.scratch) as draft:
        async for chunk in visit.request.stream():
            await run_in_threadpool(draft.write, chunk)
        draft.flush()
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.hardlink_to(draft.name)
        except (FileExistsError, NotADirectoryError):
            raise BadInput(f"The batch already has {name!r}. Rename it, or add it later.") from None
    return done()


@router.post("/ingest")
def ingest(visit: Visit, asked: Intake) -> Ingested:
    """Add a batch's files as records."""
    with _taken(visit, asked) as folder:
        return visit.run(Workspace.ingest, folder, public=asked.public, rows=asked.rows)


@router.post("/label")
def label(visit: Visit, asked: Batch) -> Labelled:
    """Import earlier judgements from a batch's one table."""
    with _taken(visit, asked) as folder:
        return visit.run(Workspace.label, _only_file(folder))


@router.post("/facts")
def add_facts(visit: Visit, asked: Triples) -> Facts:
    """Add the triples in a batch's one file."""
    with _taken(visit, asked) as folder:
        return visit.run(Workspace.facts, _only_file(folder), public=asked.public)


@contextmanager
def _taken(visit: Visitor, asked: Batch) -> Iterator[Path]:
    visit.workspace.require(Role.APPROVER)
    if not (folder := _folder(visit, asked.batch)).is_dir():
        raise NotFound("Nothing has been uploaded to that batch.")
    try:
        yield folder
    except SunlitError as error:
        # People know their files by name, and not by where they were kept meanwhile.
        raise type(error)(str(error).replace(f"{folder}/", "")) from None
    finally:
        shutil.rmtree(folder)
    visit.bench.jobs.worklists.refresh()


def _folder(visit: Visitor, batch: str) -> Path:
    return visit.bench.scratch / sha256(f"{visit.workspace.actor}\n{batch}".encode()).hexdigest()


def _steps(name: str) -> list[str]:
    steps = name.replace("\\", "/").split("/")
    if len(name.encode()) > _LONGEST_PATH or any(
        step in {"", ".", ".."} or "\0" in step or len(step.encode()) > _LONGEST_NAME
        for step in steps
    ):
        raise BadInput("A file's name must be a relative path of ordinary length, without `..`.")
    return steps


def _only_file(folder: Path) -> Path:
    files = [path for path in folder.rglob("*") if path.is_file()]
    if len(files) != 1:
        raise BadInput("Upload one table at a time.")
    return files[0]
