"""The words of an XML document in reading order, for when there are no pages."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from sunlit.formats import xml


@dataclass(frozen=True, slots=True)
class Flow:
    """How one family's elements read."""

    marks: Mapping[str, str]
    """Elements that stand for some text, or for none, whatever they hold."""
    own_text: Callable[[str], bool]
    """Whether an element of this name has words directly in it."""
    paragraphs: tuple[str, ...]
    rows: tuple[str, ...]
    cells: tuple[str, ...]

    def text(self, *elements: xml.Element) -> str:
        written = "\n".join(map(self._write, elements))
        return re.sub(r"\n\s*\n", "\n\n", re.sub(r"[ \t]+\n", "\n", written)).strip()

    def inline(self, element: xml.Element) -> str:
        """An element's text with the spaces at its ends, which join it to its neighbours."""
        return self._write(element)

    def _write(self, element: xml.Element) -> str:
        if (name := xml.name(element)) in self.marks:
            return self.marks[name]
        if self.own_text(name):
            inside = "".join(self._write(each) + (each.tail or "") for each in element)
            text = (element.text or "") + inside
        else:
            text = "".join(map(self._write, element))
        if name in self.cells:
            return " ".join(text.split()) + "\t"
        if name in self.paragraphs or name in self.rows:
            return text + "\n"
        return f"\n{text}" if name in {"txbxContent", "text-box", "note-body"} else text
