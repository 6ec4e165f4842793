"""Same-document mosaicing: what is found through OCR noise, and how the time grows.

Each of 300 Wikipedia paragraphs has one sentence withheld. Its other version is re-wrapped, quoted,
and has a share of its letters misread. Exact runs of twelve words are the comparison.
"""

import random
import string
import time
from statistics import fmean
from textwrap import fill, indent

from common import data

from sunlit.language.folding import words
from sunlit.language.passages import PASSAGE, PassageIndex, shingles
from sunlit.leaks.gaps import KnownGaps, MarkedGaps
from sunlit.records import Span
from sunlit.studies.text_mosaic_questions import read_questions

TRIED = 300


def scanned(text: str, noise: float, chance: random.Random) -> str:
    """Of the letters that are misread, most become another, and some none or two."""

    def read(letter: str) -> str:
        if chance.random() >= noise:
            return letter
        return "".join(chance.choices(string.ascii_lowercase, k=chance.choice([0, 1, 1, 1, 2])))

    return indent(fill("".join(map(read, text)), 60), "> ")


def recall(cases: list[tuple[str, Span]]) -> None:
    withheld = KnownGaps((n, text, [gap]) for n, (text, gap) in enumerate(cases))
    exact = PassageIndex(shingles(words(text[slice(*gap)])) for text, gap in cases)
    for noise in 0, 0.02, 0.05, 0.1:
        chance = random.Random(0)
        copies = [scanned(text, noise, chance) for text, _ in cases]
        released = [
            " [REDACTED] ".join(scanned(part, noise, chance) for part in (text[:a], text[b:]))
            for text, (a, b) in cases
        ]
        redacted = MarkedGaps((n, text, False) for n, text in enumerate(released))
        shares = (
            fmean(n in holders(withheld, copy) for n, copy in enumerate(copies)),
            fmean(any(exact.runs(shingles(words(copy)))) for copy in copies),
            fmean(n in holders(redacted, text) for n, (text, _) in enumerate(cases)),
            fmean(n in holders(withheld, text) for n, text in enumerate(released)),
            fmean(
                n in holders(redacted, f"{t[:a]} █ {t[b:]}") for n, (t, (a, b)) in enumerate(cases)
            ),
        )
        line = "already public {:.1%} (by exact runs {:.1%}), about to be opened {:.1%}; "
        line += "warned though both withhold it {:.1%} and {:.1%}"
        print(f"{noise:4.0%} misread: {line.format(*shares)}")


def holders(index: KnownGaps[int] | MarkedGaps[int], text: str) -> set[int]:
    return {each.holder for each in index.overlaps(text)}


def growth(texts: list[str]) -> None:
    for size in len(texts) // 10, len(texts):
        started = time.process_time()
        closed, public = texts[: size // 8], texts[size // 8 : size]
        index = KnownGaps((n, text, [Span(0, len(text))]) for n, text in enumerate(closed))
        matched = sum(bool(holders(index, text)) for text in public)
        print(
            f"{len(closed):,} closed against {len(public):,} other paragraphs: "
            f"{time.process_time() - started:.2f} CPU s; {matched} share a passage"
        )


def main() -> None:
    examples = read_questions(data("hotpotqa", "dev.jsonl"))
    paragraphs = list({p.title: p for each in examples for p in each.paragraphs}.values())
    random.Random(0).shuffle(paragraphs)
    cases = []
    for first, second, *rest in (p.sentences for p in paragraphs if len(p.sentences) > 2):
        if len(words(second)) >= PASSAGE:
            gap = Span(len(first) + 1, len(first) + 1 + len(second))
            cases.append((" ".join([first, second, *rest]), gap))
    recall(cases[:TRIED])
    growth([" ".join(paragraph.sentences) for paragraph in paragraphs])


if __name__ == "__main__":
    main()
