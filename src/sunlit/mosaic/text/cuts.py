"""Asking again with lines redacted, and the search for the fewest that protect a secret."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from sunlit.language.answerers.corpus import TITLE, Spot
from sunlit.language.answerers.protocol import Answerer, Enquiry, Reply, Unanswered
from sunlit.mosaic.findings import Limits

Cut = frozenset[Spot]
Judge = Callable[[str, str], bool]
"""Whether a reply, the first argument, gives the answer."""

LONGEST_CUT = 100
"""A secret that takes more distinct sentences than this is what the records are about."""
# Beyond this many, the evidence is cut as it comes, since comparing choices takes quadratic time.
_CAREFUL = 12


class Probe:
    """One answerer's attempts on one secret. No attempt is made twice."""

    def __init__(self, answerer: Answerer, enquiry: Enquiry, judge: Judge) -> None:
        self.answerer, self.enquiry, self._judge = answerer, enquiry, judge
        self.replies: dict[Cut | None, Reply] = {}

    def reply(self, cut: Cut | None = frozenset()) -> Reply:
        """The reply once `cut` is made; for None, from public text alone."""
        ask([(self, cut)])
        return self.replies[cut]

    def exposure(self, cut: Cut | None = frozenset()) -> float:
        """The exposure once `cut` is made.

        Raises `Unanswered` where there is no reply, lest that pass for a protection.
        """
        if (reply := self.reply(cut)).failure:
            raise Unanswered(reply.failure)
        return reply.strength if self._judge(reply.text, self.enquiry.answer) else 0.0

    def exposures(self, cuts: Sequence[Cut]) -> list[float]:
        """The exposure under each cut, worked out in one batch."""
        ask((self, cut) for cut in cuts)
        return [self.exposure(cut) for cut in cuts]

    def public(self) -> float:
        """The exposure from public text, including any way that only the wider search found."""
        found = [c for c, r in self.replies.items() if r.text and not self.proposed(r.read)]
        return max(map(self.exposure, [None, *found]))

    def proposed(self, spots: Iterable[Spot]) -> list[Spot]:
        return [spot for spot in spots if not self.enquiry.corpus.public[spot.paragraph]]


def ask(attempts: Iterable[tuple[Probe, Cut | None]]) -> None:
    """Make, in one batch, those of these attempts that are new. The probes share an answerer."""
    new = [(probe, cut) for probe, cut in dict.fromkeys(attempts) if cut not in probe.replies]
    enquiries = [
        replace(probe.enquiry, cut=cut or frozenset(), public_only=cut is None)
        for probe, cut in new
    ]
    replies = new[0][0].answerer.answer(enquiries) if new else []
    for (probe, cut), reply in zip(new, replies, strict=True):
        probe.replies[cut] = reply


def protect(probe: Probe, limits: Limits, made: Cut = frozenset()) -> Cut:
    """The lines to cut, besides those of `made`, so that the exposure is no longer raised.

    Greedy: ablate each line that a reply rests on, cut the one that lowers the exposure most,
    and ask again. Then restore any line that later ones have made needless. A sentence is cut
    together with all its copies.
    """

    def exposed(cut: Cut) -> bool:
        return (exposure := probe.exposure(cut)) > 0 and limits.raised(probe.public(), exposure)

    chosen: list[Cut] = []
    while len(chosen) < LONGEST_CUT and exposed(cut := made.union(*chosen)):
        chosen.append(_most_dangerous(probe, cut, limits, compare=len(chosen) < _CAREFUL))
    for lines in chosen[-2::-1] if len(chosen) <= _CAREFUL else ():
        if not exposed(made.union(*(other for other in chosen if other != lines))):
            chosen.remove(lines)
    return frozenset().union(*chosen) - made


def _most_dangerous(probe: Probe, cut: Cut, limits: Limits, *, compare: bool) -> Cut:
    """The line, with its copies, whose cut lowers the exposure most.

    Sentences come before titles, which others need in order to make sense of a record.
    """
    reply, corpus = probe.reply(cut), probe.enquiry.corpus
    cited = probe.proposed(spot for spot in reply.support if spot in reply.read)
    rest = probe.proposed(spot for spot in reply.read if spot not in cited)
    tried: dict[Cut, float] = {}
    for spots in cited, sorted(rest, key=lambda spot: spot.line == TITLE):
        choices = [corpus.copies(spot) for spot in spots]
        if choices and not compare:
            return choices[-1]
        tried |= zip(choices, probe.exposures([cut | lines for lines in choices]), strict=True)
        if tried and not limits.raised(probe.public(), min(tried.values())):
            break
    return min(tried, key=tried.__getitem__)
