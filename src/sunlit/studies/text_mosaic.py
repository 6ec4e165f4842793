"""Sentence redaction against question answerers: section 3 of Rollings and Oard (2025).

Each question is a secret. The paragraph of its first supporting fact is under review, and the rest
are public. An evaluator exposes the secret if it gives the answer exactly.
"""

import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from math import comb
from pathlib import Path
from statistics import fmean

from scipy.stats import binomtest

from sunlit.errors import BadInput
from sunlit.language.answerers import answerer, family
from sunlit.language.answerers.corpus import TITLE, Spot
from sunlit.language.answerers.examples import LabelledQuestion, exact_match
from sunlit.language.answerers.protocol import Answerer, Unanswered
from sunlit.mosaic.findings import Limits
from sunlit.mosaic.measures import ExposureMeasures, fuse, measure
from sunlit.mosaic.text.ablation import ablate, answer_match, protects, under_review
from sunlit.mosaic.text.cuts import Cut, Probe, ask, protect
from sunlit.progress import Progress, quietly
from sunlit.studies.text_mosaic_questions import read_questions
from sunlit.workers import batched

BASELINE, RANDOM, ENSEMBLE = "answer-match", "random", "ensemble"
SIGNIFICANT = 0.05

_AT_ONCE = 32


@dataclass(frozen=True, slots=True)
class CutCounts:
    """Counts of the questions that an evaluator answers, but not from public text alone."""

    needed: int
    protected: int
    by_one_sentence: int
    with_title: int
    sentences: float | None
    """The mean length of a cut."""


@dataclass(frozen=True, slots=True)
class Suggestions:
    """How often the evaluator's own evidence is a sentence that protects, when there is one."""

    first: float
    one_at_random: float
    any: float
    as_many_at_random: float


@dataclass(frozen=True, slots=True)
class Evaluator(ExposureMeasures):
    public: float
    """The part of `exposure` that is also answered from the public paragraphs alone."""
    cuts: CutCounts
    suggestions: Suggestions | None
    p_values: dict[str, dict[str, float]]
    """For each nominator, the chance of doing so much better than each other by luck."""
    failures: int
    """The questions on which some reply was unusable. No such reply counts as a protection."""

    def beats(self, nominator: str, *, same_model: bool) -> bool:
        """Whether it is significantly better than all other prompts, or than all other models."""
        rivals = self.p_values[nominator].items()
        kin = family(nominator)
        found = [p for n, p in rivals if n != ENSEMBLE and (family(n) == kin) == same_model]
        return bool(found) and max(found) < SIGNIFICANT


@dataclass(frozen=True, slots=True)
class TextMosaic:
    questions: int
    evaluators: dict[str, Evaluator]


@dataclass(slots=True)
class _Outcome:
    """What one evaluator made of one question."""

    sentences: int
    exposed: bool = False
    public: bool = False
    failed: bool = False
    breaking: list[Spot] = field(default_factory=list)
    suggested: list[Spot] = field(default_factory=list)
    cut: Cut = frozenset()
    """Empty unless it protects."""


def study_text_mosaic(
    questions: Path,
    models: Sequence[str] = ("lexical",),
    *,
    limit: int | None = None,
    seed: int = 0,
    endpoint: str | None = None,
    allow_remote: bool = False,
    progress: Progress = quietly,
) -> TextMosaic:
    """Table 1, on the first `limit` questions. `seed` draws the random nominator's sentences."""
    examples = read_questions(questions)[:limit]
    names = [name for name in dict.fromkeys(map(str.strip, models)) if name not in {"", BASELINE}]
    if not names:
        raise BadInput(f"Name an answerer, such as lexical. {BASELINE} only nominates.")
    answerers = {n: answerer(n, endpoint=endpoint, allow_remote=allow_remote) for n in names}
    return compare(examples, answerers, seed, progress)


def compare(
    examples: Sequence[LabelledQuestion],
    answerers: Mapping[str, Answerer],
    seed: int = 0,
    progress: Progress = quietly,
) -> TextMosaic:
    """Every answerer as evaluator, against every other as nominator."""
    outcomes: dict[str, list[_Outcome]] = {name: [] for name in answerers}
    matches: list[list[Spot]] = []
    drawn, chance = [], random.Random(seed)
    for batch in batched(examples, _AT_ONCE):
        progress("Asking and ablating", len(matches), len(examples))
        enquiries = [example.enquiry() for example in batch]
        matches += map(answer_match, enquiries)
        drawn += [chance.sample(s, min(len(s), 1)) for s in map(under_review, enquiries)]
        for name, each in answerers.items():
            outcomes[name] += _outcomes([Probe(each, one, exact_match) for one in enquiries])
    rankings = {BASELINE: matches} | {n: [o.breaking for o in own] for n, own in outcomes.items()}
    evaluators = {}
    for name, own in outcomes.items():
        others = {other: ranking for other, ranking in rankings.items() if other != name}
        if len(others) > 1:
            others[ENSEMBLE] = [fuse(each) for each in zip(*others.values(), strict=True)]
        evaluators[name] = _evaluator(own, {RANDOM: drawn} | others)
    return TextMosaic(len(examples), evaluators)


def _outcomes(probes: list[Probe]) -> Iterator[_Outcome]:
    ask((probe, frozenset()) for probe in probes)
    exposed = [probe for probe in probes if not probe.reply().failure and probe.exposure()]
    breaking = dict(zip(exposed, ablate(exposed), strict=True))
    ask((probe, None) for probe in exposed)
    for probe in probes:
        outcome = _Outcome(len(under_review(probe.enquiry)), exposed=probe in breaking)
        if outcome.exposed:
            outcome.breaking = breaking[probe]
            outcome.suggested = [s for s in probe.proposed(probe.reply().support) if s.line]
            with suppress(Unanswered):
                cut = frozenset() if probe.public() else protect(probe, Limits())
                outcome.public = bool(probe.public())
                outcome.cut = cut if protects(probe, cut) else frozenset()
        outcome.failed = any(reply.failure for reply in probe.replies.values())
        yield outcome


def _evaluator(outcomes: list[_Outcome], nominators: dict[str, list[list[Spot]]]) -> Evaluator:
    """One evaluator's row of the table. A nominator's choice is the first of its ranking."""
    wins = {
        name: [bool(r) and r[0] in o.breaking for o, r in zip(outcomes, rankings, strict=True)]
        for name, rankings in nominators.items()
    }
    row = measure(
        [each.exposed for each in outcomes],
        [bool(each.breaking) for each in outcomes],
        [bool(each.breaking or each.cut) for each in outcomes],
        wins,
    )
    return Evaluator(
        row.exposure,
        row.reducible,
        row.irreducible,
        row.reducible_by_cuts,
        row.nominators,
        fmean(each.public for each in outcomes),
        _cuts([each for each in outcomes if each.exposed and not each.public]),
        _suggestions([each for each in outcomes if each.breaking]),
        {a: {b: _sign_test(wins[a], wins[b]) for b in wins if b != a} for a in wins},
        sum(each.failed for each in outcomes),
    )


def _cuts(needed: list[_Outcome]) -> CutCounts:
    cuts = [each.cut for each in needed if each.cut]
    return CutCounts(
        len(needed),
        sum(bool(each.cut or each.breaking) for each in needed),
        sum(bool(each.breaking) for each in needed),
        sum(any(spot.line == TITLE for spot in cut) for cut in cuts),
        fmean(map(len, cuts)) if cuts else None,
    )


def _suggestions(reducible: list[_Outcome]) -> Suggestions | None:
    """How often the evaluator's evidence protects, beside chance.

    If b of n sentences protect, k at random hold one with chance 1 − C(n−b, k) ÷ C(n, k).
    """

    def by_chance(each: _Outcome, drawn: int) -> float:
        return 1 - comb(each.sentences - len(each.breaking), drawn) / comb(each.sentences, drawn)

    if not reducible:
        return None
    return Suggestions(
        fmean(any(spot in each.breaking for spot in each.suggested[:1]) for each in reducible),
        fmean(by_chance(each, 1) for each in reducible),
        fmean(any(spot in each.breaking for spot in each.suggested) for each in reducible),
        fmean(by_chance(each, len(each.suggested)) for each in reducible),
    )


def _sign_test(one: list[bool], other: list[bool]) -> float:
    """The one-sided binomial test, over the questions on which exactly one of the two succeeds."""
    differing = [a for a, b in zip(one, other, strict=True) if a != b]
    if not differing:
        return 1.0
    return float(binomtest(sum(differing), len(differing), alternative="greater").pvalue)
