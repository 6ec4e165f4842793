"""The answerer that needs no model. It is told the answer, and looks for a way to it."""

from collections.abc import Sequence

from sunlit.language.answerers.chains import FLOOR, Search
from sunlit.language.answerers.corpus import Spot
from sunlit.language.answerers.protocol import Enquiry, Reply


class Lexical:
    """The answerer that searches for a chain of shared terms.

    A reply's strength runs from ½, for a chain at the floor, to 1 for a plain statement.
    """

    def answer(self, enquiries: Sequence[Enquiry]) -> list[Reply]:
        return [_reply(enquiry) for enquiry in enquiries]


def _reply(enquiry: Enquiry) -> Reply:
    search = Search(enquiry)
    best = next(iter(search.chains()), None)
    if best is None or best.score < FLOOR:
        return Reply("")
    support = best.spots[::-1]
    subjects = (Spot(number, search.trail.lines(number).source) for number, _ in support)
    read = tuple(spot for spot in dict.fromkeys([*support, *subjects]) if spot not in enquiry.cut)
    return Reply(enquiry.answer, support, read, 0.5 + (best.score - FLOOR) / (1 - FLOOR) / 2)
