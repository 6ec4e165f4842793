"""How often `beam` answers exactly, and how much caching and batching speed its ablation.

Takes the first few of HotpotQA's validation questions. With --full it answers all 500, which takes
about twenty minutes on one core, and ablates the first twenty that it gets right.
"""

import sys
import time
from collections.abc import Sequence
from statistics import fmean

from common import data

from sunlit.errors import MissingDependency
from sunlit.language.answerers import answerer
from sunlit.language.answerers.beam import Beam
from sunlit.language.answerers.examples import LabelledQuestion, exact_match
from sunlit.mosaic.text.ablation import ablate, protects, under_review
from sunlit.mosaic.text.cuts import Probe, ask
from sunlit.studies.text_mosaic_questions import read_questions
from sunlit.workers import batched


def score(beam: Beam, examples: Sequence[LabelledQuestion]) -> list[LabelledQuestion]:
    """Gives the questions that were answered exactly."""
    started = time.process_time()
    batches = batched((example.enquiry() for example in examples), 100)
    replies = [reply for batch in batches for reply in beam.answer(batch)]
    seconds = (time.process_time() - started) / len(examples)
    pairs = list(zip(examples, replies, strict=True))
    right = [example for example, reply in pairs if exact_match(reply.text, example.answer)]
    both = fmean({spot.paragraph for spot in r.support} == {*e.gold} for e, r in pairs)
    support = fmean(
        2 * len({*r.support} & {*e.support}) / (len(r.support) + len(e.support)) for e, r in pairs
    )
    print(
        f"{len(examples)} questions: exact match {len(right) / len(examples):.1%}, both paragraphs "
        f"{both:.1%}, supporting sentences' F1 {support:.1%}; {seconds:.1f} CPU s a question"
    )
    return right


def time_ablation(beam: Beam, examples: Sequence[LabelledQuestion]) -> None:
    """Both ways start from a question that has been answered, and try every sentence."""

    def probe(example: LabelledQuestion) -> Probe:
        beam.scorer.forget()
        beam.reader.forget()
        return Probe(beam, example.enquiry(), exact_match)

    probes = [probe(example) for example in examples]
    ask((each, frozenset()) for each in probes)
    started = time.process_time()
    cached = ablate(probes)
    halfway = time.process_time()
    afresh = [
        [spot for spot in under_review(each.enquiry()) if protects(probe(each), frozenset({spot}))]
        for each in examples
    ]
    quick, slow = halfway - started, time.process_time() - halfway
    same = sum(a == b for a, b in zip(cached, afresh, strict=True))
    print(
        f"Ablating {len(examples)}: {quick:.1f} CPU s, against {slow:.1f} afresh for each sentence "
        f"({slow / quick:.1f}×). The same sentences are found for {same} of {len(examples)}."
    )


def main() -> None:
    answered, ablated = (None, 20) if "--full" in sys.argv else (10, 3)
    examples = read_questions(data("hotpotqa", "dev.jsonl"))[:answered]
    try:
        beam = answerer("beam")
    except MissingDependency as error:
        return print(f"Skipped. {error}")
    assert isinstance(beam, Beam)
    return time_ablation(beam, score(beam, examples)[:ablated])


if __name__ == "__main__":
    main()
