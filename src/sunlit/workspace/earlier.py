"""The gate that compares a release with earlier ones, and with material known to be public."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from sqlalchemy import select

from sunlit.language.folding import skeleton, words
from sunlit.language.passages import PASSAGE, PassageIndex, shingles
from sunlit.mosaic.text.versions import Overlap, Redacted, Withheld
from sunlit.records import Entry, Outcome, Place, Span, merged
from sunlit.release.blockers import Blocker, blocker_id
from sunlit.release.conflicts import masked
from sunlit.wording import some
from sunlit.workspace.lookup import entries
from sunlit.workspace.material import CUT
from sunlit.workspace.proposal import Proposal, as_it_was, published
from sunlit.workspace.tables import decisions, publications, records, releases

Form = tuple[Entry, list[Span]]
"""A record, and what shows of it."""

_FEW_WORDS = 4


class _Match(NamedTuple):
    withholder: Entry
    withheld: Span
    shower: Entry
    shown: Span


def other_versions(proposal: Proposal) -> Iterator[Blocker]:
    """What is withheld now but already public, and what was withheld before but would go out.

    The plain conflicts are left to `shared_text`: exact copies of what is withheld now, in this
    release or in one of the workspace's own.
    """
    known = [(entry, entry.shown()) for entry in entries(proposal.connection, records.c.public)]
    before = list(published(proposal))
    closed = list(_closed_when_published(proposal))
    if not (known or before or closed):
        return
    yield from _blockers(_already_public(proposal.entries, known, before), "published")
    yield from _blockers(_reopened(proposal.entries, known, before, closed), "reopened")


def _already_public(
    now: Sequence[Entry], known: list[Form], before: list[Form]
) -> Iterator[_Match]:
    # The mosaic check has already weighed its own cuts against all that is public.
    judged = (replace(e, deletions=tuple(d for d in e.deletions if d.reason != CUT)) for e in now)
    if index := Withheld((entry, entry.record.text, _withheld_now(entry)) for entry in judged):
        for form in known:
            yield from _matches(index.overlaps(_as_shown(form)), form[0])
        for form in before:
            found = _matches(index.overlaps(_as_shown(form)), form[0])
            yield from (m for m in found if not _is_plain(m, _withheld_now(m.withholder)))


def _reopened(
    now: Sequence[Entry], known: list[Form], before: list[Form], closed: list[Form]
) -> Iterator[_Match]:
    seen: defaultdict[str, list[Span]] = defaultdict(list)
    for entry, shown in before:
        seen[entry.version] += shown
    # What any published release has shown is withheld no longer.
    earlier = {(entry.number, entry.version): entry for entry, _ in (*before, *closed)}
    own = Withheld(
        (entry, entry.record.text, _less(_visible(entry), seen[entry.version]))
        for entry in earlier.values()
    )
    others = Redacted((form[0], _as_shown(form), bool(form[0].record.pages)) for form in known)
    still = {(entry.number, entry.version): _withheld_now(entry) for entry in now}
    for entry in (entry for entry in now if entry.opened):
        fresh = _less(entry.shown(), seen[entry.version])
        if (entry.number, entry.version) in earlier:
            yield from (_Match(entry, span, entry, span) for span in fresh)
            continue
        for index in filter(None, (own, others) if fresh else ()):
            for match in _matches(index.overlaps(_as_shown((entry, entry.shown()))), entry):
                key = match.withholder.number, match.withholder.version
                if not _is_plain(match, still.get(key, ())):
                    yield from (match._replace(shown=s) for s in _within(match.shown, fresh))


def _closed_when_published(proposal: Proposal) -> Iterator[Form]:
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
        yield as_it_was(connection, by_number[number], version), []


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


def _matches(overlaps: Iterable[Overlap[Entry]], shower: Entry) -> Iterator[_Match]:
    return (_Match(each.holder, each.withheld, shower, each.shown) for each in overlaps)


def _is_plain(match: _Match, withheld_now: Sequence[Span]) -> bool:
    """Whether `shared_text` reports it: a whole redaction, or a passage nearly word for word."""
    text = match.withholder.record.text
    shown = words(match.shower.record.text[slice(*match.shown)])
    gaps = [gap for gap in withheld_now if any(_within(match.withheld, [gap]))]
    if gaps and len(shown) >= PASSAGE:
        index = PassageIndex([shingles(words(text[slice(*match.withheld)]))])
        same = sum(run.last - run.first for run in index.runs(shingles(shown)))
        return same > len(shown) - _FEW_WORDS
    return any(words(text[start:end]) == shown for start, end in gaps)


def _as_shown(form: Form) -> str:
    return masked(form[0].record.text, form[1])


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
