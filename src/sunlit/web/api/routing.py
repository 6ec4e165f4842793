"""Routes that answer with a typed result."""

from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass, make_dataclass
from functools import cache, reduce, wraps
from inspect import iscoroutinefunction
from operator import or_
from types import GenericAlias, UnionType
from typing import Any, get_args, get_origin

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute

from sunlit.results import as_json


@dataclass(frozen=True, slots=True)
class Refusal:
    error: str
    """The cause and the remedy."""


@dataclass(frozen=True, slots=True)
class Done:
    done: bool = True


def done() -> Response:
    return JSONResponse(as_json(Done()))


class _ResultRoute(APIRoute):
    """The annotation describes the result, and `as_json` writes it, as for the command line."""

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        @wraps(endpoint)
        def answer(**arguments: Any) -> Response:
            result = endpoint(**arguments)
            return result if isinstance(result, Response) else JSONResponse(as_json(result))

        if (result := endpoint.__annotations__["return"]) is not Response:
            options["response_model"] = _as_sent(result)
        super().__init__(path, endpoint if iscoroutinefunction(endpoint) else answer, **options)


@cache
def _as_sent(kind: Any) -> Any:
    """A result's type, less the internal fields that `as_json` leaves out."""
    if isinstance(kind, type) and is_dataclass(kind):
        sent: dict[str, Any] = {
            f.name: f.type for f in fields(kind) if "internal" not in f.metadata
        }
        return make_dataclass(kind.__name__, [(name, _as_sent(sent[name])) for name in sent])
    origin = get_origin(kind)
    if origin is UnionType:
        return reduce(or_, map(_as_sent, get_args(kind)))
    if origin in (tuple, list, dict):
        return GenericAlias(origin, tuple(map(_as_sent, get_args(kind))))
    return kind


def section(title: str) -> APIRouter:
    return APIRouter(
        tags=[title],
        route_class=_ResultRoute,
        responses={"4XX": {"model": Refusal, "description": "Refused, and nothing changed."}},
        generate_unique_id_function=lambda route: route.name,
    )


def attachment(content: bytes, name: str) -> Response:
    """A file to be saved, never shown. `name` is ours, and never a user's."""
    disposition = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, media_type="application/octet-stream", headers=disposition)
