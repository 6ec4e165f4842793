"""HTML, as the text that a browser would show and the text that it would not."""

import re
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from sunlit.formats.items import PICTURE, Draft, Item, Reading
from sunlit.formats.text import decode

_PARAGRAPHS = {"p", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "pre", "table", "ul", "ol"}
_LINES = {"div", "li", "tr", "dt", "dd", "hr", "section", "article", "header", "footer", "caption"}
_CODE = {"script", "style"}
_UNSEEN = {"head", "noscript", "del", "noframes", "datalist"}
_INVISIBLE = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|mso-hide\s*:\s*all"
    r"|(?:font-size|opacity|max-height)\s*:\s*0(?![.\d]*[1-9])",
    re.IGNORECASE,
)
_WHITE = re.compile(r"(?<![\w-])color\s*:\s*(?:white|#fff(?:fff)?)\b", re.IGNORECASE)
_INLINE_PICTURE = re.compile(r"data:image/(\w+);base64,(.+)", re.DOTALL)
_CHARSET = re.compile(rb"<meta[^>]+charset\s*=\s*[\"']?([\w-]+)", re.IGNORECASE)


def read(item: Item) -> Reading:
    declared = _CHARSET.search(item.data, 0, 2048)
    charset = item.charset or (declared[1].decode() if declared else None)
    draft = Draft("html")
    draft.body(visible_text(decode(item.data, charset), draft))
    return draft.reading()


def visible_text(markup: str, draft: Draft) -> str:
    """What the page shows. What it holds besides goes into `draft` as hidden parts."""
    tree = LexborHTMLParser(markup)
    styled_away = {node.mem_id for node in _hidden_by_style_sheets(tree)}
    coloured = "background" in markup.lower() or "bgcolor" in markup.lower()
    page = _Text()
    # A stack, since mail that was quoted many times nests deeper than Python recurses.
    stack: list[tuple[LexborNode | int, bool]] = [(tree.root, False)] if tree.root else []
    while stack:
        node, verbatim = stack.pop()
        if isinstance(node, int):
            page.end_lines(node)
        elif node.is_text_node:
            page.write(node.text_content or "", verbatim)
        elif node.is_comment_node:
            if not (comment := node.comment_content or "").lstrip().startswith(("[if", "[endif")):
                draft.hidden("Comments", comment)
        elif node.tag in _CODE:
            continue
        elif node.mem_id in styled_away or _is_unseen(node, coloured):
            node.strip_tags(list(_CODE))
            draft.hidden("Text not displayed", node.text(separator=" ", strip=True))
        else:
            breaks = 2 if node.tag in _PARAGRAPHS else int(node.tag in _LINES)
            page.end_lines(breaks)
            page.write(_stand_in(node, draft), verbatim=True)
            stack.append((breaks, False))
            inside = verbatim or node.tag in {"pre", "textarea"}
            stack.extend((child, inside) for child in reversed(list(node.iter(include_text=True))))
    return str(page)


def _hidden_by_style_sheets(tree: LexborHTMLParser) -> Iterator[LexborNode]:
    for sheet in tree.css("style"):
        for rule in re.sub(r"(?s)/\*.*?\*/|<!--|-->", "", sheet.text()).split("}"):
            selectors, _, declarations = rule.partition("{")
            if "@" not in selectors and _INVISIBLE.search(declarations):
                # A browser, too, passes over a selector that it cannot parse.
                with suppress(SelectolaxError):
                    yield from tree.css(selectors.strip())


def _is_unseen(node: LexborNode, coloured: bool) -> bool:
    attributes = node.attributes
    style = f"{attributes.get('style') or ''};color:{attributes.get('color') or ''}"
    if node.tag in _UNSEEN or "hidden" in attributes or _INVISIBLE.search(style):
        return True
    return not coloured and bool(_WHITE.search(style))


def _stand_in(node: LexborNode, draft: Draft) -> str:
    """The text that stands for an element's own look."""
    attributes = node.attributes
    match node.tag:
        case "br":
            return "\n"
        case "li":
            return "• "
        case "td" | "th" if node.prev is not None:
            return "\t"
        case "img":
            draft.hidden("Picture descriptions", attributes.get("alt") or "")
            if inline := _INLINE_PICTURE.match(attributes.get("src") or ""):
                with suppress(ValueError):
                    draft.embed(f"picture.{inline[1]}", b64decode(inline[2]))
            return PICTURE
        case "input":
            draft.hidden("Form values", attributes.get("value") or "")
        case "a" if (target := attributes.get("href")) and not target.startswith("#"):
            draft.hidden("Link targets", target)
    return ""


class _Text:
    """Collects text with a browser's treatment of white space."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._owed = 0

    def end_lines(self, count: int) -> None:
        self._owed = max(self._owed, count)

    def write(self, text: str, verbatim: bool) -> None:
        if not verbatim:
            text = re.sub(r"[ \t\r\n]+", " ", text)
            if self._owed or not self._pieces or self._pieces[-1][-1] in " \t\n":
                text = text.lstrip(" ")
        if text:
            self._pieces.append("\n" * self._owed + text)
            self._owed = 0

    def __str__(self) -> str:
        lines = "\n".join(line.rstrip() for line in "".join(self._pieces).split("\n"))
        return re.sub(r"\n{3,}", "\n\n", lines).strip()
