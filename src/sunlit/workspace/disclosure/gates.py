"""The gates: every check that a release must pass, and the snapshot that they read.

To add a check, write a function of plain values in `leaks` or `mosaic`, and call it in `blockers`.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sqlalchemy import select

from sunlit.records import Blocker, BlockerKind, Disclosure, blocker_id
from sunlit.workspace.disclosure.mosaic import mosaic_options
from sunlit.workspace.disclosure.outgoing import read_disclosure
from sunlit.workspace.disclosure.secrets import SecretList, ready_to_check, secret_list
from sunlit.workspace.store.audit_chain import head
from sunlit.workspace.store.case import Case
from sunlit.workspace.store.tables import acceptances
from sunlit.workspace.team.second_review import ReviewStatus, review_statuses

if TYPE_CHECKING:
    from sunlit.mosaic.options import MosaicOptions


@dataclass(frozen=True, slots=True)
class Snapshot:
    """All that the gates read, as it stood at one event. It holds no connection."""

    event: int
    disclosure: Disclosure
    secrets: SecretList
    options: "MosaicOptions"
    reviews: Sequence[ReviewStatus]
    accepted: Sequence[frozenset[str]]
    """What each acceptance covers."""


def take_snapshot(case: Case) -> Snapshot:
    """Read the workspace in one transaction, then extract what the named secrets need."""
    case.progress("Checking what would go out", 0, None)
    with case.reading() as connection:
        event, disclosure = head(connection).id, read_disclosure(connection)
        secrets, options = secret_list(connection), mosaic_options(case, connection)
        reviews = review_statuses(connection)
        accepted = [frozenset(each) for each in connection.scalars(select(acceptances.c.covers))]
    disclosure = ready_to_check(case, disclosure, secrets.named)
    return Snapshot(event, disclosure, secrets, options, reviews, accepted)


def blockers(snapshot: Snapshot) -> tuple[Blocker, ...]:
    """What the gates find, less what has been accepted."""
    from sunlit.leaks.copied_text import copied_text
    from sunlit.leaks.other_versions import other_versions
    from sunlit.mosaic.gate import exposed_secrets

    disclosure = snapshot.disclosure
    found = [
        *copied_text(disclosure),
        *other_versions(disclosure),
        *exposed_secrets(disclosure, snapshot.secrets.named, snapshot.options),
        *_awaiting_approval(snapshot.reviews),
    ]
    return unaccepted(found, snapshot.accepted)


def unaccepted(found: Iterable[Blocker], accepted: Iterable[frozenset[str]]) -> tuple[Blocker, ...]:
    """The blockers that no one acceptance covers in full."""
    holding = defaultdict(list)
    for covers in accepted:
        for name in covers:
            holding[name].append(covers)

    def is_accepted(blocker: Blocker) -> bool:
        fewest = min((holding.get(name, []) for name in blocker.covers), key=len, default=[])
        return any(blocker.covers <= covers for covers in fewest)

    return tuple(blocker for blocker in found if not is_accepted(blocker))


def _awaiting_approval(reviews: Iterable[ReviewStatus]) -> Iterator[Blocker]:
    """A blocker for each decision that awaits second review. Only approval settles it."""
    kind = BlockerKind.APPROVAL
    for each in reviews:
        if each.state == "awaiting":
            reason = f"{each.ref} {each.why}, and needs approval by someone other than {each.by}."
            yield Blocker(blocker_id([kind, each.ref]), kind, each.ref, reason)
