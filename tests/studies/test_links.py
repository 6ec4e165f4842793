import pytest
from support import write


@pytest.fixture
def graph(tmp_path):
    """Each pair of twins is given one way round; some are given the other way too."""
    one_way = [f"a{n}\ttwin of\tb{n}\n" for n in range(40)]
    other_way = [f"b{n}\ttwin of\ta{n}\n" for n in range(40)]
    splits = {"train": one_way + other_way[:30], "valid": other_way[30:33], "test": other_way[33:]}
    return write(tmp_path / "graph", {f"{k}.txt": "".join(v) for k, v in splits.items()})


def test_an_embedding_is_measured_on_the_test_split(sunlit, graph, tmp_path):
    found = sunlit("study", "links", graph, "--model", "RotatE", "--json", "--out", tmp_path)
    assert (found["trained_on"], found["tested_on"]) == (70, 7)
    assert found["hits10_sampled"] >= found["hits10"] >= found["mrr"] > 0.8
    assert found["train_seconds"] > 0
    assert "RotatE" in (tmp_path / "report.html").read_text()


def test_tuning_scores_the_validation_split(sunlit, graph):
    assert "tested on 3" in " ".join(sunlit("study", "links", graph, "--validate").split())


def test_a_test_triple_may_name_what_training_never_saw(sunlit, graph):
    (graph / "valid.txt").unlink()
    write(graph, {"test.txt": "nobody\tknows\ta1\n"})
    assert 0 < sunlit("study", "links", graph, "--json")["mrr"] < 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("nowhere", "no folder"),
        (".", "no train.txt"),
        ("graph --model word2vec", "Choose from: transe"),
        ("graph --inductive graph", "cannot score entities"),
        ("graph --model rulen --size 8", "only to embeddings"),
    ],
)
def test_bad_input_is_explained(sunlit, graph, monkeypatch, arguments, cause):
    monkeypatch.chdir(graph.parent)
    assert cause in sunlit("study", "links", *arguments.split(), status=2)


@pytest.mark.parametrize("inductive", [True, False])
def test_a_predictor_is_measured_on_the_same_graph_or_another(sunlit, graph, inductive):
    other = ("--inductive", graph) * inductive
    assert sunlit("study", "links", graph, "--model", "rulen", *other, "--json")["mrr"] > 0.8
