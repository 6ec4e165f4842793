"""What a record states, as typed triples that remember where they stand."""

from bisect import bisect_right
from typing import TYPE_CHECKING

from sunlit.language.prose import ROUTING
from sunlit.language.relations.extractors import Extractor, loaded, shipped
from sunlit.language.relations.headers import correspondents, routes
from sunlit.language.relations.schema import ARGUMENTS, ROUTES
from sunlit.language.sentences import sentences
from sunlit.records import PartKind, Record, Span, Statement

if TYPE_CHECKING:
    from sunlit.language.names.tagging import Tagged

RELATIONS = (*ARGUMENTS, *ROUTES.values())
"""Every relation that `statements` gives with a shipped extractor."""


def statements(
    record: Record, tagged: "Tagged | None" = None, extractor: Extractor | None = None
) -> list[Statement]:
    """Who wrote to whom, and then what the body says. `tagged` is `tag(record.content)`."""
    from sunlit.language.names.tagging import tag
    from sunlit.language.relations.entities import Entities

    tagged = tagged or tag(record.content)
    stretches = _between_headers(record)
    spans = [sentence for stretch in stretches for sentence in sentences(record.text, *stretch)]
    found = {(each.triple, each.sentence): each for each in routes(record)}
    if facts := (extractor or loaded(shipped("default"))).facts(tagged, spans):
        people = [
            each.name for label in ("From", *ROUTES) for each in correspondents(record, label)
        ]
        own = stretches[0] if any(correspondents(record, "From")) else None
        entities = Entities(tagged, spans, people, own)
        for fact in sorted(facts):
            head, tail = entities.at(fact.head), entities.at(fact.tail)
            if head and tail and head.name != tail.name:
                sentence = spans[bisect_right(spans, fact.head.start, key=lambda s: s.start) - 1]
                triple = head.name, fact.relation, tail.name
                stated = Statement(*triple, head.type, tail.type, sentence, fact.head, fact.tail)
                found.setdefault((stated.triple, sentence), stated)
    return list(found.values())


def _between_headers(record: Record) -> list[Span]:
    """The body, less the headers of a memo and of the messages that it quotes."""
    edges = []
    for part in record.parts:
        if part.kind is PartKind.BODY:
            lines = ROUTING.finditer(record.text, part.start, part.end)
            edges += [part.start, *(edge for line in lines for edge in line.span()), part.end]
    return list(map(Span, edges[::2], edges[1::2]))
