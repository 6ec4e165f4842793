"""The models that a workspace's settings choose."""

import os
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from sunlit.language.names.taggers import NetworkTagger, Tagger
from sunlit.language.relations.extractors import Extractor, loaded
from sunlit.stamps import source_stamp
from sunlit.workspace.store.case import Case, PathLike, Role
from sunlit.workspace.store.models import EXTRACTOR, TAGGER

if TYPE_CHECKING:
    from sunlit.graph.predictors.training import PredictorTrainer


@dataclass(frozen=True, slots=True)
class Models:
    """The tagger and the extractor in use, in a form that can be sent to a worker."""

    tagger_file: Path
    extractor_file: Path

    @property
    def tagger(self) -> Tagger:
        return NetworkTagger(self.tagger_file)

    @property
    def extractor(self) -> Extractor:
        return loaded(self.extractor_file)

    @property
    def stamp(self) -> str:
        """A value that changes whenever the analysis of a record might."""
        code = source_stamp("language", "sensitivity/suggestions")
        return f"{code} {self.tagger_file.name} {self.extractor_file.name}"


@dataclass(frozen=True, slots=True)
class ExtractorInUse:
    extractor: str
    relations: tuple[str, ...]


def chosen_models(case: Case) -> Models:
    with case.reading() as connection:
        return Models(TAGGER.file(case, connection), EXTRACTOR.file(case, connection))


def extractor(case: Case, model: PathLike | None = None) -> ExtractorInUse:
    """Extract relations with `default`, `hrl` or a file that `train` wrote; or say which does."""
    if model is not None:
        row = EXTRACTOR.read(os.fspath(model))
        with case.change("extractor", Role.ADMINISTRATOR) as change:
            change.detail = EXTRACTOR.store(change, row)
    with case.reading() as connection:
        (name, _), path = EXTRACTOR.chosen(connection), EXTRACTOR.file(case, connection)
    return ExtractorInUse(name, loaded(path).relations)


def predictor_trainer(case: Case) -> "PredictorTrainer":
    """What trains the mosaic check's predictors, and keeps them with the other derived data."""
    from sunlit.graph.predictors.training import learn

    return partial(learn, folder=case.derived / "predictors")
