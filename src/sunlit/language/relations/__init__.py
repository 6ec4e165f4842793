"""What a record states, as typed triples that remember where they stand."""

from bisect import bisect_right
from itertools import compress
from typing import TYPE_CHECKING

from sunlit.language.prose import ROUTING
from sunlit.language.relations.extractors import Extractor, loaded, shipped
from sunlit.language.relations.headers import correspondents, routes
from sunlit.language.relations.schema import ARGUMENTS, ROUTES, fits
from sunlit.language.sentences import sentences
from sunlit.records import PartKind, Record, Span, Statement

if TYPE_CHECKING:
    from sunlit.language.names.tagging import Tagged

_PROSE = {PartKind.BODY, PartKind.HIDDEN}

RELATIONS = (*ARGUMENTS, *ROUTES.values())
"""Every relation that `statements` gives with a shipped extractor."""


def statements(
    record: Record, tagged: "Tagged | None" = None, extractor: Extractor | None = None
) -> list[Statement]:
    """Who wrote to whom, and then what the text says. `tagged` is `tag(record.content)`."""
    from sunlit.language.names.taggers import tag
    from sunlit.language.relations.entities import Entities

    tagged = tagged or tag(record.content)
    stretches = _between_headers(record)
    spans = _prose(tagged, [each for part in stretches for each in sentences(record.text, *part)])
    found = {(each.triple, each.sentence): each for each in routes(record)}
    if facts := (extractor or loaded(shipped("default"))).extract(tagged, spans):
        people = [
            each.name for label in ("From", *ROUTES) for each in correspondents(record, label)
        ]
        entities = Entities(tagged, spans, people, _senders_own(record, stretches))
        for fact in sorted(facts):
            head, tail = entities.at(fact.head), entities.at(fact.tail)
            if head and tail and head.name != tail.name and fits(fact.relation, head[1], tail[1]):
                sentence = spans[bisect_right(spans, fact.head.start, key=lambda s: s.start) - 1]
                triple = head.name, fact.relation, tail.name
                stated = Statement(*triple, head.type, tail.type, sentence, fact.head, fact.tail)
                found.setdefault((stated.triple, sentence), stated)
    return list(found.values())


def _prose(tagged: "Tagged", spans: list[Span]) -> list[Span]:
    """The sentences that are more than lists of recipients with a word or two between addresses."""
    edges = [edge for span in spans for edge in span]
    tokens = tagged.tokens.starts.searchsorted(edges)
    written = tagged.tokens.starts[tagged.written].searchsorted(edges)
    mostly = 4 * (written[1::2] - written[::2]) > 3 * (tokens[1::2] - tokens[::2])
    return list(compress(spans, mostly))


def _between_headers(record: Record) -> list[Span]:
    """The subject, body and hidden text, less the headers of a memo and of quoted messages."""
    edges = []
    for part in record.parts:
        if part.label == "Subject" or (part.kind in _PROSE and part.label != "Other headers"):
            lines = ROUTING.finditer(record.text, part.start, part.end)
            edges += [part.start, *(edge for line in lines for edge in line.span()), part.end]
    return list(map(Span, edges[::2], edges[1::2]))


def _senders_own(record: Record, stretches: list[Span]) -> Span | None:
    """Where `I` is the sender: the body of a message, as far as the first one that it quotes."""
    body = next((part for part in record.parts if part.kind is PartKind.BODY), None)
    if body is None or not any(correspondents(record, "From")):
        return None
    return next(stretch for stretch in stretches if stretch.start >= body.start)
