"""What each classifier is made of."""

from dataclasses import dataclass
from enum import Enum, auto

from sunlit.errors import choose
from sunlit.graph.embeddings import EMBEDDINGS, available
from sunlit.sensitivity.relations import COMPOSITIONS
from sunlit.sensitivity.validation import COSTS
from sunlit.sensitivity.views import ANALYSED


class Learner(Enum):
    TERMS = auto()
    """A linear SVM on TF-IDF, with the classes weighted equally."""
    SAMPLED_TERMS = auto()
    """As TERMS, with the larger class down-sampled instead."""
    TELLING_TERMS = auto()
    """As TERMS, with each term also weighted by how unevenly the two classes use it."""
    DENSE = auto()
    """A linear SVM on standardised columns."""
    NONE = auto()
    """The view is a score already."""

    @property
    def dense(self) -> bool:
        return self in {Learner.DENSE, Learner.NONE}


@dataclass(frozen=True, slots=True)
class Member:
    view: str
    learner: Learner
    costs: tuple[float, ...] = ()
    """The values of C to choose from."""
    expected: float = 1
    """Its weight in a blend, until the labels say otherwise."""


@dataclass(frozen=True, slots=True)
class Classifier:
    title: str
    members: tuple[Member, ...]
    """The first reads the record's words."""
    embedding: str | None = None
    composition: str = "reldiff"
    blended: bool = False
    """Whether members are weighed for calibrated odds, rather than by the paper's stacker."""

    @property
    def relation_view(self) -> str:
        return f"{self.composition}-{self.embedding}"

    @property
    def text_views(self) -> list[str]:
        """The views that depend on one record alone."""
        return [m.view for m in self.members if m.view != self.relation_view] + ["gist"]

    @property
    def needs_analysis(self) -> bool:
        return bool(self.embedding) or not ANALYSED.isdisjoint(self.text_views)


_TEXT = Member("ngrams", Learner.SAMPLED_TERMS, (10,))

_QUICK = (
    Member("words", Learner.TERMS, (0.25,), expected=2),
    Member("opening", Learner.TELLING_TERMS, (0.25,), expected=1),
    Member("own", Learner.TERMS, (0.25,), expected=1),
    Member("meaning", Learner.DENSE, (0.03,), expected=0.6),
    Member("style", Learner.DENSE, (0.1,), expected=0.6),
    Member("correspondents", Learner.TERMS, (0.25,), expected=0.6),
    Member("cues", Learner.NONE, expected=0.6),
)

CLASSIFIERS = {
    "default": Classifier(
        "The default classifier (words, meaning, style, correspondents and relations)",
        (
            *_QUICK,
            Member("suggested", Learner.DENSE, (0.1,), expected=0.3),
            Member("reldiff-rotate", Learner.DENSE, (0.03,), expected=0.2),
        ),
        embedding="rotate",
        blended=True,
    ),
    "quick": Classifier(
        "The quick classifier (words, meaning, style and correspondents)", _QUICK, blended=True
    ),
    "tc": Classifier("The text classifier", (_TEXT,)),
    "tc-enrich": Classifier(
        "The text classifier with relation tokens",
        (Member("enriched", _TEXT.learner, _TEXT.costs),),
    ),
} | {
    f"{composition}-{name}": Classifier(
        f"The text classifier stacked with {composition} vectors from {method.title}",
        (_TEXT, Member(f"{composition}-{name}", Learner.DENSE, COSTS)),
        name,
        composition,
    )
    for name, method in EMBEDDINGS.items()
    for composition in COMPOSITIONS
}


def classifier_named(name: str) -> Classifier:
    """The classifier, or else the choices, or what to install."""
    classifier = choose(CLASSIFIERS, name, "classifier")
    if classifier.embedding:
        available(classifier.embedding)
    return classifier
