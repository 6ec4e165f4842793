"""Who is asking. A route that takes a `Visit` is open to nobody who has not signed in."""

import hmac
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Concatenate, ParamSpec, TypeVar

from fastapi import Depends, Request, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from sunlit.errors import Forbidden, SignedOut
from sunlit.web.guard import READING_METHODS
from sunlit.web.site import Site
from sunlit.web.workbench import Workbench
from sunlit.workspace import Principal, Role, Workspace

P = ParamSpec("P")
T = TypeVar("T")

_BEARER = HTTPBearer(auto_error=False, description="A token from `sunlit user token`.")


@dataclass(frozen=True, slots=True)
class Visitor:
    """A signed-in person making one request."""

    bench: Workbench
    request: Request
    workspace: Workspace
    """In this person's hands."""
    secret: str

    @property
    def is_owner(self) -> bool:
        """Whether they came in by the one-time link, and so without an account."""
        return self.bench.owner.admits(self.secret)

    @property
    def csrf(self) -> str:
        """A token that ties a request to a page of this session, without revealing it."""
        return hmac.new(self.secret.encode(), b"csrf", "sha256").hexdigest()

    def run(
        self,
        operation: Callable[Concatenate[Workspace, P], T],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        """Carry out a long operation in another process."""
        return self.bench.jobs.background.run(self.workspace, operation, *args, **kwargs)

    def ask(self, question: Callable[[Workspace], T]) -> T:
        return self.bench.jobs.background.answer(self.workspace, question)


async def workbench(request: Request) -> Workbench:
    bench: Workbench = request.app.state.bench
    return bench


Bench = Annotated[Workbench, Depends(workbench)]


def visitor(
    request: Request,
    bench: Bench,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)],
) -> Visitor:
    secret = bearer.credentials if bearer else request.cookies.get(bench.site.cookie, "")
    if not bearer and bench.owner.admits(secret):
        person: Principal | None = Principal(bench.workspace.actor, Role.ADMINISTRATOR)
    else:
        person = bench.workspace.identify(secret, "token" if bearer else "session")
    if person is None:
        raise SignedOut("Sign in first, or give a token that is in force.")
    visit = Visitor(bench, request, bench.workspace.acting_as(person.name, person.role), secret)
    # A browser attaches its cookie to any request, but a token to none.
    if not bearer and request.method not in READING_METHODS:
        given = request.headers.get("x-csrf-token", "")
        if not hmac.compare_digest(given.encode(), visit.csrf.encode()):
            raise Forbidden("This page belongs to another session. Reload it.")
    return visit


Visit = Annotated[Visitor, Depends(visitor)]


def address_of(request: Request) -> str:
    return request.client.host if request.client else ""


def set_session(response: Response, site: Site, secret: str, seconds: float) -> Response:
    response.set_cookie(
        site.cookie, secret, int(seconds), secure=site.shared, httponly=True, samesite="strict"
    )
    return response
