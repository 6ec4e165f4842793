import json

import pytest
from support import write

PEOPLE = ["Martha Jennings", "Peter Walsh", "Susan Clarke", "David Brennan"]
ROWS = [
    {
        "text": f"{person} {verb} {place}.",
        "fold": fold,
        "facts": [{"subject": person, "relation": "Visited", "object": place}]
        * (verb == "went to"),
    }
    for fold, person in enumerate(PEOPLE, start=1)
    for place in ("Glasgow", "Chicago", "Sydney")
    for verb in ("went to", "mentioned")
]


@pytest.fixture
def passages(tmp_path):
    (path := tmp_path / "passages.jsonl").write_text("\n".join(map(json.dumps, ROWS)))
    return path


def test_a_teams_own_extractor_is_trained_scored_and_used(sunlit, passages, tmp_path):
    model, case = tmp_path / "own.npz", tmp_path / "case"
    assert sunlit("train", "default", passages, model, "--hold-out", 4, "--json")["passages"] == 18
    assert sunlit("study", "relations", passages, "--extractor", model, "--json")["f1"] == 1
    sunlit("ingest", case, write(tmp_path / "in", {"a.txt": "Helen Foster went to Boston."}))
    assert "visited" in sunlit("extractor", case, model)
    [triple] = sunlit("show", case, "a.txt", "--json")["records"][0]["triples"]
    assert (triple["head"], triple["relation"], triple["tail"]) == (
        "Helen Foster",
        "visited",
        "Boston",
    )


def test_the_study_trains_afresh_on_relations_that_the_shipped_one_lacks(sunlit, passages):
    result = sunlit("study", "relations", passages, "--json")
    assert (result["precision"], result["recall"], result["facts"]) == (1, 1, 3)
    assert "trained on 18 other passages" in result["protocol"]


def test_hrl_is_trained_with_the_options_given(sunlit, passages, tmp_path):
    pytest.importorskip("torch")
    options = "--width", 4, "--epochs", 1, "--reinforce", 1, "--json"
    assert sunlit("train", "hrl", passages, tmp_path / "m.npz", *options)["relations"] == [
        "visited"
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no labelled text"),
        ('{"text": "a", "facts": []}\n{oops', "line 2: not JSON"),
        ('{"text": "a"}', "'facts' is missing"),
        ('{"text": "a b", "facts": [{"subject": "a", "relation": "r", "object": "c"}]}', "object"),
        ('{"text": "a", "facts": []}', "no facts"),
        ("[1, 2]", "item 1"),
    ],
)
def test_bad_passages_are_refused_with_the_cause(sunlit, tmp_path, content, cause):
    (path := tmp_path / "bad.jsonl").write_text(content)
    assert cause in sunlit("train", "default", path, tmp_path / "m.npz", status=2)
    assert not (tmp_path / "m.npz").exists()


def test_a_forgotten_output_does_not_overwrite_the_data(sunlit, passages):
    before = passages.read_bytes()
    assert "not a model" in sunlit("train", "default", passages, passages, status=2)
    assert passages.read_bytes() == before


def test_watching_dismissing_and_redacting_suggestions(sunlit, tmp_path):
    case = tmp_path / "case"
    sunlit("ingest", case, write(tmp_path / "in", {"a.txt": "Bluebird: ring 020 7946 0958."}))
    (terms := tmp_path / "terms.csv").write_text("Term;Note\nbluebird;a project\n;\n")
    assert sunlit("watch", case, "--from", terms, "--json")["terms"] == ["bluebird"]
    assert "watch_list" in sunlit("show", case, "a.txt")
    assert "Dismissed 1" in sunlit("dismiss", case, "a.txt", "--text", "Bluebird")
    assert "1 passage" in sunlit("redact-suggested", case, "--all", "--kind", "phone", "--code", 40)
    assert sunlit("show", case, "a.txt", "--json")["records"][0]["suggestions"] == []
