import numpy as np
import pytest
from support import mail, write

from sunlit.sensitivity import assess, store
from sunlit.sensitivity.reasons import Reasons
from sunlit.workspace.scoring import scores as scoring

TOPICS = {
    "": "The ferry timetable changes at pier {n} next week.",
    "40": "Nurse {n} says that his tumour has returned.",
    "43(2)": "Our bid for tender {n} undercuts every rival.",
}
CODES = ["", "40", "", "43(2)"] * 4


@pytest.fixture
def label(workspace, tmp_path):
    def label(codes):
        rows = "".join(f"{ref},{int(bool(code))},{code}\n" for ref, code in codes.items())
        workspace.label(write(tmp_path, {"l.csv": f"ref,sensitive,code\n{rows}"}) / "l.csv")

    return label


@pytest.fixture
def taught(ingest, label, workspace):
    """Sixteen messages, of which the first twelve are labelled."""
    ingest(
        {
            f"{n:02}.eml": mail(f"Good morning to all. {TOPICS[code].format(n=n)}", "News")
            for n, code in enumerate(CODES)
        }
    )
    label({f"{n:02}.eml": code for n, code in enumerate(CODES[:12])})
    return workspace


@pytest.fixture
def read(monkeypatch):
    """The versions that `assess` reads."""
    versions, original = [], scoring._read

    def spy(case, numbers, wanted, analysed):
        versions.extend(wanted)
        return original(case, numbers, wanted, analysed)

    monkeypatch.setattr(scoring, "_read", spy)
    return versions


def scores(workspace):
    return {r.ref: (r.sensitivity, r.flagged) for r in workspace.show(all=True).records}


def test_it_flags_what_is_like_the_sensitive_records_and_says_why(taught):
    assert taught.explain("13.eml") == Reasons()
    assert taught.assess().flagged == 8
    assert [scores(taught)[f"{n}.eml"][1] for n in range(12, 16)] == [False, True, False, True]
    reasons, text = taught.explain("13.eml"), taught.show("13.eml").records[0].text
    assert "tumour" in reasons.terms
    assert text[slice(*reasons.passages[0])] == TOPICS["40"].format(n=13)
    assert (reasons.code, taught.explain("15.eml").code) == ("40(2)", "43(2)")


def test_only_new_records_are_read_and_caching_changes_no_score(
    taught, ingest, label, read, monkeypatch
):
    monkeypatch.setattr(store, "BLOCK", 5)
    taught.assess()
    read.clear()
    label({"12.eml": ""})
    taught.assess()
    assert not read
    ingest({"late.txt": TOPICS["40"].format(n=99)})
    assert taught.explain("late.txt") == Reasons()
    taught.assess()
    assert len(read) == 1
    before = scores(taught)
    for path in taught.derived.rglob("*.npz"):
        path.write_bytes(path.read_bytes()[:100])
    assert not taught.explain("13.eml").terms
    taught.assess()
    assert scores(taught) == before


def test_a_sample_of_many_judgements_keeps_their_base_rate(ingest, label, workspace, monkeypatch):
    ingest({f"{n}.txt": f"item{n}" for n in range(30)})
    label({f"{n}.txt": "40" * (n < 6) for n in range(30)})
    monkeypatch.setattr(assess, "MOST_JUDGED", 6)
    assert "a sample of 6 sensitive and 24 other" in workspace.assess("tc").basis
    assert np.mean([each[0] for each in scores(workspace).values()]) == pytest.approx(0.2, abs=0.05)


FIVE = {
    "marked.txt": "TOP SECRET\nThe convoy sails at dawn.",
    "ill.txt": "His tumour has returned.",
    "also ill.txt": "The doctors found that her cancer had spread.",
    "ferry.txt": "The ferry timetable changes.",
    "dots.txt": "...",
}


@pytest.mark.parametrize("labels", [{}, {"ferry.txt": ""}, {"ill.txt": "40"}])
def test_with_one_class_or_none_cues_decide(ingest, label, workspace, labels):
    ingest(FIVE)
    if labels:
        label(labels)
    assert "learning needs two of each kind" in workspace.assess().basis
    found = scores(workspace)
    flagged = {ref for ref, (_, flag) in found.items() if flag}
    assert flagged == {"marked.txt", *filter(labels.get, labels)}
    assert workspace.explain("marked.txt").terms == ("top secret",)
    assert (found["also ill.txt"] > found["ferry.txt"]) == ("ill.txt" in labels)


@pytest.mark.parametrize("classifier", ["default", "tc-enrich", "reldiff-rotate"])
def test_five_records_without_triples_are_enough(ingest, label, workspace, classifier):
    ingest(FIVE)
    label({"ill.txt": "40", "also ill.txt": "40", "ferry.txt": "", "dots.txt": ""})
    assert "trained on 2 sensitive and 2 other" in workspace.assess(classifier).basis
    assert all(0.02 < chance < 0.98 for chance, _ in scores(workspace).values())


def test_a_reason_is_found_at_the_end_of_300_000_words(taught, ingest):
    ingest({"long.txt": "good morning to all of them\n\n" * 50_000 + "His tumour has returned."})
    taught.assess("tc")
    assert taught.explain("long.txt").passages[0].start == 29 * 50_000


def test_the_command_line_explains_a_score(sunlit, ingest, workspace):
    ingest(FIVE)
    assert "sunlit assess" in sunlit("explain", workspace.path, "marked.txt")
    sunlit("assess", workspace.path)
    assert "TOP SECRET" in sunlit("explain", workspace.path, "marked.txt")
    assert "No term" in sunlit("explain", workspace.path, "ferry.txt")
    assert sunlit("explain", workspace.path, "marked.txt", "--json")["terms"] == ["top secret"]
    assert "Did you mean" in sunlit("explain", workspace.path, "marked.tx", status=2)
