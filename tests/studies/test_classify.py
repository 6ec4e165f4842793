import numpy as np
import pytest
from support import mail, write

from sunlit.records import Record
from sunlit.sensitivity.cross_validation import out_of_fold
from sunlit.studies.classify import compare


@pytest.fixture
def collection(tmp_path):
    """Only the sender tells which messages are sensitive."""
    messages = {
        f"mail/{n}.eml": mail(
            f"A note on item{n // 2}.", From=f"{'ann' if n % 2 else 'cy'}@x.org", To=f"p{n}@x.org"
        )
        for n in range(20)
    }
    labels = "ref,sensitive,fold\n" + "".join(f"{n}.eml,{n % 2},{n // 10}\n" for n in range(20))
    write(tmp_path, messages | {"labels.csv": labels, "graph/train.txt": "a\tknows\tb\n"})
    return "study", "classify", tmp_path / "mail", tmp_path / "labels.csv"


def test_the_study_gives_the_papers_tables_and_figures(sunlit, collection, tmp_path):
    options = "--pretrain", tmp_path / "graph", "--out", tmp_path / "out", "--json"
    found = sunlit(*collection, "--models", "tc,RelDiff-RotatE", *options)
    assert found["folds"] == 2
    assert found["models"]["tc"] == dict.fromkeys(["precision", "recall", "f1", "bac", "ap"], 1)
    assert found["graph"]["size"] == {"entities": 22, "relations": 1, "triples": 20}
    assert found["graph"]["background"]["triples"] == 1
    assert [len(trials) for trials in found["search"].values()] == [10] * 4
    page = (tmp_path / "out" / "report.html").read_text()
    for part in ("Table 1", "Table 2", "Table 4", "Figure 1b", "Figure 3", "Figure 4", "Hours"):
        assert part in page


def test_without_correspondents_nothing_reads_the_sender(sunlit, collection):
    found = sunlit(*collection, "--models", "default,tc", "--no-correspondents", "--json")
    assert [each["bac"] for each in found["models"].values()] == [0.5, 0.5]


@pytest.mark.parametrize(
    ("models", "cause"), [("oracle", "Unknown classifier"), (",", "at least one"), ("tc", "fold")]
)
def test_bad_input_is_explained(sunlit, collection, models, cause):
    collection[-1].write_text("ref,sensitive\n0.eml,1\n1.eml,0\n2.eml,0\n")
    assert cause in sunlit(*collection, "--models", models, status=2)


def test_no_label_reaches_the_score_of_its_own_fold():
    records = [Record.of(f"word{n % 5} word{n % 7} item{n}") for n in range(20)]
    sensitive, folds = np.arange(20) % 5 < 2, np.arange(20) // 10
    before, after = (
        out_of_fold(records, labels, folds=folds)
        for labels in (sensitive, sensitive ^ (folds == 0))
    )
    assert before[:10].tolist() == after[:10].tolist()
    assert before[10:].tolist() != after[10:].tolist()


def test_hours_saved_and_mcnemars_test_match_the_papers_example():
    """77 false alarms of 1,066.78 words take 7.27 hours to review, and 4.75 once cleared."""
    harmless = np.zeros(77, bool)
    flagged = {"new": harmless, "old": ~harmless}
    found = compare("new", "old", flagged, harmless, np.full(77, 1066.78))
    assert found.hours_saved == pytest.approx(7.27 - 4.75, abs=0.01)
    assert (found.better, found.p) == (True, pytest.approx(2 / 2**77))
