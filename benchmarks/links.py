"""Filtered link prediction by each embedding, with its default settings.

python benchmarks/links.py fb237_v4
python benchmarks/links.py fb15k237 transe rotate hake
"""

import sys
import time

from common import data

from sunlit.graph.embeddings import EMBEDDINGS
from sunlit.studies.links import study_links

PUBLISHED = {
    ("fb15k237", "transe"): 0.332,
    ("fb15k237", "rotate"): 0.337,
    ("fb15k237", "hake"): 0.346,
    ("fb15k237", "tucker"): 0.358,
    ("fb15k237", "interacte"): 0.354,
    ("fb15k237", "sacn"): 0.35,
}

if __name__ == "__main__":
    graph, *models = sys.argv[1:] or ["fb237_v4"]
    for model in models or EMBEDDINGS:
        started = time.process_time()
        found = study_links(data("graphs", graph), model)
        print(
            f"{graph} {model:10} MRR {found.mrr:.3f} (published: "
            f"{PUBLISHED.get((graph, model), 'none')}), Hits@1 {found.hits1:.3f}, "
            f"Hits@10 {found.hits10:.3f}; trained in {found.train_seconds:.0f} s; "
            f"{time.process_time() - started:.0f} s of CPU with reading and ranking",
            flush=True,
        )
