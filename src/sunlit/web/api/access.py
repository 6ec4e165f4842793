"""Signing in and out, accounts and tokens."""

from typing import Any

from fastapi import Request, Response

from sunlit.web.api.routing import Done, done, section
from sunlit.web.arguments import Arguments, Number
from sunlit.web.visits import Bench, Visit, address_of, set_session
from sunlit.workspace import SESSION, Account, Credentials, Issued, Revoked, Team

open_router, router = section("Access"), section("Access")


class SignIn(Arguments):
    name: str
    password: str


class NewPassword(Arguments):
    old: str
    new: str


class NewUser(SignIn):
    role: str = "reviewer"


class UserChange(Arguments):
    name: str
    role: str | None = None
    active: bool | None = None
    password: str | None = None


class NewToken(Arguments):
    label: str
    name: str | None = None
    """An administrator may name another account."""
    days: Number = 90


class Revocation(Arguments):
    which: str
    """An id, or an account's name."""


@open_router.post("/sign-in")
def sign_in(request: Request, bench: Bench, asked: SignIn) -> Response:
    """Start a browser's session. Scripts use a token instead."""
    issued = bench.workspace.sign_in(asked.name, asked.password, address_of(request))
    seconds = SESSION.total_seconds()
    return set_session(done(), bench.site, issued.secret, seconds)


@router.post("/sign-out")
def sign_out(visit: Visit) -> Response:
    """End the session, or revoke the token, that this request comes with."""
    if visit.is_owner:
        visit.bench.owner.revoke()
    else:
        visit.workspace.sign_out(visit.secret)
    return set_session(done(), visit.bench.site, "", 0)


@router.post("/password")
def change_password(visit: Visit, asked: NewPassword) -> Done:
    """Change your own password, which ends all your sessions and tokens."""
    visit.workspace.change_password(asked.old, asked.new, address_of(visit.request))
    return Done()


@router.get("/users")
def list_users(visit: Visit) -> Team:
    return visit.workspace.team()


@router.post("/users")
def add_user(visit: Visit, asked: NewUser) -> Account:
    return visit.workspace.add_user(asked.name, asked.password, asked.role)


@router.post("/users/change")
def change_user(visit: Visit, asked: UserChange) -> Account:
    return visit.workspace.change_user(**asked.model_dump())


@router.get("/credentials")
def list_credentials(visit: Visit) -> Credentials:
    """Your sessions and tokens; for an administrator, everyone's."""
    return visit.workspace.credentials_in_force()


@router.post("/tokens")
def issue_token(visit: Visit, asked: NewToken) -> Issued:
    return visit.workspace.issue_token(asked.label, name=asked.name, days=asked.days)


@router.post("/revoke")
def revoke(visit: Visit, asked: Revocation) -> Revoked:
    return visit.workspace.revoke(asked.which)


@router.get("/openapi.json")
def describe_api(visit: Visit) -> dict[str, Any]:
    """This description."""
    description: dict[str, Any] = visit.request.app.openapi()
    return description
