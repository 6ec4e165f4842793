"""The XML inside documents, parsed without fetching or expanding anything."""

from typing import Any

from lxml import etree

Element = Any
"""lxml has no type annotations."""

_PARSER = etree.XMLParser(
    resolve_entities=False, huge_tree=True, remove_comments=True, remove_pis=True
)


def parse(data: bytes) -> Element:
    return etree.fromstring(data, _PARSER)


def serialise(root: Element) -> bytes:
    return bytes(etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True))


def name(element: Element) -> str:
    """The tag without its namespace, which differs between editions of the same format."""
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element, wanted: str, default: str = "") -> str:
    if element is not None:
        for key, value in element.items():
            if key.rpartition("}")[2] == wanted:
                return str(value)
    return default


def below(element: Element, *names: str) -> list[Element]:
    """The descendants with any of these names, listed so that the tree may be changed."""
    return list(element.iterdescendants(*(f"{{*}}{each}" for each in names)))


def child(element: Element, *path: str) -> Element:
    """The first element down a path of names, or None."""
    return None if element is None else element.find("/".join(f"{{*}}{each}" for each in path))


def unwrap(element: Element) -> None:
    """Put an element's children in its place."""
    for each in list(element):
        element.addprevious(each)
    remove(element)


def remove(element: Element) -> None:
    """Take an element out, but not the text that follows it."""
    if (parent := element.getparent()) is not None:
        if element.tail and (previous := element.getprevious()) is not None:
            previous.tail = (previous.tail or "") + element.tail
        elif element.tail:
            parent.text = (parent.text or "") + element.tail
        parent.remove(element)
