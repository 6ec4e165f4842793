import json

import pytest
from questions import BRIDGE, TWICE, careful_reader, chat_server, completion, write_questions

from sunlit.errors import BadInput
from sunlit.language.answerers.corpus import Spot
from sunlit.language.answerers.protocol import Reply
from sunlit.studies.text_mosaic import CutCounts, Suggestions, compare
from sunlit.studies.text_mosaic_questions import read_questions
from sunlit.studies.text_mosaic_report import report


@pytest.fixture
def questions(tmp_path):
    return write_questions(tmp_path / "questions.jsonl", BRIDGE, TWICE)


class Needing:
    """Answers while these lines of the paragraph under review all stand."""

    def __init__(self, *lines):
        self.needed = tuple(Spot(1, line) for line in lines)

    def answer(self, enquiries):
        return [
            Reply(each.answer, self.needed, self.needed)
            if each.cut.isdisjoint(self.needed) and not each.public_only
            else Reply("")
            for each in enquiries
        ]


def test_the_earliest_sentence_is_nominated_and_tested_for_significance(questions):
    models = {"llm-1p:a": Needing(2), "llm-2p:a": Needing(2, 3), "llm-2a:a": Needing(1, 2)}
    result = compare(read_questions(questions)[:1] * 30, models | {"rnn": Needing(3)})
    row = result.evaluators["llm-1p:a"]
    assert 0.1 < row.nominators.pop("random") < 0.6
    assert row.nominators == {
        "answer-match": 0,
        "llm-2p:a": 1,
        "llm-2a:a": 0,
        "rnn": 0,
        "ensemble": 1,
    }
    assert row.p_values["llm-2p:a"]["rnn"] == pytest.approx(0.5**30)
    assert row.suggestions == Suggestions(1, pytest.approx(1 / 3), 1, pytest.approx(1 / 3))
    assert result.evaluators["rnn"].nominators["ensemble"] == 0
    assert "100.0%*†" in report(result).html()


def test_a_cut_protects_what_no_one_sentence_does(sunlit, questions, tmp_path):
    with chat_server(careful_reader) as (url, _):
        options = "--models", "lexical, llm-1p:m,answer-match", "--endpoint", url, "--out", tmp_path
        result = sunlit("study", "text-mosaic", questions, *options, "--json")
    for name, other in ("lexical", "llm-1p:m"), ("llm-1p:m", "lexical"):
        row = result["evaluators"][name]
        assert (row["exposure"], row["reducible"], row["reducible_by_cuts"]) == (1, 0.5, 1)
        assert CutCounts(**row["cuts"]) == CutCounts(2, 2, 1, 0, 1.5)
        assert (row["nominators"][other], row["nominators"]["answer-match"]) == (1, 0)
    assert "Table 1" in (tmp_path / "report.html").read_text()


def test_an_unusable_reply_protects_nothing(sunlit, questions):
    def respond(prompt):
        return completion("Pardon?") if "[REDACTED]" in prompt else careful_reader(prompt)

    with chat_server(respond) as (url, _):
        options = "--models", "llm-2a", "--endpoint", url, "--limit", 1, "--json"
        row = sunlit("study", "text-mosaic", questions, *options)["evaluators"]["llm-2a"]
    assert (row["exposure"], row["reducible"], row["reducible_by_cuts"]) == (1, 0, 0)
    assert (row["failures"], row["nominators"]["answer-match"]) == (1, None)


def test_the_layouts_that_hotpotqa_is_found_in_read_alike(questions, tmp_path):
    def columns(pairs, second):
        return dict(zip(["title", second], zip(*pairs, strict=True), strict=True))

    mirrored = BRIDGE | {
        "context": columns(BRIDGE["context"], "sentences"),
        "supporting_facts": columns(BRIDGE["supporting_facts"], "sent_id"),
    }
    (tmp_path / "array.json").write_text(json.dumps([mirrored, TWICE], indent=2), "utf-8-sig")
    examples = read_questions(questions)
    assert read_questions(tmp_path / "array.json") == examples
    assert (examples[0].gold, examples[0].support) == ((1, 2), (Spot(1, 2), Spot(2, 1)))


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"answer": None}, "its answer is not text"),
        ({"context": "Text."}, "context must list"),
        ({"context": [["Calder Steel", "Text."]]}, "a list of sentences"),
        ({"supporting_facts": [["Elsewhere", 0]]}, "must name paragraphs"),
    ],
)
def test_a_faulty_question_is_named_by_its_line(tmp_path, fault, cause):
    with pytest.raises(BadInput, match=f"line 2: .*{cause}"):
        read_questions(write_questions(tmp_path / "questions.jsonl", BRIDGE, BRIDGE | fault))
