"""Exemption schemes: the legal grounds on which something may be withheld."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from sunlit.errors import BadInput, NotFound

BUILT_IN = {path.stem: path for path in sorted(Path(__file__).with_name("schemes").glob("*.toml"))}


@dataclass(frozen=True, slots=True)
class Exemption:
    code: str
    title: str
    label: str
    """What the public sees. It may say less than the code, which can itself be telling."""
    needs_reason: bool = False
    years: int | None = None


@dataclass(frozen=True, slots=True)
class Scheme:
    """The exemptions that a team may cite."""

    name: str
    exemptions: tuple[Exemption, ...]

    @staticmethod
    def locate(name: str | Path) -> Path:
        """The file behind a built-in scheme's name or a team's own path."""
        path = BUILT_IN.get(str(name).lower(), Path(name))
        if not path.is_file():
            raise NotFound(f"No scheme {str(name)!r}. Give {', '.join(BUILT_IN)} or a TOML file.")
        return path

    @staticmethod
    def load(path: Path) -> "Scheme":
        try:
            scheme = _parsed(path.read_text(encoding="utf-8-sig"))
        except KeyError as error:
            raise BadInput(f"The scheme {path} lacks the key {error}.") from None
        except (ValueError, TypeError, AttributeError) as error:
            raise BadInput(f"The scheme {path} is not a valid scheme in TOML: {error}") from None
        if not scheme.exemptions:
            raise BadInput(f"The scheme {path} lists no codes.")
        return scheme

    def __getitem__(self, code: str) -> Exemption:
        """The exemption that `code` means, however it was typed: `s.40 (2)`, `40`, `b6`."""
        typed = _levels(code)
        under = [each for each in self.exemptions if _levels(each.code)[: len(typed)] == typed]
        exact = [each for each in under if _levels(each.code) == typed]
        if typed and len(exact or under) == 1:
            return (exact or under)[0]
        choices = ", ".join(each.code for each in under or self.exemptions)
        if typed and under:
            raise BadInput(f"The code {code!r} needs its subsection. Choose from: {choices}.")
        raise BadInput(f"{self.name} has no code {code!r}. Choose from: {choices}.")

    def resolve(self, codes: str | Iterable[str] | None) -> tuple[str, ...]:
        """Full codes, once each, from a list or from text such as `40; 27(1)`."""
        given = [codes] if isinstance(codes, str) else codes or []
        typed = [code for text in given for code in re.split("[;,]", text) if code.strip()]
        return tuple(dict.fromkeys(self[code].code for code in typed))

    def labels(self, codes: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self[code].label for code in codes))


@lru_cache(maxsize=8)
def _parsed(text: str) -> Scheme:
    document = tomllib.loads(text)
    codes = document["codes"].items()
    return Scheme(str(document["name"]), tuple(_exemption(*entry) for entry in codes))


def _exemption(code: str, entry: dict[str, object]) -> Exemption:
    years = entry.get("years")
    if years is not None and (not isinstance(years, int) or years < 1):
        raise ValueError(f"the years of {code} must be a whole number above 0")
    label = str(entry.get("label", code))
    return Exemption(code, str(entry["title"]), label, bool(entry.get("needs_reason")), years)


@lru_cache(maxsize=1024)
def _levels(code: str) -> tuple[str, ...]:
    bare = re.sub(r"^\s*(?:section|sec|s)[.\s]*(?=\d)", "", code.lower())
    return tuple(re.findall(r"\d+|[^\W\d_]+", bare))
