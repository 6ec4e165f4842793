"""The parts of a person's name, however it was written."""

import re
from typing import NamedTuple

from sunlit.language.folding import skeleton, words

MASCULINE = frozenset(words("mr sir lord"))
FEMININE = frozenset(words("mrs ms miss lady dame baroness madam"))
_OFFICES = words(
    "mx dr prof professor rev revd hon rt judge justice senator sen rep governor gov president "
    "minister secretary ambassador general gen colonel col captain capt sgt"
)
TITLES = MASCULINE.union(FEMININE, _OFFICES)
_SUFFIXES = frozenset(words("jr sr esq qc kc mp phd obe mbe cbe"))
_NUMERALS = {"II", "III", "IV", "VI", "VII", "VIII", "IX"}
_PART = re.compile(r"[^\W\d_]+(?:['’\u0300-\u036f-]+[^\W\d_]*)*")


class Name(NamedTuple):
    parts: tuple[str, ...]
    """Given names first, without titles."""
    title: str = ""

    @classmethod
    def of(cls, written: str) -> "Name":
        """The name in `Ms Jane Roe`, `JANE ROE` or `Roe, Jane`."""
        surname, _, given = written.partition(",")
        rest, last = _parts(given), _parts(surname)
        parts = rest + last if len(last) == 1 else last + rest
        title = ""
        while len(parts) > 1 and parts[0].lower() in TITLES:
            title = title or parts[0].lower()
            del parts[0]
        recased = ((w.isupper() and w not in _NUMERALS) or written.islower() for w in parts)
        return cls(tuple(w.title() if r else w for w, r in zip(parts, recased, strict=True)), title)

    def __str__(self) -> str:
        return " ".join(f"{part}." if len(part) == 1 else part for part in self.parts)

    @property
    def keys(self) -> list[str]:
        return [skeleton(part) for part in self.parts]

    def may_be(self, fuller: "Name") -> bool:
        """Whether `Jane`, `Roe` or `J. Roe` could stand for `Jane Mary Roe`."""
        ours, theirs = self.keys, fuller.keys
        if len(ours) == 1:
            return ours[0] == theirs[-1] or (ours[0] == theirs[0] and not self.title)
        return ours[-1] == theirs[-1] and theirs[0].startswith(ours[0])


def _parts(text: str) -> list[str]:
    parts = (word.rstrip("-'’") for word in _PART.findall(text))
    return [word for word in parts if word.lower() not in _SUFFIXES]
