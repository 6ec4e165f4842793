"""Saying which optional parts are present on this machine."""

from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version

from sunlit import __version__
from sunlit.cli.app import Json, command
from sunlit.cli.output import print_json, say, table

_EXTRAS = {
    "pst": (["libpff-python"], "Outlook mailboxes"),
    "neural": (["torch", "transformers"], "The neural models"),
    "postgres": (["psycopg"], "A workspace on PostgreSQL"),
    "cluster": (["distributed"], "Work on a Dask cluster"),
}


@dataclass(frozen=True, slots=True)
class Component:
    name: str
    purpose: str
    present: bool
    version: str | None = None
    remedy: str | None = None


@command("Start")
def doctor(json: Json = False) -> None:
    """Say which optional programs, fonts and extras are present, and how to add the rest."""
    programs, extras = [_tesseract(), _libreoffice()], [_extra(name) for name in _EXTRAS]
    parts = {"programs": programs, "fonts": [_east_asian_font()], "extras": extras}
    if json:
        return print_json({"version": __version__, **parts})
    components = [each for group in parts.values() for each in group]
    say(f"Sunlit {__version__}\n")
    table(
        ["Part", "For", "Found"],
        ((each.name, each.purpose, each.version or "no") for each in components),
    )
    for each in components:
        if each.remedy:
            say(f"\n{each.name}: {each.remedy}")
    return None


def _tesseract() -> Component:
    from sunlit.formats import programs

    name, purpose = "tesseract", "Scans and pictures"
    if not (path := programs.tesseract()) or not (about := programs.ask(path, "--version")):
        return Component(name, purpose, False, remedy=_install("tesseract-ocr"))
    installed, wanted = programs.ask(path, "--list-langs"), programs.languages()
    lacking = [f"tesseract-ocr-{each}" for each in wanted.split("+") if each not in installed]
    remedy = f"It lacks a language. {_install(' '.join(lacking))}" if lacking else None
    return Component(name, purpose, not lacking, f"{about[0].split()[-1]} ({wanted})", remedy)


def _libreoffice() -> Component:
    from sunlit.formats import programs

    name, purpose = "LibreOffice", "Office files as pages; DOC, PPT and WordPerfect"
    if not (path := programs.libreoffice()) or not (about := programs.ask(path, "--version")):
        packages = "libreoffice-writer libreoffice-calc libreoffice-impress"
        return Component(name, purpose, False, remedy=_install(packages))
    return Component(name, purpose, True, " ".join(about[0].split()[1:2]))


def _east_asian_font() -> Component:
    from sunlit import fonts

    name, purpose = "East Asian font", "Chinese, Japanese and Korean in pages and releases"
    if not (found := fonts.east_asian()):
        return Component(name, purpose, False, remedy=_install(fonts.EAST_ASIAN_PACKAGE))
    return Component(name, purpose, True, found)


def _install(packages: str) -> str:
    return f"On Debian or Ubuntu: sudo apt install {packages}"


def _extra(name: str) -> Component:
    packages, purpose = _EXTRAS[name]
    try:
        found = ", ".join(f"{each} {version(each)}" for each in packages)
    except PackageNotFoundError:
        return Component(
            name, purpose, False, remedy=f"In Sunlit's folder: pip install '.[{name}]'"
        )
    return Component(name, purpose, True, found)
