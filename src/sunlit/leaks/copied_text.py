"""Withheld text that stands word for word in what would go out, or in a published release."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from hashlib import blake2b
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from sunlit.language.folding import Locator, skeleton, word_starts, words
from sunlit.language.passages import PASSAGE, PassageIndex, SharedRun, shingles
from sunlit.language.phrases import Phrases
from sunlit.language.prose import LONGEST_ROUTING, prose, prose_words
from sunlit.records import (
    Blocker,
    BlockerKind,
    Disclosure,
    Entry,
    PartKind,
    Place,
    Rendition,
    Span,
    blocker_id,
)
from sunlit.wording import some

SHORTEST_BODY = 4
"""A withheld body of fewer words, such as "Thanks, will do", is nobody's secret."""
BOILERPLATE_SUBJECTS = 3

_REPLY = re.compile(r"^(?:\s*(?:re|fwd?)\s*:)+", re.IGNORECASE)


class _Where(StrEnum):
    """Where a text is public. Stored acceptances hold these values."""

    RELEASED = "released"
    DESCRIPTION = "description"
    PUBLISHED = "published"


@dataclass(frozen=True, slots=True)
class _Public:
    """Text that is or will be public, at the offsets that it has in its record."""

    entry: Entry
    text: str
    where: _Where


@dataclass(frozen=True, slots=True)
class _Withheld:
    entry: Entry
    span: Span

    @property
    def text(self) -> str:
        return self.entry.record.text[self.span.start : self.span.end]


@dataclass(slots=True)
class _Shared:
    """One passage, and everywhere that it stands."""

    text: str
    sources: list[_Withheld]
    covers: set[str]
    places: list[tuple[_Public, Span]] = field(default_factory=list)
    boilerplate: bool = False


def copied_text(disclosure: Disclosure) -> list[Blocker]:
    """One blocker for each passage or phrase that is withheld in one place and shown in another."""
    sought = _Sought(disclosure.entries)
    passages: dict[tuple[str, bytes], _Shared] = {}
    phrases: dict[tuple[str, str], _Shared] = {}
    for text in _public_texts(disclosure):
        sought.find_phrases(text, text.text, sought.redactions, phrases)
        if sought.index or sought.bodies.sources:
            said = prose(text.text)
            sought.find_phrases(text, said, sought.bodies, phrases)
            sought.find_passages(text, said, passages)
    blockers = [_blocker(shared, BlockerKind.PASSAGE) for shared in _longest(passages.values())]
    return blockers + [_blocker(shared, BlockerKind.PHRASE) for shared in phrases.values()]


def _public_texts(disclosure: Disclosure) -> Iterator[_Public]:
    opened = {}
    for entry in disclosure.entries:
        if entry.opened:
            opened[entry.number] = entry
            yield _Public(entry, Rendition.of(entry).text, _Where.RELEASED)
        if entry.decision and entry.decision.description:
            yield _Public(entry, entry.decision.description, _Where.DESCRIPTION)
    for then in disclosure.published:
        now = opened.get(then.entry.number)
        # What goes out again unchanged has just been checked.
        if not now or (now.version, now.shown()) != (then.entry.version, then.shown):
            yield _Public(then.entry, then.text, _Where.PUBLISHED)


class _Short:
    """Withheld texts that count only where they appear entire."""

    def __init__(self, texts: Iterable[tuple[str, _Withheld]]) -> None:
        grouped: defaultdict[str, list[_Withheld]] = defaultdict(list)
        for text, source in texts:
            grouped[" ".join(words(text))].append(source)
        self.texts, self.sources = list(grouped), list(grouped.values())
        self.phrases = Phrases(self.texts)


class _Sought:
    """All that is withheld, indexed."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._long: list[_Withheld] = []
        windows: list[NDArray[np.uint64]] = []
        redactions, bodies = [], []
        for entry in entries:
            for source, found in _long_texts(entry):
                self._long.append(source)
                windows.append(found)
            for span in {Span(each.start, each.end) for each in entry.deletions}:
                source = _Withheld(entry, span)
                if len(found := shingles(prose_words(source.text))):
                    self._long.append(source)
                    windows.append(found)
                # A long one could still stand in a subject line, where no passage is sought.
                if not len(found) or len(source.text) <= LONGEST_ROUTING:
                    redactions.append((source.text, source))
            for part in entry.record.parts if entry.withheld else ():
                source = _Withheld(entry, Span(part.start, part.end))
                said = prose(source.text) if part.kind is PartKind.BODY else ""
                if SHORTEST_BODY <= len(words(said)) < PASSAGE:
                    bodies.append((said, source))
        self.index = PassageIndex(windows)
        self.redactions, self.bodies = _Short(redactions), _Short(bodies)

    @staticmethod
    def find_phrases(
        public: _Public, text: str, short: _Short, found: dict[tuple[str, str], _Shared]
    ) -> None:
        for match in short.phrases.find(text):
            if match.whole and not _is_passage(text, match.span):
                phrase, sources = short.texts[match.phrase], short.sources[match.phrase]
                if (key := (public.where, phrase)) not in found:
                    quoted = public.text[match.span.start : match.span.end]
                    found[key] = _Shared(quoted, sources, {_digest(phrase)})
                found[key].places.append((public, match.span))
                # A name can be harmless in one record and telling in the next.
                found[key].covers.add(f"in {public.entry.version}")

    def find_passages(
        self, public: _Public, said: str, found: dict[tuple[str, bytes], _Shared]
    ) -> None:
        spoken = words(said)
        runs = list(self.index.runs(shingles(spoken)))
        if not runs:
            return
        locator, starts = Locator(said), word_starts(spoken)
        for pieces in self._joined(runs):
            span = locator.span(starts[pieces[0].first], starts[pieces[-1].last])
            windows = np.concatenate([run.windows for run in pieces])
            if (key := (public.where, windows.tobytes())) not in found:
                firsts = (n for run in pieces for n in range(run.first, run.last - PASSAGE + 1))
                found[key] = _Shared(
                    public.text[span.start : span.end],
                    [self._long[source] for source in self.index.sources(windows)],
                    {_digest(" ".join(spoken[first : first + PASSAGE])) for first in firsts},
                )
            found[key].places.append((public, span))

    def _joined(self, runs: Sequence[SharedRun]) -> list[list[SharedRun]]:
        """Join the runs from the same sources that have only a small edit between them."""
        passages, sources = [[runs[0]]], self.index.sources
        for before, run in pairwise(runs):
            near = run.first - before.last < PASSAGE
            if near and {*sources(before.windows)} == {*sources(run.windows)}:
                passages[-1].append(run)
            else:
                passages.append([run])
        return passages


def _is_passage(text: str, span: Span) -> bool:
    """Whether the span is prose enough to be found as a passage."""
    if len(words(text[span.start : span.end])) < PASSAGE:
        return False
    line = text.rfind("\n", 0, span.start) + 1
    around = prose(text[line : span.end + LONGEST_ROUTING])
    return len(words(around[span.start - line : span.end - line])) >= PASSAGE


def _long_texts(entry: Entry) -> Iterator[tuple[_Withheld, NDArray[np.uint64]]]:
    """The windows of words that a decision withholds, leaving redactions aside."""
    if entry.withheld:
        for part in entry.record.parts:
            if part.kind in {PartKind.BODY, PartKind.HIDDEN}:
                source = _Withheld(entry, Span(part.start, part.end))
                yield source, shingles(prose_words(source.text))
    elif entry.opened:
        for part in entry.hidden(included=False):
            source = _Withheld(entry, Span(part.start, part.end))
            if len(windows := shingles(prose_words(source.text))):
                # Hidden text that the record also shows is no secret.
                visible = Rendition(entry, [Span(s.start, s.end) for s in entry.sections()]).text
                yield source, np.setdiff1d(windows, shingles(prose_words(visible)))


def _longest(passages: Iterable[_Shared]) -> list[_Shared]:
    """Fold each passage into a longer one that holds it whole, so that it is settled once."""
    kept: list[_Shared] = []
    holders: defaultdict[str, list[_Shared]] = defaultdict(list)
    for shared in sorted(passages, key=lambda each: -len(each.covers)):
        shared.boilerplate = _is_boilerplate(shared)
        for longer in holders[min(shared.covers)]:
            alike = (longer.boilerplate, longer.places[0][0].where) == (
                shared.boilerplate,
                shared.places[0][0].where,
            )
            if alike and shared.covers <= longer.covers:
                longer.places += shared.places
                break
        else:
            kept.append(shared)
            for window in shared.covers:
                holders[window].append(shared)
    return kept


def _is_boilerplate(shared: _Shared) -> bool:
    entries = [public.entry for public, _ in shared.places]
    subjects = {_subject(entry) for entry in entries}
    passage = skeleton(prose(shared.text))
    for source in shared.sources:
        if len(subjects) >= BOILERPLATE_SUBJECTS:
            break
        if _subject(source.entry) not in subjects and passage in skeleton(prose(source.text)):
            subjects.add(_subject(source.entry))
    return len(subjects) >= BOILERPLATE_SUBJECTS


def _subject(entry: Entry) -> str:
    return skeleton(_REPLY.sub("", entry.record.title))


def _blocker(shared: _Shared, kind: BlockerKind) -> Blocker:
    public = shared.places[0][0]
    covers = {*shared.covers, public.where}
    if public.where is _Where.RELEASED:
        # What is accepted as going out needs no second word once it has gone.
        covers.add(_Where.PUBLISHED)
    if not shared.boilerplate:
        covers |= {f"from {source.entry.version}" for source in shared.sources}
    here = some(list(dict.fromkeys(each.entry.ref for each, _ in shared.places)))
    there = some(list(dict.fromkeys(source.entry.ref for source in shared.sources)))
    reason = f"A {kind} that is withheld in {there} "
    if public.where is _Where.PUBLISHED:
        kind = BlockerKind.PUBLISHED
        reason += f"has already been published in {here}."
    elif public.where is _Where.DESCRIPTION:
        kind = BlockerKind.DESCRIPTION
        reason += f"is in the public description of {here}."
    elif shared.boilerplate:
        kind = BlockerKind.BOILERPLATE
        reason += (
            f"would go out in {here}. It stands under several subjects, and may be boilerplate."
        )
    else:
        reason += f"would go out in {here}."
    places = [
        Place(each.entry.ref, *span)
        for each, span in shared.places
        if each.where is _Where.RELEASED
    ]
    return Blocker(
        blocker_id(covers),
        kind,
        public.entry.ref,
        reason,
        shared.text,
        tuple(dict.fromkeys(places)),
        tuple(Place(source.entry.ref, *source.span) for source in shared.sources),
        frozenset(covers),
    )


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=8).hexdigest()
