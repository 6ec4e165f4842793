"""Signing in, and the secrets that then stand for a person: sessions and API tokens."""

import secrets
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from math import ceil
from typing import Any, Literal

from sqlalchemy import Row, delete, insert, select

from sunlit.errors import BadInput, Forbidden, NotFound, SignedOut, Throttled
from sunlit.wording import count
from sunlit.workspace.store.audit_chain import Change
from sunlit.workspace.store.case import Case, Role
from sunlit.workspace.store.tables import accounts, attempts, credentials
from sunlit.workspace.team.accounts import change_user, find, is_password, key, named

CredentialKind = Literal["session", "token"]

SESSION = timedelta(hours=12)
LONGEST_TOKEN_DAYS = 366

WINDOW = timedelta(minutes=15)
FAILURES = {("name", "address"): 5, ("name",): 20, ("address",): 50}
"""How many sign-ins that have these in common may fail in one window.

One machine alone cannot reach a name's limit, and so cannot lock a colleague out.
"""

_ID_LENGTH = 12


@dataclass(frozen=True, slots=True)
class Principal:
    """Whom a session or a token stands for."""

    name: str
    role: Role


@dataclass(frozen=True, slots=True)
class Issued:
    id: str
    secret: str
    """Shown this once. Only its hash is kept."""
    expires: datetime


@dataclass(frozen=True, slots=True)
class Credential:
    id: str
    name: str
    kind: CredentialKind
    label: str
    created: datetime
    expires: datetime


@dataclass(frozen=True, slots=True)
class Credentials:
    credentials: tuple[Credential, ...]


@dataclass(frozen=True, slots=True)
class Revoked:
    revoked: int


def sign_in(case: Case, name: str, password: str, address: str) -> Issued:
    """Start a session for whoever gives an active account's password from `address`."""
    account = _verified(case, name, password, address)
    with case.acting_as(account.name, Role(account.role)).change("sign in") as change:
        if find(change.connection, name) != account:
            raise SignedOut("That account has just been changed. Sign in again.")
        return _issue(change, account, "session", address, SESSION)


def change_password(case: Case, old: str, new: str, address: str) -> None:
    """Change one's own password, which ends all of one's sessions and tokens."""
    try:
        account = _verified(case, case.actor, old, address)
    except SignedOut:
        raise BadInput("The present password is wrong.") from None
    change_user(case.acting_as(account.name, Role.ADMINISTRATOR), account.name, password=new)


def issue_token(case: Case, label: str, *, name: str | None = None, days: int = 90) -> Issued:
    """A token for the HTTP API. It acts as its account, in whatever role that has at the time."""
    if name and key(name) != key(case.actor):
        case.require(Role.ADMINISTRATOR)
    if not label.strip():
        raise BadInput("Say what the token is for, so that it can be told from the others.")
    if not 0 < days <= LONGEST_TOKEN_DAYS:
        raise BadInput(f"A token lasts from 1 to {LONGEST_TOKEN_DAYS} days.")
    with case.change("issue token") as change:
        account = named(change.connection, name or case.actor)
        if not account.active:
            raise Forbidden(f"The account {account.name!r} is suspended.")
        return _issue(change, account, "token", label.strip(), timedelta(days))


def identify(case: Case, secret: str, kind: CredentialKind) -> Principal | None:
    """Whom a secret stands for, if it still stands for anyone."""
    query = (
        select(accounts.c.name, accounts.c.role)
        .join(credentials)
        .where(credentials.c.digest == _digest(secret), credentials.c.kind == kind)
        .where(credentials.c.expires > datetime.now(UTC), accounts.c.active)
    )
    with case.reading() as connection:
        row = connection.execute(query).first()
    return Principal(row.name, Role(row.role)) if row else None


def credentials_in_force(case: Case, *, own: bool = False) -> Credentials:
    """One's own sessions and tokens; for an administrator, everyone's, unless `own`."""
    query = select(credentials, accounts.c.name).join(accounts)
    query = query.where(credentials.c.expires > datetime.now(UTC))
    if own or case.role < Role.ADMINISTRATOR:
        query = query.where(accounts.c.key == key(case.actor))
    with case.reading() as connection:
        rows = connection.execute(query.order_by(accounts.c.key, credentials.c.created))
        return Credentials(
            tuple(
                Credential(r.digest[:_ID_LENGTH], r.name, r.kind, r.label, r.created, r.expires)
                for r in rows
            )
        )


def revoke(case: Case, which: str) -> Revoked:
    """End the session or token with this id, or all those of the account with this name."""
    ids = [
        each.id
        for each in credentials_in_force(case).credentials
        if key(which) in (each.id, key(each.name))
    ]
    if not ids:
        raise NotFound(f"No session or token that you may revoke has the id or name {which!r}.")
    with case.change("revoke") as change:
        for each in ids:
            change.connection.execute(
                delete(credentials).where(credentials.c.digest.startswith(each))
            )
        change.detail = {"ids": ids}
    return Revoked(len(ids))


def sign_out(case: Case, secret: str) -> Revoked:
    """End the session or token that has this secret."""
    return revoke(case, _id_of(secret))


def _id_of(secret: str) -> str:
    return _digest(secret)[:_ID_LENGTH]


def _verified(case: Case, name: str, password: str, address: str) -> Row[*tuple[Any, ...]]:
    # Hashed, because people sometimes type their password where their name should go.
    now, attempt = datetime.now(UTC), {"name": _digest(key(name)), "address": address}
    with case.writing() as connection:
        connection.execute(delete(attempts).where(attempts.c.at <= now - WINDOW))
        for shared, most in FAILURES.items():
            alike = select(attempts.c.at).where(*(attempts.c[n] == attempt[n] for n in shared))
            failures = connection.scalars(alike.order_by(attempts.c.at)).all()
            if len(failures) >= most:
                wait = ceil((failures[-most] + WINDOW - now) / timedelta(minutes=1))
                raise Throttled(f"Too many failed attempts. Try again in {count(wait, 'minute')}.")
        # Counted before it is checked, so that guesses sent together are all counted.
        connection.execute(insert(attempts), attempt | {"at": now})
        account = find(connection, name)
    matches = is_password(password, account.password if account else None)
    if not (matches and account and account.active):
        raise SignedOut("That name and password do not match an active account.")
    with case.writing() as connection:
        connection.execute(delete(attempts).filter_by(**attempt))
    return account


def _issue(
    change: Change,
    account: Row[*tuple[Any, ...]],
    kind: CredentialKind,
    label: str,
    life: timedelta,
) -> Issued:
    secret, now = f"sunlit_{secrets.token_urlsafe(32)}", datetime.now(UTC)
    change.connection.execute(delete(credentials).where(credentials.c.expires <= now))
    change.connection.execute(
        insert(credentials).values(
            digest=_digest(secret),
            account=account.key,
            kind=kind,
            label=label,
            created=now,
            expires=now + life,
        )
    )
    change.detail = {"name": account.name, "id": _id_of(secret), "label": label}
    return Issued(_id_of(secret), secret, now + life)


def _digest(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()
