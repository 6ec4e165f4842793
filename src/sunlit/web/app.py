"""The application: its routes, and how errors are answered."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from anyio.to_thread import current_default_thread_limiter
from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import RedirectResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from sunlit import __version__
from sunlit.errors import SignedOut, StorageError, SunlitError
from sunlit.web import api, pages
from sunlit.web.guard import Guard, refusal
from sunlit.web.pages.rendering import draw
from sunlit.web.visits import visitor
from sunlit.web.workbench import Workbench

LARGEST_REQUEST = 8 * 2**20
"""In bytes. An upload has its own limit."""

_THREADS = 400


def create_app(bench: Workbench) -> FastAPI:
    app = FastAPI(
        title="Sunlit",
        version=__version__,
        summary="Sensitivity review of records.",
        # FastAPI's own pages load from another site, and would need no session.
        openapi_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        max_body_size=LARGEST_REQUEST,
        lifespan=_with_threads,
    )
    app.state.bench = bench
    _include(app, api.OPEN, prefix="/api")
    _include(app, api.GUARDED, prefix="/api", dependencies=[Depends(visitor)])
    _include(app, pages.OPEN, include_in_schema=False)
    _include(app, pages.GUARDED, include_in_schema=False, dependencies=[Depends(visitor)])
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for kind in (SunlitError, RequestValidationError, HTTPException, OSError, ClientDisconnect):
        app.add_exception_handler(kind, _refuse)
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=bench.site.hosts, www_redirect=False)
    app.add_middleware(Guard, site=bench.site)
    return app


@asynccontextmanager
async def _with_threads(_: FastAPI) -> AsyncIterator[None]:
    """Allow many threads, so that requests which wait for long work do not crowd out reviewing."""
    current_default_thread_limiter().total_tokens = _THREADS
    yield


def _include(app: FastAPI, routers: tuple[APIRouter, ...], **options: Any) -> None:
    for router in routers:
        app.include_router(router, **options)


def _refuse(request: Request, error: Exception) -> Response:
    message, status = _explained(error)
    if request.scope["path"].startswith(("/api/", "/parts/")):
        return refusal(message, status)
    if isinstance(error, SignedOut):
        return RedirectResponse("/sign-in", 303)
    return draw("refused.html", status, message=message)


def _explained(error: Exception) -> tuple[str, int]:
    match error:
        case SunlitError():
            return str(error), error.http_status
        case RequestValidationError():
            return " ".join(map(_invalid, error.errors()[:5])), 400
        case HTTPException():
            return f"{error.detail}.", error.status_code
        case OSError():
            return f"The disk refused: {error.strerror}.", StorageError.http_status
        case _:
            return "The request was cut short.", 400


def _invalid(fault: dict[str, Any]) -> str:
    """A validation fault in words.

    It omits the input, which may be a password or a record's text.
    """
    names = [step for step in fault["loc"] if isinstance(step, str)]
    return f"{names[-1]}: {fault['msg']}."
