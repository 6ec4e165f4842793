"""How well an extractor finds the facts of labelled passages."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

from sunlit.errors import BadInput, choose
from sunlit.language.names.taggers import tag
from sunlit.language.relations.extractors import EXTRACTORS, Extractor, load, shipped
from sunlit.language.relations.mentions import LabelledPassage, RelationMention, Tally
from sunlit.progress import Progress
from sunlit.records import Span
from sunlit.reports import Figure, Report, Table
from sunlit.studies.corpora import read_passages
from sunlit.wording import count, some

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas


@dataclass(frozen=True, slots=True)
class ExtractionMeasures:
    precision: float
    recall: float
    f1: float
    facts: int

    @classmethod
    def of(cls, tally: Tally) -> "ExtractionMeasures":
        return cls(tally.precision, tally.recall, tally.f1, tally.labelled)


@dataclass(frozen=True, slots=True)
class RelationStudy(ExtractionMeasures):
    relations: dict[str, ExtractionMeasures]
    protocol: str

    def report(self) -> Report:
        rows = [
            (name, *(f"{value:.3f}" for value in (m.precision, m.recall, m.f1)), f"{m.facts:,}")
            for name, m in (*self.relations.items(), ("all", self))
        ]
        caption = "A fact is right when its relation matches and both its spans overlap."
        table = Table(caption, ["Relation", "Precision>", "Recall>", "F1>", "Facts>"], rows)
        figure = Figure("F1 by relation.", self._draw, (7.5, 1 + len(self.relations) / 4))
        return Report("Relation extraction", [self.protocol, table, figure])

    def _draw(self, canvas: "Canvas") -> None:
        names = sorted(self.relations, key=lambda name: self.relations[name].f1)
        axes = canvas.subplots()
        axes.barh(names, [self.relations[name].f1 for name in names])
        axes.set(xlabel="F1", xlim=(0, 1))


def study_relations(
    path: Path, name: str, *, train: bool = False, seed: int = 0, progress: Progress
) -> RelationStudy:
    """Score a shipped extractor or a trained file on the last fold, or on all if there are none.

    With `train`, or if a shipped one knows none of the relations, it is trained afresh first.
    """
    passages = read_passages(path)
    wanted = {fact.relation for passage in passages for fact in passage.facts}
    own = Path(name).is_file() and name not in EXTRACTORS
    if own and train:
        raise BadInput(f"{name} is trained already. To train afresh, name default or hrl.")
    model = load(Path(name) if own else shipped(name))
    folds = sorted({each.fold for each in passages}, key=lambda fold: (len(fold), fold))
    held = [each.fold == folds[-1] for each in passages]
    where = f"fold {folds[-1]}" if folds[-1] else path.name
    origin = f"The extractor {name}" if own else f"The shipped extractor {name}"
    if train or not (own or wanted & set(model.relations)):
        if len(folds) == 1:
            held, where = _a_quarter(passages, seed), "a quarter of the documents"
        rest = [each for each, out in zip(passages, held, strict=True) if not out]
        model = choose(EXTRACTORS, name, "extractor")().train(rest, seed, progress)
        origin = f"The extractor {name}, trained on {count(len(rest), 'other passage')},"
    scored = [each for each, out in zip(passages, held, strict=True) if out]
    protocol = f"{origin} was scored on {where} ({count(len(scored), 'passage')})."
    if unknown := sorted(wanted - set(model.relations)):
        protocol += f" It does not know {some(unknown)}."
    return measure(model, scored, progress, protocol)


def measure(
    model: Extractor, passages: Sequence[LabelledPassage], progress: Progress, protocol: str = ""
) -> RelationStudy:
    """An extractor's precision, recall and F1.

    What is found of a relation counts only in the passages where it was looked for.
    """
    if not any(passage.facts for passage in passages):
        raise BadInput("The passages to score hold no facts.")
    pairs: list[tuple[Sequence[RelationMention], Sequence[RelationMention]]] = []
    for done, passage in enumerate(passages):
        progress("Extracting", done, len(passages))
        found = model.extract(tag(passage.text), [Span(0, len(passage.text))])
        pairs.append(([f for f in found if f.relation in passage.annotated], passage.facts))

    def only(relation: str, facts: Sequence[RelationMention]) -> list[RelationMention]:
        return [fact for fact in facts if fact.relation == relation]

    relations = {
        name: ExtractionMeasures.of(Tally.of((only(name, a), only(name, b)) for a, b in pairs))
        for name in sorted({fact.relation for passage in passages for fact in passage.facts})
    }
    total = Tally.of(pairs)
    return RelationStudy(
        total.precision, total.recall, total.f1, total.labelled, relations, protocol
    )


def _a_quarter(passages: Sequence[LabelledPassage], seed: int) -> list[bool]:
    documents = sorted({each.document for each in passages})
    if len(documents) < 2:
        raise BadInput("Training and scoring need two folds, or two documents at least.")
    chosen = set(Random(seed).sample(documents, max(1, len(documents) // 4)))
    return [each.document in chosen for each in passages]
