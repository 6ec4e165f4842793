"""The gate that compares a release with earlier ones, and with material known to be public."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from sqlalchemy import select

from sunlit.language.folding import skeleton
from sunlit.mosaic.text.versions import Index, Redacted, Withheld, is_misread
from sunlit.records import Entry, Outcome, Place, Span, merged
from sunlit.release.blockers import Blocker, blocker_id
from sunlit.release.conflicts import masked
from sunlit.wording import some
from sunlit.workspace.disclosure.material import CUT
from sunlit.workspace.disclosure.snapshot import Proposal, as_it_was, published
from sunlit.workspace.store.catalogue import entries
from sunlit.workspace.store.tables import decisions, publications, records, releases

Form = tuple[Entry, list[Span]]
"""A record, and what shows of it."""


class _Match(NamedTuple):
    withholder: Entry
    withheld: Span
    shower: Entry
    shown: Span


class _Past:
    """What the workspace's published releases showed, and what they withheld."""

    def __init__(self, proposal: Proposal) -> None:
        self.forms = list(published(proposal))
        self.shown: defaultdict[str, list[Span]] = defaultdict(list)
        for entry, shown in self.forms:
            self.shown[entry.version] += shown
        decided = chain((entry for entry, _ in self.forms), _closed_when_published(proposal))
        self.entries = {(entry.number, entry.version): entry for entry in decided}

    def __contains__(self, entry: Entry) -> bool:
        return (entry.number, entry.version) in self.entries

    def withheld(self, entry: Entry) -> list[Span]:
        """What any one release has shown is withheld no longer."""
        return _less(_visible(entry), self.shown[entry.version]) if entry in self else []


def other_versions(proposal: Proposal) -> Iterator[Blocker]:
    """What is withheld now but already public, and what was withheld before but would go out.

    The plain conflicts are left to `shared_text`: exact copies of what is withheld now, in this
    release or in one of the workspace's own.
    """
    known = [(entry, entry.shown()) for entry in entries(proposal.connection, records.c.public)]
    past = _Past(proposal)
    if known or past.entries:
        yield from _blockers(_already_public(proposal.entries, known, past), "published")
        yield from _blockers(_reopened(proposal.entries, known, past), "reopened")


def _already_public(now: Sequence[Entry], known: list[Form], past: _Past) -> Iterator[_Match]:
    # The mosaic check has already weighed its own cuts against all that is public.
    judged = [replace(e, deletions=tuple(d for d in e.deletions if d.reason != CUT)) for e in now]
    if known and (index := Withheld((e, e.record.text, _withheld_now(e)) for e in judged)):
        yield from chain.from_iterable(_matches(index, form) for form in known)
    # What a release withheld was judged against that release when it was built.
    since = ((e, e.record.text, _less(_withheld_now(e), past.withheld(e))) for e in judged)
    if past.forms and (index := Withheld(since)):
        found = chain.from_iterable(_matches(index, form) for form in past.forms)
        yield from (m for m in found if not _is_plain(m, _withheld_now(m.withholder)))


def _reopened(now: Sequence[Entry], known: list[Form], past: _Past) -> Iterator[_Match]:
    unseen = ((e, _less(e.shown(), past.shown[e.version])) for e in now if e.opened)
    if not (opening := [(entry, fresh) for entry, fresh in unseen if fresh]):
        return
    own = Withheld((e, e.record.text, past.withheld(e)) for e in past.entries.values())
    others = Redacted((e, masked(e.record.text, shown), bool(e.record.pages)) for e, shown in known)
    still = {(entry.number, entry.version): _withheld_now(entry) for entry in now}
    for entry, fresh in opening:
        if entry in past:
            yield from (_Match(entry, span, entry, span) for span in fresh)
            continue
        for index in filter(None, (own, others)):
            for match in _matches(index, (entry, entry.shown())):
                key = match.withholder.number, match.withholder.version
                if not _is_plain(match, still.get(key, ())):
                    yield from (match._replace(shown=s) for s in _within(match.shown, fresh))


def _closed_when_published(proposal: Proposal) -> Iterator[Entry]:
    """Each record that stood closed, retained or out for consultation in a published release."""
    connection = proposal.connection
    built = select(releases.c.event).join(publications, publications.c.release == releases.c.id)
    if not (moments := connection.scalars(built).all()):
        return
    history = select(*decisions.c["record", "version", "outcome", "event"]).order_by(decisions.c.id)
    rows, closed = connection.execute(history).all(), set()
    for moment in moments:
        standing = {row.record: row for row in rows if row.event < moment}.values()
        closed |= {(r.record, r.version) for r in standing if r.outcome not in {None, Outcome.OPEN}}
    by_number = {entry.number: entry for entry in proposal.entries}
    for number, version in sorted(closed):
        yield as_it_was(connection, by_number[number], version)


def _blockers(matches: Iterable[_Match], kind: str) -> Iterator[Blocker]:
    """A record's matches are settled together, and with those of any that shows the same words."""
    by_record: defaultdict[tuple[int, str], list[_Match]] = defaultdict(list)
    for match in matches:
        by_record[match.shower.number, match.shower.version].append(match)
    alike: defaultdict[str, list[list[_Match]]] = defaultdict(list)
    for group in by_record.values():
        if said := skeleton(_passage(group)):
            alike[blocker_id([said])].append(group)
    return (_blocker(groups, kind, f"{kind} {digest}") for digest, groups in alike.items())


def _blocker(groups: list[list[_Match]], kind: str, name: str) -> Blocker:
    matches = list(chain.from_iterable(groups))
    showers = list(dict.fromkeys(match.shower.ref for match in matches))
    withheld = tuple(dict.fromkeys(Place(m.withholder.ref, *m.withheld) for m in matches))
    withholders = list(dict.fromkeys(place.ref for place in withheld))
    covers = {f"{name} from {match.withholder.version}" for match in matches}
    if kind == "published":
        ref, released = withholders[0], []
        reason = f"Text that is withheld in {some(withholders)} is public in {some(showers)}."
    else:
        ref = showers[0]
        released = [Place(g[0].shower.ref, *s) for g in groups for s in merged(m.shown for m in g)]
        covers |= {f"{name} in {match.shower.version}" for match in matches}
        reason = (
            f"Text that an earlier release withheld in {some(withholders)} "
            f"would go out in {some(showers)}."
        )
    passage, agreed = _passage(groups[0]), frozenset(covers)
    return Blocker(blocker_id(agreed), kind, ref, reason, passage, (*released,), withheld, agreed)


def _passage(group: list[_Match]) -> str:
    text = group[0].shower.record.text
    return " … ".join(text[start:end] for start, end in merged(match.shown for match in group))


def _matches(index: Index[Entry], form: Form) -> Iterator[_Match]:
    shower, shown = form
    found = index.overlaps(masked(shower.record.text, shown))
    return (_Match(each.holder, each.withheld, shower, each.shown) for each in found)


def _is_plain(match: _Match, withheld_now: Sequence[Span]) -> bool:
    """Whether it is for `shared_text` to judge: text that is withheld now, and is not misread."""
    if not any(_within(match.withheld, withheld_now)):
        return False
    withheld = match.withholder.record.text[slice(*match.withheld)]
    return not is_misread(withheld, match.shower.record.text[slice(*match.shown)])


def _withheld_now(entry: Entry) -> list[Span]:
    return _visible(entry) if entry.withheld else merged((d.start, d.end) for d in entry.deletions)


def _visible(entry: Entry) -> list[Span]:
    """The headers and the body, as one span."""
    return [Span(0, entry.sections()[0].end)]


def _within(span: Span, bounds: Iterable[Span]) -> Iterator[Span]:
    shared = (Span(max(span.start, start), min(span.end, end)) for start, end in bounds)
    return (each for each in shared if each.start < each.end)


def _less(spans: Iterable[Span], taken: Iterable[Span]) -> list[Span]:
    edges = [0, *(edge for span in merged(taken) for edge in span), 2**62]
    left = [Span(*pair) for pair in zip(edges[::2], edges[1::2], strict=True)]
    return [each for span in spans for each in _within(span, left)]
