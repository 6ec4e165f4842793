"""Relation extraction on KnowledgeNet's fold 4, and its speed on mail.

With `--full`, `hrl` is also trained afresh on folds 1 to 3, as the shipped one was, and is
scored before and after REINFORCE. That takes several minutes.
"""

import sys
import time
from importlib.util import find_spec

from common import data
from threadpoolctl import threadpool_limits

from sunlit.formats import mail
from sunlit.formats.items import Item
from sunlit.language.relations import statements
from sunlit.language.relations.extractors import Extractor, load, shipped
from sunlit.language.relations.mentions import LabelledPassage
from sunlit.studies.corpora import read_passages
from sunlit.studies.relations import measure


def quietly(task: str, done: int, total: int | None) -> None:
    pass


def score(label: str, extractor: Extractor, passages: list[LabelledPassage]) -> None:
    result = measure(extractor, [each for each in passages if each.fold == "4"], quietly)
    print(
        f"{label}: precision {result.precision:.3f}, recall {result.recall:.3f}, F1 {result.f1:.3f}"
    )


def speed(extractor: Extractor, step: int) -> None:
    files = sorted(data("enron", "mail").iterdir())[::step]
    records = [mail.read(Item(path.name, path.read_bytes())).record for path in files]
    started = time.process_time()
    found = sum(len(statements(record, extractor=extractor)) for record in records)
    seconds = time.process_time() - started
    words = sum(len(record.content.split()) for record in records)
    print(
        f"  {found:,} triples in {len(records):,} messages; {words / seconds:,.0f} words a second"
    )


def main() -> None:
    passages = read_passages(data("knowledgenet", "passages.jsonl"))
    for name, step in (("default", 3), ("hrl", 60)):
        if name == "hrl" and not find_spec("torch"):
            print("torch is absent, so hrl is not measured.")
            return
        extractor = load(shipped(name))
        with threadpool_limits(1):
            score(f"{name}, as shipped", extractor, passages)
            speed(extractor, step)
    if "--full" in sys.argv:
        from sunlit.language.relations.hrl import HierarchicalExtractor

        training = [each for each in passages if each.fold != "4"]
        pretrained = HierarchicalExtractor.train(training, 0, quietly, reinforce=0)
        score("hrl before REINFORCE", pretrained, passages)
        score("hrl after REINFORCE", pretrained.reinforced(training, 0, quietly), passages)


if __name__ == "__main__":
    main()
