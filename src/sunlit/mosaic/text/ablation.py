"""Exhaustive ablation (Rollings and Oard, 2025): redact each sentence in turn, and ask again."""

from collections.abc import Sequence

from sunlit.language.answerers.corpus import Spot
from sunlit.language.answerers.protocol import Enquiry
from sunlit.language.answerers.terms import terms
from sunlit.mosaic.text.cuts import Cut, Probe, ask


def under_review(enquiry: Enquiry) -> list[Spot]:
    """Every sentence that could be redacted, in order."""
    corpus = enquiry.corpus
    return [
        Spot(number, line)
        for number in range(len(corpus))
        if not corpus.public[number]
        for line in range(1, len(corpus.paragraph(number).lines))
    ]


def ablate(probes: Sequence[Probe]) -> list[list[Spot]]:
    """For each probe, the sentences whose redaction alone spoils its answer, earliest first."""
    tried = [(probe, under_review(probe.enquiry)) for probe in probes]
    ask((probe, frozenset({spot})) for probe, spots in tried for spot in spots)
    return [[s for s in spots if protects(probe, frozenset({s}))] for probe, spots in tried]


def protects(probe: Probe, cut: Cut) -> bool:
    return not probe.reply(cut).failure and not probe.exposure(cut)


def answer_match(enquiry: Enquiry) -> list[Spot]:
    """The baseline nominator: the sentences under review that hold the answer."""
    answer = f" {' '.join(terms(enquiry.answer))} "
    lines = ((spot, terms(enquiry.corpus.line(spot))) for spot in under_review(enquiry))
    return [spot for spot, said in lines if answer in f" {' '.join(said)} "]
