"""Turning templates into pages. Whatever a template is given is escaped."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import ceil
from typing import Any, Generic, TypeVar
from urllib.parse import urlencode

from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from sunlit.web.visits import Visitor
from sunlit.wording import count, percent
from sunlit.workspace import Role

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Paginated(Generic[T]):
    """One page of a long list."""

    items: Sequence[T]
    number: int
    pages: int
    first: int
    total: int


def paginate(items: Sequence[T], number: int, size: int) -> Paginated[T]:
    pages = max(1, ceil(len(items) / size))
    number = min(max(number, 1), pages)
    start = (number - 1) * size
    return Paginated(items[start : start + size], number, pages, start + 1, len(items))


def address(path: str, query: Mapping[str, Any] | None = None, /, **more: Any) -> str:
    given = {name: value for name, value in {**(query or {}), **more}.items() if value is not None}
    return f"{path}?{urlencode(given, doseq=True)}".rstrip("?")


def draw(template: str, status: int = 200, /, **context: Any) -> HTMLResponse:
    return HTMLResponse(_TEMPLATES.get_template(template).render(context), status)


def page(visit: Visitor, template: str, /, **context: Any) -> HTMLResponse:
    workspace = visit.workspace
    number = cache(lambda ref: workspace.numbers_of([ref])[0])
    return draw(
        template,
        visit=visit,
        me=workspace.actor,
        approver=workspace.role >= Role.APPROVER,
        administrator=workspace.role >= Role.ADMINISTRATOR,
        # By number, so that no file's name ends up in a browser's history or a proxy's log.
        record_address=lambda ref, **query: address(f"/records/{number(ref)}", query),
        **context,
    )


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    if seconds < 5400:
        return f"{seconds / 60:.0f} min"
    hours = seconds / 3600
    return f"{hours:.1f} h" if hours < 10 else f"{hours:,.0f} h"


_TEMPLATES = Environment(
    loader=PackageLoader("sunlit.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.globals["address"] = address
_TEMPLATES.filters |= {
    "counted": count,
    "day": lambda moment: f"{moment.day} {moment:%b %Y}" if moment else "",
    "duration": _duration,
    "figure": lambda number: f"{number:,.0f}",
    "percent": percent,
}
