import tomllib
from pathlib import Path

from support import program


def test_missing_programs_come_with_their_remedy(sunlit, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert [each["present"] for each in sunlit("doctor", "--json")["programs"]] == [False, False]
    assert "apt install tesseract-ocr" in sunlit("doctor")


def test_a_missing_language_is_named(sunlit, monkeypatch):
    program("tesseract")
    program("soffice")
    monkeypatch.setenv("SUNLIT_OCR_LANGUAGES", "eng+xyz")
    tesseract, libreoffice = sunlit("doctor", "--json")["programs"]
    assert tesseract["remedy"].endswith("install tesseract-ocr-xyz")
    assert libreoffice["present"]


def test_every_extra_is_listed(sunlit):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    listed = {each["name"] for each in sunlit("doctor", "--json")["extras"]}
    assert listed == set(project["optional-dependencies"])


def test_a_missing_font_comes_with_its_package(no_installed_fonts, sunlit):
    [font] = sunlit("doctor", "--json")["fonts"]
    assert not font["present"]
    assert font["remedy"].endswith("install fonts-noto-cjk")
