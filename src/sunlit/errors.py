"""Everything that can go wrong for a user. Messages give the cause and the remedy.

They never quote a record's text, because errors end up in logs.
"""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from importlib.util import find_spec
from typing import TypeVar

T = TypeVar("T")

BLOCKED = 3
"""The exit status of a blocked release or a failed check."""


class SunlitError(Exception):
    exit_code = 2
    http_status = 500


class BadInput(SunlitError, ValueError):
    """The request cannot be carried out as given. Nothing has changed."""

    http_status = 400


class NotFound(BadInput):
    """A path, ref or id names nothing."""

    http_status = 404


class SignedOut(BadInput):
    """Nobody is signed in, or the name or password is wrong."""

    http_status = 401


class Throttled(BadInput):
    """Too many attempts in a short time."""

    http_status = 429


class Forbidden(BadInput):
    """The person's role does not allow this."""

    http_status = 403


class Stale(BadInput):
    """What the person saw has changed since."""

    http_status = 409


class Unreadable(BadInput):
    """A file cannot be turned into a record."""


class MissingDependency(BadInput):
    """An optional package, program or model is needed and absent."""

    http_status = 501


class StorageError(SunlitError):
    """The disk or the database refused to work."""

    http_status = 503


class Damaged(SunlitError):
    """Something stored is no longer what was written."""

    exit_code = BLOCKED


class Leak(SunlitError):
    """A built release holds something other than what was approved, and was discarded."""

    exit_code = BLOCKED
    http_status = 409


def choose(table: Mapping[str, T], name: str, kind: str) -> T:
    """Look `name` up in a table of implementations, or say what the choices are."""
    try:
        return table[name.strip().lower()]
    except KeyError:
        raise BadInput(f"Unknown {kind} {name!r}. Choose from: {', '.join(table)}.") from None


def require_extra(extra: str, module: str, purpose: str) -> None:
    """Say how to install an optional part of Sunlit, before its import fails."""
    if find_spec(module) is None:
        raise MissingDependency(
            f"{purpose} needs the {extra} extra. In Sunlit's folder: pip install '.[{extra}]'"
        )


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence to append to an error, or nothing when no known name is close."""
    close = get_close_matches(name, list(known), n=1, cutoff=0.8)
    return f" Did you mean {close[0]!r}?" if close else ""
