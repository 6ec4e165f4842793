"""The people who may sign in, and the role of each."""

import unicodedata
from dataclasses import dataclass
from threading import BoundedSemaphore
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select, update

from sunlit.errors import BadInput, NotFound, choose, did_you_mean
from sunlit.workspace.store.case import Case, Role
from sunlit.workspace.store.tables import accounts, credentials

ROLES = {role.name.lower(): role for role in Role}
SHORTEST_PASSWORD, LONGEST_PASSWORD, LONGEST_NAME = 12, 1024, 64

# Each hash takes 64 MiB, so a burst of sign-ins waits its turn.
_HASHING = BoundedSemaphore(2)


@dataclass(frozen=True, slots=True)
class Account:
    name: str
    role: str
    active: bool


@dataclass(frozen=True, slots=True)
class Team:
    accounts: tuple[Account, ...]


def team(case: Case) -> Team:
    """Every account, by name."""
    case.require(Role.ADMINISTRATOR)
    with case.reading() as connection:
        rows = connection.execute(select(accounts).order_by(accounts.c.key))
        return Team(tuple(map(_account, rows)))


def add_user(case: Case, name: str, password: str, role: str = "reviewer") -> Account:
    """Make an account. With the second one, second review begins."""
    case.require(Role.ADMINISTRATOR)
    name = " ".join(name.split())
    if not name or len(name) > LONGEST_NAME or not name.isprintable():
        raise BadInput(f"A name has from 1 to {LONGEST_NAME} characters, all of them printable.")
    row = {
        "key": key(name),
        "name": name,
        "role": choose(ROLES, role, "role"),
        "password": _hashed(password),
        "active": True,
    }
    with case.change("add user", Role.ADMINISTRATOR) as change:
        if find(change.connection, name):
            raise BadInput(f"There is already an account named {name!r}.")
        change.connection.execute(insert(accounts), row)
        added = _account(named(change.connection, name))
        change.detail = {"name": name, "role": added.role}
    return added


def change_user(
    case: Case,
    name: str,
    *,
    role: str | None = None,
    active: bool | None = None,
    password: str | None = None,
) -> Account:
    """Change an account. A new password, or suspension, ends its sessions and its tokens.

    Accounts are suspended and never deleted, so that a name in the audit log stays one person's.
    """
    case.require(Role.ADMINISTRATOR)
    values: dict[str, Any] = {"active": active} if active is not None else {}
    if role is not None:
        values["role"] = choose(ROLES, role, "role")
    if password is not None:
        values["password"] = _hashed(password)
    if not values:
        raise BadInput("Give a role, a password, or whether the account is active.")
    administrators = select(accounts.c.key).where(
        accounts.c.active, accounts.c.role == Role.ADMINISTRATOR
    )
    with case.change("change user", Role.ADMINISTRATOR) as change:
        connection = change.connection
        before, had_one = named(connection, name), connection.scalar(administrators)
        connection.execute(update(accounts).where(accounts.c.key == before.key).values(values))
        if had_one and not connection.scalar(administrators):
            raise BadInput(f"{before.name} is the only administrator. Appoint another first.")
        if password is not None or active is False:
            connection.execute(delete(credentials).where(credentials.c.account == before.key))
        after = _account(named(connection, name))
        change.detail = {
            "name": after.name,
            "role": after.role,
            "active": after.active,
            "changed": sorted(values),
        }
    return after


def key(name: str) -> str:
    """An account's key, which is the same for every way of typing its name."""
    return _normal(" ".join(name.split())).casefold()


def find(connection: Connection, name: str) -> Row[*tuple[Any, ...]] | None:
    return connection.execute(select(accounts).where(accounts.c.key == key(name))).first()


def named(connection: Connection, name: str) -> Row[*tuple[Any, ...]]:
    if row := find(connection, name):
        return row
    hint = did_you_mean(name, connection.scalars(select(accounts.c.name)))
    raise NotFound(f"There is no account named {name!r}.{hint}")


def is_password(password: str, hashed: str | None) -> bool:
    """Whether a password matches a hash.

    Takes as long without a hash as with one, so that timing tells nobody which names exist.
    """
    from argon2 import PasswordHasher
    from argon2.exceptions import VerifyMismatchError

    with _HASHING:
        if hashed is None:
            PasswordHasher().hash(password)
            return False
        try:
            return PasswordHasher().verify(hashed, _normal(password))
        except VerifyMismatchError:
            return False


def _hashed(password: str) -> str:
    from argon2 import PasswordHasher

    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise BadInput(
            f"A password has from {SHORTEST_PASSWORD} to {LONGEST_PASSWORD:,} characters. "
            "A few unrelated words make a good one."
        )
    with _HASHING:
        return PasswordHasher().hash(_normal(password))


def _normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def _account(row: Row[*tuple[Any, ...]]) -> Account:
    return Account(row.name, Role(row.role).name.lower(), row.active)
