"""The checks that a release must pass. Each looks at the proposal, and names what blocks it."""

from collections.abc import Callable, Iterable
from itertools import chain

from sunlit.release.blockers import Blocker
from sunlit.workspace.disclosure.mosaic_gate import given_away
from sunlit.workspace.disclosure.snapshot import Proposal, published
from sunlit.workspace.team.second_review import awaiting_approval


def shared_text(proposal: Proposal) -> list[Blocker]:
    """Withheld text that would go out elsewhere, or that has already."""
    from sunlit.release.conflicts import Outgoing, find_conflicts, masked, outgoing

    now = {entry.number: entry for entry in proposal.entries if entry.opened}
    earlier = (
        Outgoing(entry, masked(entry.record.text, shown), "published")
        for entry, shown in published(proposal)
        # What goes out again unchanged is checked as it goes.
        if now.get(entry.number) is not entry or entry.shown() != shown
    )
    return find_conflicts(proposal.entries, chain(outgoing(proposal.entries), earlier))


def earlier_versions(proposal: Proposal) -> Iterable[Blocker]:
    """Withheld text that is public in another form, and text that was withheld before."""
    from sunlit.workspace.disclosure.earlier import other_versions

    return other_versions(proposal)


GATES: tuple[Callable[[Proposal], Iterable[Blocker]], ...] = (
    shared_text,
    earlier_versions,
    given_away,
    awaiting_approval,
)
