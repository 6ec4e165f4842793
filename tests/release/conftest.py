import pytest


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def release(workspace, out):
    """Opens every undecided record, releases, and gives the public folder."""

    def release(**options):
        passed_over = workspace.decide("open", all=True).passed_over
        if passed_over:
            workspace.decide("open", [each.ref for each in passed_over])
        assert not workspace.release(out, **options).blocked
        return out / "public"

    return release
