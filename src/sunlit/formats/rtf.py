"""Rich text, as the text that a word processor would show and the text that it would not.

This reads Outlook's message bodies, and RTF files where LibreOffice is absent. No library serves:
striprtf puts hidden and deleted text into the body, and drops headers, footnotes, comments and
text boxes; rtfparse misreads a font's own charset, and gives up at a two-byte character.
"""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from sunlit.formats import html
from sunlit.formats.items import PICTURE, Draft

_TOKEN = re.compile(
    rb"\\([a-zA-Z]+)(-?\d+)? ?|\\'([0-9a-fA-F]{2})|\\(.)|([{}])|([^\\{}\r\n]+)", re.DOTALL
)
_CHARACTERS = (
    dict.fromkeys(["par", "line", "row", "sect", "page", "\n", "\r"], "\n")
    | {"tab": "\t", "cell": "\t", "nestcell": "\t", "~": "\xa0", "_": "-", "bullet": "•"}
    | {"emdash": "—", "endash": "–", "emspace": " ", "enspace": " "}
    | {"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”"}
    | {each: each for each in "\\{}"}
)
_BODY, _NOWHERE, _PICTURE, _OBJECT = "", "nowhere", "picture", "object"
_DESTINATIONS = (
    dict.fromkeys(["fonttbl", "colortbl", "stylesheet", "nonshppict", "shprslt", "sp"], _NOWHERE)
    | dict.fromkeys(["annotation", "atnauthor"], "Comments")
    | dict.fromkeys(["info", "userprops"], "Document properties")
    | {"fldinst": "Field codes", "revtbl": "Authors of comments and changes"}
    | {"pict": _PICTURE, "objdata": _OBJECT}
)
_FLOWING = {"shppict", "shpinst", "do", "htmltag", "footnote", "company", "manager"}
"""Groups that a reader may pass over, but whose text is not to be lost."""
_SET_APART = re.compile(r"(?:header|footer)[lrf]?|footnote|shptxt|title|subject|author|operator")
_CODE_PAGES = {77: "mac_roman", 128: "cp932", 129: "cp949", 134: "gbk", 136: "cp950"} | {
    charset: f"cp{page}"
    for charset, page in zip(
        (238, 204, 161, 162, 177, 178, 186, 163, 222),
        (1250, 1251, 1253, 1254, 1255, 1256, 1257, 1258, 874),
        strict=True,
    )
}


@dataclass(slots=True)
class _State:
    destination: str = _BODY
    font: int = -1
    substitutes: int = 1
    """How many characters follow a Unicode one, for readers that lack it."""
    v: bool = False
    deleted: bool = False
    htmlrtf: bool = False

    @property
    def label(self) -> str:
        if self.htmlrtf:
            return _NOWHERE
        hidden = "Tracked deletions" if self.deleted else "Hidden text" if self.v else _BODY
        return self.destination or hidden


def visible_text(data: bytes, draft: Draft) -> str:
    """What the document shows. What it holds besides goes into `draft`."""
    texts: defaultdict[str, list[str]] = defaultdict(list)
    last = _BODY
    reader = _Reader(data)
    for label, text in reader.pieces():
        if label != last and label != _BODY:
            texts[label].append("\n")
            texts[_BODY].append(PICTURE if label == _PICTURE else "")
        texts[last := label].append(text)
    # Unicode escapes are UTF-16, and come a half at a time.
    joined = {
        label: "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        for label, pieces in texts.items()
    }
    for number, digits in enumerate(joined.pop(_PICTURE, "").split("\n")):
        if digits.lower().startswith(("89504e47", "ffd8ff")):
            with suppress(ValueError):
                draft.embed(f"picture{number}", bytes.fromhex(digits))
    if joined.pop(_OBJECT, None):
        draft.gaps.append("An object that is embedded in it was not read.")
    if reader.cut_short:
        draft.gaps.append("It is cut short.")
    body = re.sub(r"\n{3,}", "\n\n", joined.pop(_BODY, "")).lstrip("\n")
    for label, text in joined.items():
        draft.hidden(label, text)
    # Outlook keeps an HTML body as rich text that has the markup inside it.
    return html.visible_text(body, draft) if b"\\fromhtml" in data[:400] else body


class _Reader:
    def __init__(self, data: bytes) -> None:
        self.cut_short = False
        # The last brace ends any text that a damaged file leaves open.
        self._data, self._position = data + b"}", 0
        self._stack = [_State()]
        self._fonts: dict[int, str] = {}
        self._page = "cp1252"
        self._optional, self._skip = False, 0

    def pieces(self) -> Iterator[tuple[str, str]]:
        """Each stretch of text, with the label of the place where it belongs."""
        pending = bytearray()
        while self._stack and (token := _TOKEN.search(self._data, self._position)):
            self._position, state = token.end(), self._stack[-1]
            word, number, code, symbol, brace, plain = token.groups()
            if code or plain:
                text = plain or bytes.fromhex(code.decode())
                pending += text[self._skip :]
                self._skip = max(0, self._skip - len(text))
                continue
            # Decoded together, since a character may take two bytes.
            if pending and state.label != _NOWHERE:
                yield (
                    state.label,
                    pending.decode(self._fonts.get(state.font, self._page), "replace"),
                )
            pending.clear()
            if brace == b"{":
                self._stack.append(replace(state))
            elif brace:
                self._stack.pop()
                self._skip = 0
            else:
                said = self._obey((word or symbol).decode("latin-1"), int(number or 1), state)
                if said and state.label != _NOWHERE:
                    yield state.label, said
        self.cut_short = bool(self._stack)

    def _obey(self, word: str, number: int, state: _State) -> str:
        optional, self._optional = self._optional, word == "*"
        if state.destination != _NOWHERE:
            if word in _DESTINATIONS:
                state.destination = _DESTINATIONS[word]
                return "\n" if word in {"pict", "annotation"} else ""
            if optional and word not in _FLOWING:
                state.destination = _NOWHERE
        match word:
            case "u":
                self._skip = state.substitutes
                return chr(number % 0x10000)
            case "uc":
                state.substitutes = number
            case "v" | "deleted" | "htmlrtf":
                setattr(state, word, bool(number))
            case "plain":
                state.v = state.deleted = False
            case "f":
                state.font = number
            case "fcharset" if number in _CODE_PAGES:
                self._fonts[state.font] = _CODE_PAGES[number]
            case "ansicpg":
                with suppress(LookupError):
                    self._page = codecs.lookup(f"cp{number}").name
            case "bin":
                self._position += max(number, 0)
        return "\n" if _SET_APART.fullmatch(word) else _CHARACTERS.get(word, "")
