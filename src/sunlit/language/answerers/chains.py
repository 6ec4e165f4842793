"""Searching a corpus for a short chain of sentences that leads from a question to its answer.

    score = coverage × ∏ link strengths,    coverage = Σ w(covered terms) ÷ Σ w(question's terms)

A term's weight w grows with its rarity, in English and in the corpus, and is larger in a name.
A chain starts at a line that states the answer. Each further line is near one already in the
chain or shares a name with it, and every line inherits the subject of its record.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache, reduce
from heapq import nlargest
from itertools import islice
from operator import or_

import numpy as np
from numpy.typing import NDArray

from sunlit.language.answerers.corpus import TITLE, Corpus, Postings, Spot
from sunlit.language.answerers.lines import Line, Lines, name_keys
from sunlit.language.answerers.protocol import Enquiry
from sunlit.language.answerers.terms import (
    SoughtAnswer,
    Terms,
    names,
    oddness,
    stem,
    telling,
    terms,
)
from sunlit.language.folding import words

FLOOR = 0.4
"""A chain that scores less is taken for a coincidence."""

_LONGEST = 4
_WIDTH = 16
# How many records are read for a chain's first line, and for each further one.
_STARTS, _NEIGHBOURS = 40, 8

# Factors of a question term's weight: in a name; in no record at all; when only a synonym is found.
_NAMED, _UNUSED, _SYNONYM = 1.5, 0.4, 0.6
# Strengths: of a bare surname; of a link to the next sentence, or to one within reach; of the best
# link by name, and what is left of it when the question itself has that name.
_SURNAME = 0.9
_NEXT, _NEAR, _REACH = 0.9, 0.85, 8
_STRONGEST, _ASKED = 0.95, 0.75


@dataclass(frozen=True, slots=True)
class SentenceChain:
    spots: tuple[Spot, ...]
    """From the answer outwards."""
    covered: int
    """A bit for each of the question's clues that the lines hold."""
    strength: float
    score: float


@dataclass(frozen=True, slots=True)
class _Clue:
    """Any of these terms covers this much of the question."""

    terms: frozenset[str]
    weight: float


class QuestionMemo:
    """All that is learnt about one question in one corpus, whatever is then cut from it."""

    def __init__(self, corpus: Corpus, question: str, answer: str) -> None:
        self.corpus, self.sought = corpus, SoughtAnswer(answer)
        asked = terms(question)
        self.asked = frozenset(asked)
        compares = self.sought.closed or ("or" in asked and self.sought.within(asked))
        self.compared = [key for name in names(question) * compares for key in name_keys(name)]
        """The names that a comparison is between. Lines about them need no other link."""

        clues = list(_clues(corpus, question))
        self._weights = np.array([clue.weight for clue in clues])
        self._weights /= self._weights.sum() or 1
        self._held = np.zeros((len(corpus), len(clues)), bool)
        self._bits: dict[str, int] = {}
        for number, clue in enumerate(clues):
            for term in clue.terms:
                self._held[corpus.holding(term), number] = True
                self._bits[term] = self._bits.get(term, 0) | 1 << number
        own = {*self.sought.terms}
        self._about = [
            reduce(or_, (self._bits.get(term, 0) for term in name))
            for name in _names(question)
            if not (compares or own.issuperset(name) or "".join(name).isdigit())
        ]
        self.lines = cache(lambda number: Lines(corpus.paragraph(number)))
        self.covers, self.coverage = cache(self._covers), cache(self._coverage)
        self.states, self.link = cache(self._states), cache(self._link)
        self.holding = cache(corpus.holding)

    def gains(self, paragraphs: Postings, covered: int = 0) -> NDArray[np.float64]:
        """The most that each of these paragraphs could add to a chain's coverage."""
        return np.asarray(self._held[paragraphs] @ (self._weights * ~self._unpacked(covered)))

    def held(self, number: int) -> int:
        """The clues that a paragraph holds anywhere."""
        return sum(1 << bit for bit in np.flatnonzero(self._held[number]).tolist())

    def is_about(self, covered: int) -> bool:
        """Whether every name in the question is covered, whatever else it says."""
        return bool(self._about) and all(covered & name == name for name in self._about)

    def with_answer(self) -> Postings:
        """The paragraphs that may state the answer."""
        sought, held = self.sought, np.zeros(len(self.corpus), int)
        for term in sought.terms:
            held[self.holding(term)] += sought.needed if term == sought.surname else 1
        return np.flatnonzero((held >= sought.needed) | sought.closed).astype(np.int32)

    def _covers(self, line: Line) -> int:
        covered = 0
        for term in self._bits.keys() & line.terms:
            covered |= self._bits[term]
        return covered

    def _coverage(self, covered: int) -> float:
        return float(self._weights @ self._unpacked(covered))

    def _unpacked(self, covered: int) -> NDArray[np.bool_]:
        return np.array([covered >> bit & 1 for bit in range(len(self._weights))], bool)

    def _states(self, line: Line) -> float:
        """How surely a line states the answer."""
        if self.sought.closed or self.sought.within(line.terms):
            return 1.0
        short = self.sought.surname in line.terms and any(map(self.sought.is_short_for, line.names))
        return _SURNAME * short

    def _link(self, key: Terms) -> float:
        """The strength of a link by this key. Common words, here or in English, link weakly."""
        strength = _STRONGEST * self.corpus.rarity(*key, expected=2) ** 0.25
        strength *= min(0.8 * sum(oddness(self.corpus.spelling(term)) for term in key), 1) ** 0.5
        # Whatever is on the question's topic shares the question's words.
        return float(strength * _ASKED if self.asked.issuperset(key) else strength)


trail = lru_cache(maxsize=1)(QuestionMemo)


def _names(question: str) -> list[Terms]:
    return names(question[:1].lower() + question[1:])


def _clues(corpus: Corpus, question: str) -> Iterator[_Clue]:
    named = {term for name in _names(question) for term in name}
    spellings = {stem(word): word for word in words(question)}
    for term in telling(list(spellings)) or spellings:
        word = spellings[term]
        weight = oddness(word) * corpus.rarity(term)
        if term in named:
            yield _Clue(frozenset({term}), weight * _NAMED)
        else:
            weight *= 1 if corpus.spelling(term) else _UNUSED
            yield _Clue(frozenset({term}), weight * (1 - _SYNONYM))
            yield _Clue(frozenset({term, *corpus.akin(word)}), weight * _SYNONYM)


class Search:
    """A beam search for chains in what one enquiry leaves to be read."""

    def __init__(self, enquiry: Enquiry) -> None:
        self._enquiry, self._public = enquiry, enquiry.corpus.public
        self.trail = trail(enquiry.corpus, enquiry.question, enquiry.answer)

    def chains(self, floor: float = FLOOR) -> list[SentenceChain]:
        """The chains that were tried, best first. Among equals, short and public ones lead."""
        found = beam = self._best(self._starts(), _STARTS)
        for _ in range(_LONGEST - 1):
            # A chain scores at most its strength, which every link lessens.
            bar = max([floor, *(chain.score for chain in found)])
            hopeful = (chain for chain in beam if chain.strength * _STRONGEST >= bar)
            beam = self._best((x for c in hopeful for x in self._extensions(c, bar)), _WIDTH)
            found = found + beam
        return sorted(found, key=self._merit, reverse=True)

    def proposed_mention(self) -> Spot | None:
        """The line under review that states the answer and comes closest to the question."""
        starts = (chain for chain in self._starts() if not self._public[chain.spots[0].paragraph])
        best = None if self.trail.sought.closed else max(starts, key=self._merit, default=None)
        return best.spots[0] if best else None

    def ranked(self, paragraphs: Postings, covered: int = 0) -> Iterator[tuple[int, float]]:
        """The reader's paragraphs, with what each could add, the most promising first."""
        if self._enquiry.public_only:
            paragraphs = paragraphs[self._public[paragraphs]]
        gains = self.trail.gains(paragraphs, covered)
        return ((int(paragraphs[n]), float(gains[n])) for n in np.argsort(-gains, kind="stable"))

    def _merit(self, chain: SentenceChain) -> tuple[float, int, int]:
        proposed = sum(not self._public[spot.paragraph] for spot in chain.spots)
        return chain.score, -proposed, -len(chain.spots)

    def _best(self, chains: Iterator[SentenceChain], most: int) -> list[SentenceChain]:
        """The best distinct chains.

        A sentence that many replies quote takes one place in the beam.
        """
        distinct: dict[tuple[int, frozenset[Terms]], SentenceChain] = {}
        for chain in chains:
            key = chain.covered, frozenset(self._line(spot).terms for spot in chain.spots)
            distinct[key] = max(distinct.get(key, chain), chain, key=self._merit)
        return nlargest(most, distinct.values(), key=self._merit)

    def _starts(self) -> Iterator[SentenceChain]:
        """The chains of one line that state the answer.

        Reads on for as long as a record could beat the best line, so none is ever missed.
        """
        best, fruitful = 0.0, 0
        for number, most in self.ranked(self.trail.with_answer()):
            if fruitful >= _STARTS and most < max(best, FLOOR):
                if best >= FLOOR:
                    return
                if not self.trail.is_about(self.trail.held(number)):
                    continue
            inherited = self.trail.states(self.trail.lines(number).subject) * _NEXT
            starts = [
                self._grown(None, spot, strength)
                for spot, line in self._uncut(number)
                if (strength := max(self.trail.states(line), inherited * self._inherits(spot)))
                and not line.header
            ]
            starts += self._pointing_to_answer(number)
            best = max([best, *(chain.score for chain in starts)])
            fruitful += bool(starts)
            yield from starts

    def _pointing_to_answer(self, number: int) -> Iterator[SentenceChain]:
        lines = self.trail.lines(number)
        named = {s.line: s for s, x in self._uncut(number) if x.header and self.trail.states(x)}
        for spot, _ in self._uncut(number) if named else ():
            for header in named.keys() & lines.headers_meant(spot.line):
                start = self._grown(None, named[header], self.trail.states(lines.lines[header]))
                yield self._grown(start, spot, _NEXT)

    def _extensions(self, chain: SentenceChain, bar: float) -> Iterator[SentenceChain]:
        links: dict[Spot, float] = {}
        weakest = bar / chain.strength
        for spot, strength in [*self._nearby(chain), *self._linked(chain, weakest)]:
            if spot not in chain.spots and strength >= links.get(spot, weakest):
                links[spot] = strength
        return (self._grown(chain, spot, strength) for spot, strength in links.items())

    def _nearby(self, chain: SentenceChain) -> Iterator[tuple[Spot, float]]:
        for number, at in chain.spots:
            lines = self.trail.lines(number)
            near = {lines.opening, *range(max(at - _REACH, 1), at + _REACH + 1)}
            links = {
                n: _NEXT if abs(n - at) == 1 else _NEAR
                for n in sorted(near)
                if n < len(lines.lines) and not lines.lines[n].header
            }
            for line, strength in (links | dict.fromkeys(lines.headers_meant(at), _NEXT)).items():
                if (spot := Spot(number, line)) not in self._enquiry.cut:
                    yield spot, strength

    def _linked(self, chain: SentenceChain, weakest: float) -> Iterator[tuple[Spot, float]]:
        keys = dict.fromkeys(self.trail.compared, 1.0)
        for spot in chain.spots:
            keys |= {k: s for k, s in self._keys(spot).items() if s > keys.get(k, 0)}
        keys = {k: s for k, own in keys.items() if (s := own * self.trail.link(k)) >= weakest}
        # A record is as promising as what it could add, by the strongest key that it may hold.
        reach = np.zeros(len(self._public))
        for key in sorted(keys, key=keys.__getitem__):
            reach[self.trail.holding(*key)] = keys[key]
        if self._enquiry.public_only:
            reach *= self._public
        holders = np.flatnonzero(reach).astype(np.int32)
        coverage = self.trail.coverage(chain.covered) + self.trail.gains(holders, chain.covered)
        order = holders[np.argsort(-reach[holders] * (coverage + 0.1), kind="stable")]
        inside = {spot.paragraph for spot in chain.spots}
        found = (self._sharing(number, keys, number in inside) for number in order.tolist())
        for links in islice(filter(None, islice(found, 4 * _NEIGHBOURS)), _NEIGHBOURS):
            yield from links

    def _sharing(
        self, number: int, keys: dict[Terms, float], same_record: bool
    ) -> list[tuple[Spot, float]]:
        """A record's lines that hold any of these keys. Its subject links no two of its own."""
        subject = self.trail.lines(number).subject_keys
        links = []
        for spot, line in self._uncut(number):
            own = self._keys(spot)
            shared = (own.keys() & keys.keys()).difference(subject if same_record else ())
            if shared and not line.header:
                links.append((spot, max(own[key] * keys[key] for key in shared)))
        return links

    def _keys(self, spot: Spot) -> dict[Terms, float]:
        lines = self.trail.lines(spot.paragraph)
        own = lines.lines[spot.line].keys
        return own | lines.subject_keys if self._inherits(spot) else own

    def _grown(self, chain: SentenceChain | None, spot: Spot, link: float) -> SentenceChain:
        chain = chain or SentenceChain((), 0, 1.0, 0.0)
        covered = chain.covered | self.trail.covers(self._line(spot))
        if self._inherits(spot):
            covered |= self.trail.covers(self.trail.lines(spot.paragraph).subject)
        strength = chain.strength * link
        score = round(strength * self.trail.coverage(covered), 9)
        # One line that joins the answer to all that the question names is never dismissed,
        # however differently the two are worded.
        if not chain.spots and self.trail.is_about(covered):
            score = max(score, FLOOR)
        return SentenceChain((*chain.spots, spot), covered, strength, score)

    def _inherits(self, spot: Spot) -> bool:
        """Whether a line takes on its record's subject.

        A title holds for the whole record; the name that opens an untitled one soon fades.
        """
        source = self.trail.lines(spot.paragraph).source
        in_reach = source == TITLE or spot.line - source <= _REACH
        return in_reach and (spot.paragraph, source) not in self._enquiry.cut

    def _line(self, spot: Spot) -> Line:
        return self.trail.lines(spot.paragraph).lines[spot.line]

    def _uncut(self, number: int) -> Iterator[tuple[Spot, Line]]:
        """A record's lines, the title last so that a sentence which inherits it is preferred."""
        lines = self.trail.lines(number).lines
        for at in [*range(1, len(lines)), TITLE]:
            if lines[at].terms and (spot := Spot(number, at)) not in self._enquiry.cut:
                yield spot, lines[at]
