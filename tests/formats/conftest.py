import pytest
from support import program


@pytest.fixture
def no_programs(monkeypatch, tmp_path):
    """A machine with neither tesseract nor LibreOffice."""
    monkeypatch.setenv("PATH", str(tmp_path))


@pytest.fixture(params=["as pages", "as text"])
def paged(request):
    """Runs a test with LibreOffice and without."""
    if request.param == "as pages":
        return bool(program("soffice"))
    request.getfixturevalue("no_programs")
    return False
