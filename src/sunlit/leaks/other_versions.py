"""Comparing a release with earlier ones, and with material known to be public."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from sunlit.language.folding import skeleton
from sunlit.leaks.gaps import GapIndex, KnownGaps, MarkedGaps, is_misread
from sunlit.records import (
    Blocker,
    BlockerKind,
    Disclosure,
    Entry,
    Place,
    Rendition,
    Span,
    blocker_id,
    merged,
    within,
    without,
)
from sunlit.wording import some


class _Match(NamedTuple):
    """A span that one record withholds, and the span of another that shows it."""

    withholder: Entry
    withheld: Span
    shower: Entry
    shown: Span


class _Past:
    """What the workspace's published releases showed, and what they withheld."""

    def __init__(self, disclosure: Disclosure) -> None:
        self.renditions = disclosure.published
        self.shown: defaultdict[str, list[Span]] = defaultdict(list)
        for entry, shown in self.renditions:
            self.shown[entry.version] += shown
        decided = chain((entry for entry, _ in self.renditions), disclosure.withheld_before)
        self.entries = {(entry.number, entry.version): entry for entry in decided}

    def __contains__(self, entry: Entry) -> bool:
        return (entry.number, entry.version) in self.entries

    def withheld(self, entry: Entry) -> list[Span]:
        """The spans of a record that every published release withheld."""
        return without(_visible(entry), self.shown[entry.version]) if entry in self else []


def other_versions(disclosure: Disclosure) -> Iterator[Blocker]:
    """What is withheld now but already public, and what was withheld before but would go out.

    The plain conflicts are left to `copied_text`: exact copies of what is withheld now, in this
    release or in one of the workspace's own.
    """
    now, known, past = disclosure.entries, disclosure.known, _Past(disclosure)
    if known or past.entries:
        yield from _blockers(_already_public(now, known, past), BlockerKind.PUBLISHED)
        yield from _blockers(_reopened(now, known, past), BlockerKind.REOPENED)


def _already_public(
    now: Sequence[Entry], known: Sequence[Rendition], past: _Past
) -> Iterator[_Match]:
    # The mosaic check has already weighed its own cuts against all that is public.
    judged = [entry.without_cuts() for entry in now]
    if known and (index := KnownGaps((e, e.record.text, _withheld_now(e)) for e in judged)):
        yield from chain.from_iterable(_matches(index, each) for each in known)
    # What a release withheld was judged against that release when it was built.
    since = ((e, e.record.text, without(_withheld_now(e), past.withheld(e))) for e in judged)
    if past.renditions and (index := KnownGaps(since)):
        found = chain.from_iterable(_matches(index, each) for each in past.renditions)
        yield from (m for m in found if not _is_plain(m, _withheld_now(m.withholder)))


def _reopened(now: Sequence[Entry], known: Sequence[Rendition], past: _Past) -> Iterator[_Match]:
    unseen = ((e, without(e.shown(), past.shown[e.version])) for e in now if e.opened)
    if not (opening := [(entry, fresh) for entry, fresh in unseen if fresh]):
        return
    own = KnownGaps((e, e.record.text, past.withheld(e)) for e in past.entries.values())
    others = MarkedGaps((k.entry, k.text, bool(k.entry.record.pages)) for k in known)
    still = {(entry.number, entry.version): _withheld_now(entry) for entry in now}
    for entry, fresh in opening:
        if entry in past:
            yield from (_Match(entry, span, entry, span) for span in fresh)
            continue
        for index in filter(None, (own, others)):
            for match in _matches(index, Rendition.of(entry)):
                key = match.withholder.number, match.withholder.version
                if not _is_plain(match, still.get(key, ())):
                    yield from (match._replace(shown=s) for s in within(match.shown, fresh))


def _blockers(matches: Iterable[_Match], kind: BlockerKind) -> Iterator[Blocker]:
    """One blocker for all of a record's matches, shared with records that show the same words."""
    by_record: defaultdict[tuple[int, str], list[_Match]] = defaultdict(list)
    for match in matches:
        by_record[match.shower.number, match.shower.version].append(match)
    alike: defaultdict[str, list[list[_Match]]] = defaultdict(list)
    for group in by_record.values():
        if said := skeleton(_passage(group)):
            alike[blocker_id([said])].append(group)
    return (_blocker(groups, kind, f"{kind} {digest}") for digest, groups in alike.items())


def _blocker(groups: list[list[_Match]], kind: BlockerKind, name: str) -> Blocker:
    matches = list(chain.from_iterable(groups))
    showers = list(dict.fromkeys(match.shower.ref for match in matches))
    withheld = tuple(dict.fromkeys(Place(m.withholder.ref, *m.withheld) for m in matches))
    withholders = list(dict.fromkeys(place.ref for place in withheld))
    covers = {f"{name} from {match.withholder.version}" for match in matches}
    if kind is BlockerKind.PUBLISHED:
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


def _matches(index: GapIndex[Entry], rendition: Rendition) -> Iterator[_Match]:
    found = index.overlaps(rendition.text)
    return (_Match(each.holder, each.withheld, rendition.entry, each.shown) for each in found)


def _is_plain(match: _Match, withheld_now: Sequence[Span]) -> bool:
    """Whether it is for `copied_text` to judge: text that is withheld now, and is not misread."""
    if not within(match.withheld, withheld_now):
        return False
    withheld = match.withholder.record.text[slice(*match.withheld)]
    return not is_misread(withheld, match.shower.record.text[slice(*match.shown)])


def _withheld_now(entry: Entry) -> list[Span]:
    return _visible(entry) if entry.withheld else merged((d.start, d.end) for d in entry.deletions)


def _visible(entry: Entry) -> list[Span]:
    """The headers and the body, as one span."""
    return [Span(0, entry.sections()[0].end)]
