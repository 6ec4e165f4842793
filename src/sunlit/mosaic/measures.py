"""The measures of Rollings and Oard (2025), which text and graphs share."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TypeVar

T = TypeVar("T", bound=Hashable)

_FUSION = 60


@dataclass(frozen=True, slots=True)
class ExposureMeasures:
    """One evaluator's row of the paper's tables. Each exposure is a mean over the secrets."""

    exposure: float
    reducible: float
    """What the evaluator's own best single redaction removes."""
    irreducible: float
    reducible_by_cuts: float
    nominators: dict[str, float | None]
    """The fraction of `reducible` that each other nominator removes."""


def measure(
    exposures: Collection[float],
    own: Collection[float],
    by_cuts: Collection[float],
    others: Mapping[str, Collection[float]],
) -> ExposureMeasures:
    """The measures, from each secret's exposure and its drop under each way of redacting."""
    exposure, reducible = fmean(exposures), fmean(own)
    fractions = {name: fraction(drops, own) for name, drops in others.items()}
    return ExposureMeasures(exposure, reducible, exposure - reducible, fmean(by_cuts), fractions)


def fraction(drops: Iterable[float], own: Iterable[float]) -> float | None:
    """The share of an evaluator's own reduction that another nominator achieves.

    Σ drops ÷ Σ own drops. It is negative if the redactions did harm, and None over nothing.
    """
    return float(sum(drops) / total) if (total := sum(own)) > 0 else None


def paired_t(first: Iterable[float], second: Iterable[float]) -> float | None:
    """The two-sided p of a paired t-test, or None where the differences do not vary."""
    from scipy.stats import ttest_1samp

    differences = [a - b for a, b in zip(first, second, strict=True)]
    return float(ttest_1samp(differences, 0).pvalue) if len(set(differences)) > 1 else None


def fuse(rankings: Iterable[Sequence[T]]) -> list[T]:
    """Reciprocal rank fusion (Cormack et al., 2009): best first, by Σ 1 / (60 + rank)."""
    scores: defaultdict[T, float] = defaultdict(float)
    for ranking in rankings:
        for rank, item in enumerate(ranking, start=1):
            scores[item] += 1 / (_FUSION + rank)
    return sorted(scores, key=lambda item: -scores[item])
