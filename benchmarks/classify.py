"""The classifiers on public labelled records, and retraining beside scikit-learn's pipeline.

    python benchmarks/classify.py            # default and tc on Enron, and the time to retrain
    python benchmarks/classify.py --full     # RelDiff too; without correspondents; FOIA by batch
    python benchmarks/classify.py --members  # what each member of default adds, on inner folds

Times are CPU seconds.
"""

import csv
import sys
import time
from dataclasses import astuple, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from common import data
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import average_precision_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from sunlit import Workspace
from sunlit.sensitivity.classifiers import CLASSIFIERS
from sunlit.sensitivity.cross_validation import Crossing
from sunlit.sensitivity.stack import Trainer
from sunlit.sensitivity.views import rows_of, without_correspondents
from sunlit.studies.classify import USUAL, ClassifierMeasures
from sunlit.studies.collection import load


def crossed(collection, names, alter=lambda record: record):
    chosen = [CLASSIFIERS[name] for name in names]
    records = map(alter, collection.records)
    return Crossing(records, collection.sensitive, chosen, folds=collection.folds)


def effectiveness(title, collection, names, *alter):
    crossing, sensitive = crossed(collection, names, *alter), collection.sensitive
    chances, cuts = np.zeros((2, len(names), len(sensitive)))
    for held in crossing.held():
        fold = crossing.train(held)
        for row, stack in enumerate(fold.stacks):
            chances[row, held], cuts[row, held] = (
                stack.probabilities(fold.features),
                stack.threshold,
            )
    print(f"\n{title:30}precision    recall        F1       BAC        AP  miscalibration")
    for name, chance, cut in zip(names, chances, cuts, strict=True):
        measures = astuple(ClassifierMeasures.of(sensitive, chance, chance > cut, crossing.held()))
        tenths = np.array_split((chance - sensitive)[np.argsort(chance)], 10)
        error = np.mean([abs(tenth.mean()) for tenth in tenths])
        print(f"{name:29}" + "".join(f"{each:10.3f}" for each in (*measures, error)), flush=True)


def members(title, collection):
    """Only each fold's training records are scored, by the folds inside them."""
    default, crossing = CLASSIFIERS["default"], crossed(collection, ["default"])
    variants = {"nothing": default} | {
        left.view: replace(default, members=tuple(m for m in default.members if m != left))
        for left in default.members
    }
    found = []
    for held in crossing.held():
        sensitive = collection.sensitive[~held]
        trainer = Trainer(rows_of(crossing.described(held)[0], ~held), sensitive, 0)
        stacks = map(trainer.train, variants.values())
        found.append([average_precision_score(sensitive, stack.held_out) for stack in stacks])
    print(f"\n{title}: average precision on inner folds")
    for name, precision in zip(variants, np.mean(found, axis=0), strict=True):
        print(f"without {name:16}{precision:.3f}", flush=True)


def cpu(work):
    started = time.process_time()
    work()
    return time.process_time() - started


def retraining(collection):
    """`assess` after ten more labels: the database, the features on disk, training and scoring."""
    training = collection.folds != 0
    labels = np.column_stack([collection.refs, collection.sensitive.astype(int)])[training]
    with TemporaryDirectory() as scratch, Workspace(Path(scratch, "case")) as workspace:
        workspace.ingest(data("enron", "mail"))
        for rows in (labels[:-10], labels[-10:]):
            with (table := Path(scratch, "labels.csv")).open("w", newline="") as file:
                csv.writer(file).writerows([("ref", "sensitive"), *rows])
            workspace.label(table)
            ours = cpu(workspace.assess)
    texts = np.array([record.content for record in collection.records], object)
    peer = make_pipeline(TfidfVectorizer(ngram_range=(1, 4)), LinearSVC(C=10))
    sensitive = collection.sensitive[training]
    theirs = cpu(lambda: peer.fit(texts[training], sensitive).decision_function(texts[~training]))
    print(f"\nRetrain and score: {ours:.2f} s; scikit-learn {theirs:.1f} s, {theirs / ours:.0f}×")


if __name__ == "__main__":
    enron = load(data("enron", "mail"), data("enron", "labels.csv"))
    foia = load(data("foia", "paragraphs.csv"), data("foia", "labels.csv"))
    if "--members" in sys.argv:
        members("Enron", enron)
        members("FOIA", foia)
    elif "--full" in sys.argv:
        effectiveness("Enron", enron, [*USUAL, "quick"])
        effectiveness("Enron, no correspondents", enron, ["default", "tc"], without_correspondents)
        effectiveness("FOIA, by batch", foia, [*USUAL, "quick"])
    else:
        effectiveness("Enron", enron, ["default", "tc"])
        retraining(enron)
