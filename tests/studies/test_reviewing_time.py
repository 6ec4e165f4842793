import numpy as np
import pytest
from support import public_data, write

from sunlit.effort.orders import ORDERS
from sunlit.studies.collection import load
from sunlit.studies.openness import study_openness
from sunlit.studies.reviews import held_out, logged
from sunlit.studies.time import fit, study_time

QUICK = "--classifier", "tc"


def seconds(n):
    return 20 + 3 * (n % 13) + 40 * (n % 4 == 0)


@pytest.fixture
def files(tmp_path):
    """Sixty records, of which every fourth is sensitive and the last is empty; and a log."""

    def files(header, rows):
        topics = ["my doctor gave the diagnosis", *["the budget meeting is held"] * 3]
        texts = [f"{topics[n % 4]} {'on paper ' * (n % 13)}{n}." for n in range(59)] + [""]
        records = "ref,text\n" + "".join(f"{n},{text}\n" for n, text in enumerate(texts))
        log = [f"{n},{int(n % 4 == 0)},{','.join(map(str, rest))}" for n, *rest in rows]
        log = "\n".join([f"ref,sensitive,{header}", *log])
        write(tmp_path, {"records.csv": records, "log.csv": log})
        return tmp_path / "records.csv", tmp_path / "log.csv"

    return files


def test_the_measures_of_fit_by_hand():
    measured = fit(np.array([1.0, 2, 3, 6]), np.array([2.0, 2, 2, 6]), 1)
    assert (measured.r2, measured.r2_adjusted) == pytest.approx((6 / 7, 11 / 14))
    assert measured.rmse == pytest.approx(0.5**0.5)


def test_a_single_reviewers_log_gives_the_papers_tables(sunlit, files, tmp_path):
    given = files("seconds", [(n, seconds(n)) for n in range(60)])
    result = sunlit("study", "time", *given, *QUICK, "--json", "--out", tmp_path / "out")
    assert len(result["features"]) == 7 + 4 + 1
    assert result["features"]["decision+surface"]["r2"] > 0.95
    assert result["features"]["decision"]["r2"] < 0.8
    assert [half["reviews"] for half in result["halves"].values()] == [30, 30]
    assert "Figure 1" in (tmp_path / "out" / "report.html").read_text()


def test_reviewers_who_did_little_or_found_nothing_are_left_out(files):
    work = {"keen": range(12), "brief": range(9), "lax": [n for n in range(40) if n % 4]}
    given = files("reviewer,seconds", [(n, who, seconds(n)) for who in work for n in work[who]])
    study = study_time(*given, classifier="tc")
    assert (study.reviewers, study.halves["test"].reviews) == (1, 6)


def test_no_record_is_on_both_sides_of_a_fold(files):
    collection = load(*files("reviewer,seconds", [(n, r, 9) for r in "ab" for n in range(20)]))
    timings = logged(collection)
    folds = [set(timings.record[rows]) for rows in held_out(collection, timings, 0)]
    assert sorted(record for fold in folds for record in fold) == list(range(20))


@pytest.mark.parametrize(
    ("study", "rows", "cause"),
    [
        ("time", [(n, "") for n in range(20)], "has no times"),
        ("time", [(n, 9) for n in range(5)], "no reviewer with times for 10"),
        ("time", [(0, 9), (1, -9)], "line 3: seconds must be"),
        ("openness", [(n, 9) for n in (1, 2, 3)], "at least two records as sensitive"),
    ],
)
def test_a_log_that_will_not_do_is_explained(sunlit, files, study, rows, cause):
    assert cause in sunlit("study", study, *files("seconds", rows), status=2)


def test_without_times_they_are_simulated_and_said_to_be(sunlit, files, tmp_path):
    given = *files("seconds", [(n, "") for n in range(60)]), *QUICK, "--samples", 3
    result = sunlit("study", "openness", *given, "--json", "--out", tmp_path / "out")
    assert list(result["opened_ratio"]) == [f"0.{n}" for n in range(1, 10)]
    at_70 = result["opened_per_hour"]["0.7"]
    assert set(at_70) == {*ORDERS, "paper", "oracle"}
    assert at_70["openness"] > 2 * at_70["random"] > at_70["risk"]
    assert "times are simulated" in (tmp_path / "out" / "report.html").read_text()
    assert sunlit("study", "openness", *given, "--json") == result


def test_logged_times_are_charged_and_only_finished_records_count(files):
    study = study_openness(
        *files("seconds", [(n, 110) for n in range(60)]), samples=1, classifier="tc"
    )
    assert not study.simulated
    assert study.opened_per_hour["0.5"]["openness"] == 3600 // 110
    assert study.opened_ratio["0.5"]["risk"] == 0


def test_on_real_times_the_interval_holds_and_the_default_beats_the_papers_model():
    folder = public_data("timing")
    study = study_time(folder / "documents.csv", folder / "log.csv", classifier="tc")
    assert 0.75 <= study.coverage <= 0.85
    assert study.log_ndt["default"].rmse < study.log_ndt["all-log"].rmse < study.log_ndt["all"].rmse
