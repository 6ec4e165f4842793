import pytest


@pytest.fixture
def case(workspace, ingest):
    ingest({f"{n}.txt": "word " * (100 * n + 1) for n in range(30)})
    return workspace.path


def test_the_queue_for_a_script(sunlit, case):
    whole, hour = sunlit("queue", case, "--json"), sunlit("queue", case, "--hours", 1, "--json")
    assert len(whole["records"]) == 30
    assert 3000 < sum(record["seconds"] for record in hour["records"]) <= 3600
    assert hour["forecast"]["reviewed"]["expected"] == len(hour["records"])
    assert {name: set(each) for name, each in hour["forecast"].items()} == {
        name: {"low", "expected", "high"} for name in ("hours", "reviewed", "opened")
    }


def test_the_queue_for_a_person(sunlit, case):
    assert "and 5 more" in sunlit("queue", case)
    assert "need more than 0.001 hours" in sunlit("queue", case, "--hours", 0.001)
    assert "Choose from: openness, time" in sunlit("queue", case, "--order", "best", status=2)
    sunlit("decide", case, "open", "--all")
    assert "Every record has been decided" in sunlit("queue", case)


def test_a_deadline_shows_in_the_queue_and_the_report(sunlit, case, tmp_path):
    sunlit("deadline", case, "2001-02-03", "29.txt")
    assert "overdue" in sunlit("deadlines", case)
    assert sunlit("queue", case, "--json")["records"][0]["due"] == "2001-02-03"
    assert "In 2 hours" in sunlit("forecast", case, "--hours", 2, "--out", tmp_path / "out")
    page = (tmp_path / "out" / "report.html").read_text()
    assert "2001-02-03" in page
    assert "data:image/svg+xml" in page
    sunlit("deadline", case, "none", "29.txt")
    assert sunlit("forecast", case, "--json")["deadlines"] == []
