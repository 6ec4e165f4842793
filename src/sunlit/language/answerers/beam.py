"""Beam search over chains of paragraphs, then a reader (Zhang et al., NAACL 2024).

A cross-encoder scores each paragraph alone. At each further hop, cheap signs of a link choose a few
longer chains, and the cross-encoder scores their supporting sentences together. The reader writes
an answer, which may be yes or no, from the supporting sentences of the best chain.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from heapq import nlargest
from itertools import combinations
from math import log

from sunlit.language.answerers.corpus import REDACTED, Paragraph, Spot
from sunlit.language.answerers.lines import ONE_WORD_NAME, Lines
from sunlit.language.answerers.memo import Memo
from sunlit.language.answerers.protocol import Enquiry, Reply
from sunlit.language.answerers.retrieval import Excerpt, excerpts, lines_read
from sunlit.language.answerers.terms import Terms, telling, terms

ChainScorer = Callable[[list[tuple[str, str]]], list[float]]
Reader = Callable[[list[str]], list[str]]
_Hops = tuple[int, ...]

LONGEST_ANSWER = 24

_WIDTH = 3
_SUPPORTING = 4
_SUPPORT_FROM = -2.2


class Beam:
    def __init__(self, scorer: ChainScorer, reader: Reader) -> None:
        self.scorer, self.reader = Memo(scorer), Memo(reader)

    def answer(self, enquiries: Sequence[Enquiry]) -> list[Reply]:
        contexts = [Context(each.question, excerpts(each), self.scorer) for each in enquiries]
        # HotpotQA's questions take two paragraphs. In a collection, a third may complete the chain.
        chains = [c.best(2 + e.retrieve) for c, e in zip(contexts, enquiries, strict=True)]
        asked = [(context, chain) for context, chain in zip(contexts, chains, strict=True) if chain]
        answers = iter(self.reader([context.prompt(chain) for context, chain in asked]))
        return [
            Reply(next(answers), context.support(chain), lines_read(context.excerpts))
            if chain
            else Reply("")
            for context, chain in zip(contexts, chains, strict=True)
        ]


class Context:
    """One question's paragraphs. The weights were fitted to HotpotQA's training questions."""

    def __init__(self, question: str, read: list[Excerpt], scorer: ChainScorer) -> None:
        self.question, self.excerpts, self._scorer = question, read, scorer
        self.alone = scorer([(question, each.text) for each in read])
        self._asked = telling(terms(question))
        self._lines = [Lines(Paragraph(each.title, each.lines[1:])) for each in read]
        self._terms = [telling(terms(each.text)) for each in read]
        spread = Counter(term for held in self._terms for term in {*held})
        self._weights = {t: log((len(read) + 1) / max(spread[t], 1)) for t in self._asked}
        names = [
            {
                key
                for line in each.lines
                for key, kind in line.keys.items()
                if kind >= ONE_WORD_NAME and not self._weights.keys() >= {*key}
            }
            for each in self._lines
        ]
        holders = Counter(key for keys in names for key in keys)
        self._rare = [{key for key in keys if holders[key] == 2} for keys in names]

    def best(self, hops: int) -> _Hops:
        """The best chain of `hops` paragraphs, or of as many as there are."""
        beam: list[_Hops] = [(number,) for number in range(len(self.excerpts))]
        for _ in range(1, min(hops, len(self.excerpts))):
            beam = self.candidates(beam, _WIDTH)
            together = self._scorer([(self.question, self.digest(chain)) for chain in beam])
            scores = {c: self.promise(c) + s for c, s in zip(beam, together, strict=True)}
            beam.sort(key=scores.__getitem__, reverse=True)
        return beam[0] if beam else ()

    def candidates(self, beam: list[_Hops], most: int) -> list[_Hops]:
        """The most promising ways to add a paragraph, each with its best paragraph first."""
        longer = dict.fromkeys(
            tuple(sorted({*chain, number}, key=lambda n: (-self.alone[n], n)))
            for chain in beam
            for number in range(len(self.alone))
            if number not in chain
        )
        return nlargest(most, longer, key=self.promise)

    def promise(self, chain: _Hops) -> float:
        """What a chain has going for it, short of reading it as a whole."""
        held = {term for number in chain for term in self._terms[number]}
        covered = sum(weight for term, weight in self._weights.items() if term in held)
        links = sorted((self._link(a, b) for a, b in combinations(chain, 2)), reverse=True)
        return (
            0.45 * self.alone[chain[0]]
            + 0.15 * sum(self.alone[number] for number in chain[1:])
            + 3.2 * sum(map(self._is_asked_about, chain))
            + sum(links[: len(chain) - 1])
            + 8.0 * covered / (sum(self._weights.values()) or 1)
        )

    def support(self, chain: _Hops) -> tuple[Spot, ...]:
        """The chain's supporting sentences, the surest first."""
        odds = {
            self.excerpts[number].spots[line]: each
            for number in chain
            for line, each in self._supporting(number, chain).items()
        }
        return tuple(sorted(odds, key=odds.__getitem__, reverse=True))

    def digest(self, chain: _Hops) -> str:
        # Ablation must not reorder the paragraphs, or the reader would have to read them again.
        order = sorted(chain, key=lambda number: (not self._is_asked_about(number), number))
        return "\n".join(
            self.excerpts[number].quoting(sorted(self._supporting(number, chain)))
            for number in order
        )

    def prompt(self, chain: _Hops) -> str:
        return f"{self.digest(chain)}\n\nAnswer this from the text above: {self.question}"

    def _supporting(self, number: int, chain: _Hops) -> dict[int, float]:
        """The log odds of each sentence that is likely to bear on the question; at least one."""
        excerpt, lines = self.excerpts[number], self._lines[number]
        left = [n for n, text in enumerate(excerpt.lines) if n and text != REDACTED]
        scores = self._scorer([(self.question, excerpt.quoting([n])) for n in left])
        wanted = self._weights.keys() - {*lines.subject.terms}
        uses = Counter(term for n in left for term in wanted.intersection(lines.lines[n].terms))
        odds = {}
        for n, score in zip(left, scores, strict=True):
            line, others = lines.lines[n], [other for other in chain if other != number]
            held = wanted.intersection(line.terms)
            bridges = any(
                _holds(telling(line.terms), self._lines[other].name)
                or not (self._rare[other] & self._rare[number]).isdisjoint(line.keys)
                for other in others
            )
            matches = sum(6.9 if uses[term] == 1 else 0.9 for term in sorted(held))
            odds[n] = 0.38 * (score - max(scores)) + matches / (len(self._weights) or 1) - 1.3
            odds[n] += 2.1 * (n == lines.opening) + 2.0 * bridges
        best = nlargest(_SUPPORTING, odds, key=odds.__getitem__)
        return {n: odds[n] for n in best if n == best[0] or odds[n] > _SUPPORT_FROM}

    def _is_asked_about(self, number: int) -> bool:
        return _holds(self._asked, self._lines[number].name)

    def _link(self, one: int, other: int) -> float:
        """The strength of the link between two paragraphs.

        Strongest when one paragraph names the other's subject and the question does not.
        """
        strengths = [1.0 * bool(self._rare[one] & self._rare[other])]
        for a, b in (one, other), (other, one):
            name = self._lines[b].name
            if _holds(self._terms[a], name) and not _holds(self._lines[a].name, name):
                strengths.append(1.5 if self._is_asked_about(b) else 5.7)
        return max(strengths)


def _holds(sequence: Terms, name: Terms) -> bool:
    return bool(name) and f" {' '.join(name)} " in f" {' '.join(sequence)} "
