import pytest
from support import public_text
from typer.testing import CliRunner

from sunlit import Workspace
from sunlit.cli import app
from sunlit.demo.tour import RELEASE


@pytest.fixture(scope="module")
def toured(tmp_path_factory):
    case = tmp_path_factory.mktemp("demo") / "case"
    result = CliRunner().invoke(app, ["demo", str(case)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return case, " ".join(result.output.split())


def test_the_tour_finds_what_its_collection_hides(toured):
    _, said = toured
    assert "is fictional" in said
    assert "14 Capstan Row" in said
    assert "Duncan Meikle" in said
    assert "would go out in 2004/FW room for Thursday.eml" in said
    assert "The release is blocked" in said
    assert "Cutting 1 sentence brings it to 0.00" in said
    assert "Hilda Brough — place of residence → Aberdeen" in said
    assert "sunlit serve" in said


def test_it_leaves_a_release_without_the_secrets_and_records_to_review(toured):
    case, _ = toured
    public = " ".join(public_text(case / RELEASE).lower().split())
    assert "licence 214 was renewed for isla merrin" in public
    for secret in ("thorne", "herring grounds", "holds licence 214", "fireworks"):
        assert secret not in public
    with Workspace(case) as workspace:
        assert workspace.conflicts().blocked == ()
        assert len(workspace.queue().records) > 10


def test_it_overwrites_nothing(toured, sunlit):
    assert "not empty" in sunlit("demo", toured[0], status=2)
