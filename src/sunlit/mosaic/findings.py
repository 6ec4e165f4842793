"""What the mosaic check takes and gives, whether a secret is a triple or a question."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from sunlit.mosaic.secrets import Secret
from sunlit.records import Place, Triple


@dataclass(frozen=True, slots=True)
class Fact:
    """A triple that was proposed for release as such, and not read from a record."""

    triple: Triple


Origin = Fact | Place
"""Where a reader gets a triple or a sentence from, and so what to withhold to take it back."""


class Verdict(StrEnum):
    EXPOSED = "exposed"
    UNASSESSED = "not assessed"
    RAISED = "raised"
    """Beyond the margin, but under the threshold."""
    PUBLIC = "inferable already"
    NOT_INFERRED = "not inferred"


@dataclass(frozen=True, slots=True)
class Limits:
    """How much exposure a team tolerates."""

    threshold: float = 0.5
    margin: float = 0.05

    def raised(self, public: float, exposure: float) -> bool:
        """Whether the release adds enough for a cut to be proposed."""
        # Rounded, since 0.25 - 0.2 exceeds 0.05 in floating point.
        return round(exposure - public, 9) > self.margin

    def verdict(self, public: float | None, exposure: float | None) -> Verdict:
        if public is None or exposure is None:
            return Verdict.UNASSESSED
        if self.raised(public, exposure):
            return Verdict.EXPOSED if exposure >= self.threshold else Verdict.RAISED
        return Verdict.PUBLIC if max(public, exposure) >= self.threshold else Verdict.NOT_INFERRED

    def blocks(self, public: float | None, exposure: float | None) -> bool:
        return self.verdict(public, exposure) in {Verdict.EXPOSED, Verdict.UNASSESSED}


@dataclass(frozen=True, slots=True)
class ChainLink:
    """One step of an inference: a sentence, or a triple and the sentences that state it."""

    text: str
    public: bool
    places: tuple[Place, ...] = ()
    triple: Triple | None = None


@dataclass(frozen=True, slots=True)
class Chain:
    """The steps by which an evaluator reaches a secret."""

    evaluator: str
    links: tuple[ChainLink, ...]
    rule: str = ""
    """The rule that the links follow, in words, if the evaluator has one."""
    score: float | None = None


@dataclass(frozen=True, slots=True)
class Trial:
    """One evaluator's exposures, each from 0 to 1. They are None if it met a `failure`."""

    evaluator: str
    public: float | None = None
    exposure: float | None = None
    after: float | None = None
    failure: str | None = None
    """Never quotes a record or a secret."""


@dataclass(frozen=True, slots=True)
class Finding:
    """A secret's exposures, the evidence for them, and the cut that would protect it."""

    secret: Secret
    public: float | None
    """The exposure from public material alone; None if the secret could not be assessed."""
    exposure: float | None
    """With everything that is proposed for release."""
    after: float | None
    """Once all cuts are made."""
    cut: tuple[Origin, ...] = ()
    evidence: tuple[Chain, ...] = ()
    evaluators: tuple[Trial, ...] = ()
    note: str = ""
    """Why it was not assessed, or why no cut helps. Never quotes a record or a secret."""

    def standing(self, link: ChainLink) -> Literal["public", "under review", "cut"]:
        if link.public:
            return "public"
        sources = link.places or ((Fact(link.triple),) if link.triple else ())
        return "cut" if sources and all(each in self.cut for each in sources) else "under review"


@dataclass(frozen=True, slots=True, kw_only=True)
class ListedFinding(Finding):
    """A finding for a secret on a team's list."""

    id: str
    confirmed: bool
    """False for one that was derived from withheld text. It warns, and does not block."""
    blocks: bool
    verdict: Verdict
    passages: tuple[str, ...] = ()
    """The words of each item of the cut."""
    named_together: tuple[Place, ...] = ()
    """Sentences left after the cut that name both ends of a confirmed triple. Read these."""


def finding(
    secret: Secret,
    trials: Iterable[Trial],
    cut: Iterable[Origin] = (),
    evidence: Iterable[Chain] = (),
    note: str = "",
) -> Finding:
    """The highest exposures over the evaluators. If any failed, the secret was not assessed."""
    tried = tuple(trials)
    failures = dict.fromkeys(trial.failure for trial in tried if trial.failure)
    return Finding(
        secret,
        _highest([trial.public for trial in tried]),
        _highest([trial.exposure for trial in tried]),
        _highest([trial.after for trial in tried]),
        tuple(cut),
        tuple(evidence),
        tried,
        " ".join([*failures, note]).strip(),
    )


def _highest(exposures: list[float | None]) -> float | None:
    known = [each for each in exposures if each is not None]
    return max(known, default=None) if len(known) == len(exposures) else None
