"""Link prediction on a graph's own entities, as in Table 2 of the RelDiff paper."""

from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from time import perf_counter

import numpy as np

from sunlit.errors import BadInput, NotFound
from sunlit.formats.triples import read_triples
from sunlit.graph import embeddings
from sunlit.graph.embeddings.measures import SAMPLED, LinkMeasures, measure
from sunlit.graph.triples import Vocabulary
from sunlit.progress import Progress, quietly
from sunlit.records import Triple
from sunlit.reports import Figure, Report, Table
from sunlit.wording import count

_SUFFIXES = (".txt", ".tsv", ".csv", ".xlsx", ".jsonl")


@dataclass(frozen=True, slots=True)
class LinkStudy(LinkMeasures):
    model: str
    train_seconds: float
    entities: int
    relations: int
    trained_on: int
    tested_on: int

    def report(self) -> Report:
        shares = {
            "MRR": self.mrr,
            "Hits@1": self.hits1,
            "Hits@10": self.hits10,
            f"Hits@10 of {SAMPLED}": self.hits10_sampled,
        }
        title = embeddings.EMBEDDINGS[self.model].title
        return Report(
            f"Link prediction with {title}",
            [
                f"{count(self.entities, 'entity', 'entities')} and "
                f"{count(self.relations, 'relation')}. Trained on "
                f"{count(self.trained_on, 'triple')} in {self.train_seconds:.1f} seconds, and "
                f"tested on {self.tested_on:,}.",
                Table(
                    "Heads and tails, ranked among the entities that make no known triple",
                    ["Model", *(f"{name}>" for name in shares)],
                    [[title, *(f"{share:.3f}" for share in shares.values())]],
                ),
                Figure(
                    "The same measures",
                    lambda canvas: canvas.add_subplot(ylim=(0, 1)).bar(
                        list(shares), list(shares.values())
                    ),
                    (5, 2.6),
                ),
            ],
        )


def study_links(
    folder: Path,
    model: str,
    *,
    size: int | None = None,
    epochs: int | None = None,
    validate: bool = False,
    seed: int = 0,
    progress: Progress = quietly,
) -> LinkStudy:
    """Train on `train.txt` and rank `test.txt`; or, to choose settings, `valid.txt`."""
    embeddings.available(model)
    scored, other = ("valid", "test") if validate else ("test", "valid")
    train, test = read_split(folder, "train"), read_split(folder, scored)
    # A graph need not have a validation split.
    known = read_split(folder, other) if _split_file(folder, other) else []
    vocabulary = Vocabulary.of(train, test, known)
    edges, asked, others = map(vocabulary.encode, (train, test, known))
    entities, relations = len(vocabulary.entities), len(vocabulary.relations)
    embedding = embeddings.create(model, entities, relations, size=size, seed=seed)
    started = perf_counter()
    embedding.fit(edges, epochs, partial(progress, "Training"))
    seconds = perf_counter() - started
    progress("Ranking", 0, None)
    measures = measure(embedding, asked, np.concatenate([edges, others]), relations, seed)
    return LinkStudy(
        **asdict(measures),
        model=model.strip().lower(),
        train_seconds=seconds,
        entities=entities,
        relations=relations,
        trained_on=len(train),
        tested_on=len(test),
    )


def read_split(folder: Path, split: str) -> list[Triple]:
    if not folder.is_dir():
        raise NotFound(f"There is no folder at {folder}. Name one that holds {split}.txt.")
    if not (path := _split_file(folder, split)):
        raise BadInput(f"{folder} has no {split}.txt: a head, a relation and a tail on each line.")
    return read_triples(path)


def _split_file(folder: Path, split: str) -> Path | None:
    paths = (folder / f"{split}{suffix}" for suffix in _SUFFIXES)
    return next(filter(Path.is_file, paths), None)
