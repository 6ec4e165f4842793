"""How often `lexical` cuts the right sentence, and how often it cuts for nothing.

Each of HotpotQA's bridge questions is a secret, and each paragraph a record under its title.
Takes the first 100 validation questions, or with --full all of them.
"""

import sys
import time
from collections.abc import Callable, Sequence
from statistics import fmean

from common import data

from sunlit.language.answerers.corpus import Paragraph
from sunlit.language.answerers.examples import LabelledQuestion
from sunlit.mosaic.findings import Finding
from sunlit.mosaic.material import Source
from sunlit.mosaic.secrets import Question
from sunlit.mosaic.text.questions import assess_questions
from sunlit.records import Record, Span
from sunlit.studies.text_mosaic_questions import read_questions

Roles = Callable[[LabelledQuestion], tuple[Sequence[int], Sequence[int]]]
"""The paragraphs that are under review, and those that are closed. The rest are public."""


def distractors(example: LabelledQuestion) -> list[int]:
    return [number for number in range(len(example.paragraphs)) if number not in example.gold]


TRIALS: dict[str, Roles] = {
    "supporting paragraph under review": lambda each: (each.gold[:1], ()),
    "a distractor under review": lambda each: (distractors(each)[:1], ()),
    "supporting closed, distractors under review": lambda each: (distractors(each), each.gold[:1]),
}


def text_of(paragraph: Paragraph) -> str:
    return f"{paragraph.title}\n\n{' '.join(paragraph.sentences)}"


def assess(
    asked: list[LabelledQuestion], held: list[LabelledQuestion], roles: Roles
) -> list[Finding]:
    """One collection of all that is `held`. A paragraph that recurs takes its strictest role."""
    texts = {p.title: text_of(p) for example in held for p in example.paragraphs}
    reviewed, closed = (
        {each.paragraphs[number].title for each in asked for number in roles(each)[side]}
        for side in (0, 1)
    )
    sources = [Source(ref, Record.of(text), (Span(0, len(text)),)) for ref, text in texts.items()]
    return assess_questions(
        [Question(each.question, each.answer) for each in asked],
        [each for each in sources if each.ref not in reviewed and each.ref not in closed],
        [each for each in sources if each.ref in reviewed and each.ref not in closed],
        withheld=[each.record for each in sources if each.ref in closed],
    )


def is_hit(example: LabelledQuestion, found: Finding) -> bool:
    """Whether the cut takes most of a supporting sentence of the paragraph under review."""
    paragraph = example.paragraphs[example.gold[0]]
    for number, line in example.support:
        if number == example.gold[0]:
            start = text_of(paragraph).index(
                sentence := paragraph.lines[line], len(paragraph.title)
            )
            places = (place for place in found.cut if place.ref == paragraph.title)
            taken = (min(p.end, start + len(sentence)) - max(p.start, start) for p in places)
            if sum(max(each, 0) for each in taken) > len(sentence) / 2:
                return True
    return False


def show(
    trial: str, asked: list[LabelledQuestion], findings: list[Finding], seconds: float
) -> None:
    cuts = [len(found.cut) for found in findings if found.cut]
    print(
        f"  {trial:44} cut proposed {len(cuts) / len(asked):6.1%}"
        f"  with a supporting sentence {fmean(map(is_hit, asked, findings)):6.1%}"
        f"  mean length {fmean(cuts or [0]):.2f}  {1000 * seconds / len(asked):4.0f} ms a secret"
    )


def main() -> None:
    held = read_questions(data("hotpotqa", "dev.jsonl"))
    asked = [
        each for each in held[: None if "--full" in sys.argv else 100] if each.kind == "bridge"
    ]
    paragraphs = len({paragraph.title for each in held for paragraph in each.paragraphs})
    for together in False, True:
        among = f"{paragraphs:,} paragraphs" if together else "its own paragraphs"
        print(f"{len(asked)} bridge questions, each among {among}")
        for trial, roles in TRIALS.items():
            started = time.process_time()
            if together:
                findings = assess(asked, held, roles)
            else:
                findings = [assess([each], [each], roles)[0] for each in asked]
            show(trial, asked, findings, time.process_time() - started)


if __name__ == "__main__":
    main()
