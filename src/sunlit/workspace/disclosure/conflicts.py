"""Listing what blocks a release, and settling it by accepting or by redacting."""

from collections.abc import Iterable
from dataclasses import dataclass

from sunlit.errors import BadInput, NotFound
from sunlit.records import Blocker
from sunlit.workspace.disclosure.gates import blockers, take_snapshot, unaccepted
from sunlit.workspace.review.redactions import Codes, Redacted, redact_places
from sunlit.workspace.store.case import Case, Role, listed
from sunlit.workspace.store.tables import acceptances


@dataclass(frozen=True, slots=True)
class Conflicts:
    blocked: tuple[Blocker, ...]


@dataclass(frozen=True, slots=True)
class Accepted:
    accepted: int
    remaining: int


def conflicts(case: Case) -> Conflicts:
    """All that would block a release now."""
    return Conflicts(blockers(take_snapshot(case)))


def accept(case: Case, *ids: str | Iterable[str], reason: str) -> Accepted:
    """Record that a conflict or a risk is meant. That holds until what it concerns changes."""
    case.require(Role.APPROVER)
    if not reason.strip():
        raise BadInput("Accepting needs a reason, for the record.")
    blocked = conflicts(case).blocked
    chosen = _named(blocked, listed(*ids))
    for blocker in chosen:
        if not blocker.covers:
            raise BadInput(f"{blocker.id} cannot be accepted. {blocker.reason}")
    with case.change("accept", Role.APPROVER) as change:
        rows = (
            {
                "blocker": b.id,
                "kind": b.kind,
                "subject": b.reason,
                "covers": sorted(b.covers),
                "reason": reason,
            }
            for b in chosen
        )
        change.add(acceptances, rows)
        change.detail = {"ids": [blocker.id for blocker in chosen]}
    return Accepted(len(chosen), len(unaccepted(blocked, [each.covers for each in chosen])))


def withhold(case: Case, *ids: str | Iterable[str], code: Codes, reason: str = "") -> Redacted:
    """Settle conflicts by redacting each passage wherever it would go out."""
    chosen = _named(conflicts(case).blocked, listed(*ids))
    for blocker in chosen:
        if not blocker.released:
            raise BadInput(f"No redaction settles {blocker.id}. {blocker.reason}")
    places = list(dict.fromkeys(place for blocker in chosen for place in blocker.released))
    return redact_places(case, places, code, reason=reason)


def _named(blocked: Iterable[Blocker], ids: list[str]) -> list[Blocker]:
    by_id = {blocker.id: blocker for blocker in blocked}
    if not ids:
        raise BadInput("Name at least one conflict. `sunlit conflicts` lists them.")
    for each in ids:
        if each not in by_id:
            raise NotFound(
                f"Nothing with the id {each!r} blocks the release. See `sunlit conflicts`."
            )
    return [by_id[each] for each in dict.fromkeys(ids)]
