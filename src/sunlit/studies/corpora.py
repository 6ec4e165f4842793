"""Labelled text, in the layouts of KnowledgeNet, DocRED and the Text Anonymization Benchmark."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from sunlit.errors import BadInput, NotFound, Unreadable
from sunlit.formats.text import decode
from sunlit.language.names import Mention
from sunlit.language.names.examples import LabelledText
from sunlit.language.relations.mentions import LabelledPassage, RelationMention
from sunlit.language.relations.schema import ARGUMENTS, PRONOUNS, UNLABELLED, WIKIDATA
from sunlit.records import Span

T = TypeVar("T")
Object = dict[str, Any]

_TYPES = {
    "PER": "person",
    "ORG": "organisation",
    "LOC": "place",
    "TIME": "date",
    "NUM": "number",
    "PERSON": "person",
    "DATETIME": "date",
    "QUANTITY": "number",
    "CODE": "number",
}
# DocRED labels whole articles, so what it says of one sentence is less sure.
_PROJECTED = 0.3
# What someone is said to be: `is a Greek journalist and singer`, `worked as a lawyer`.
_CALLING = re.compile(
    r"\b(?:is|was|as|became) (?:an?|the) ((?:(?!(?:who|which|that|from|in|of|for|at|with|on|by|to"
    r"|as|was|is|an?|the|his|her|best|known|born|member|founder|first|son|daughter|result"
    r"|(?!retired)\w+ed|(?:play|work|liv|speciali[sz]|serv)ing)\b)[\w-]+,? ?){1,12})"
)
_JOINING = re.compile(r"(?:\W|\band\b)+\Z")


def read_passages(path: Path) -> list[LabelledPassage]:
    """Sentences with their facts, from KnowledgeNet's layout or DocRED's."""
    passages = read_objects(
        path, lambda each: _Article.of(each).passages() if "sents" in each else [_passage(each)]
    )
    relations = frozenset(fact.relation for passage in passages for fact in passage.facts)
    return [each if each.annotated else replace(each, annotated=relations) for each in passages]


def read_examples(path: Path, hold_out: str | None = None) -> list[LabelledText]:
    """Texts with their names, from any of the three layouts, less the fold to `hold_out`."""

    def examples(each: Object) -> list[LabelledText]:
        if "sents" in each:
            return [_Article.of(each).example()]
        if "entities" in each:
            return [_judgment(each)]
        passage = _passage(each)
        return [] if passage.fold == hold_out else [_arguments(passage)]

    return read_objects(path, examples)


def read_objects(path: Path, convert: Callable[[Object], list[T]]) -> list[T]:
    """What `convert` makes of each object in JSON Lines or a JSON list. Errors name the place."""
    found: list[T] = []
    for place, each in _objects(path):
        try:
            found += convert(each)
        except KeyError as error:
            raise BadInput(f"{path}, {place}: the key {error} is missing.") from None
        except (TypeError, ValueError, IndexError, AttributeError) as error:
            raise BadInput(f"{path}, {place}: {error}.") from None
    if not found:
        raise BadInput(f"{path} holds no labelled text.")
    return found


def _objects(path: Path) -> Iterator[tuple[str, Object]]:
    if not path.is_file():
        raise NotFound(f"There is no file at {path}.")
    try:
        text = decode(path.read_bytes())
    except Unreadable:
        raise BadInput(f"{path} is not text. Save it as JSON Lines.") from None
    whole = text.lstrip().startswith("[")
    for line, source in enumerate([text] if whole else re.split("\r\n?|\n", text), start=1):
        try:
            if whole:
                yield from ((f"item {n}", each) for n, each in enumerate(json.loads(source), 1))
            elif source.strip():
                yield f"line {line}", json.loads(source)
        except json.JSONDecodeError as error:
            where = f"line {line + error.lineno - 1}"
            raise BadInput(f"{path}, {where}: not JSON ({error.msg}).") from None


def _passage(each: Object) -> LabelledPassage:
    text = each["text"]
    if not isinstance(text, str):
        raise TypeError("its text is not a string")
    facts = tuple(
        RelationMention(
            _span(text, fact, "subject"), _name(fact["relation"]), _span(text, fact, "object")
        )
        for fact in each["facts"]
        if fact.get("offsets_ok", True)
    )
    annotated = frozenset(map(_name, each.get("annotated_properties", ())))
    if annotated:
        facts = tuple(fact for fact in facts if fact.relation in annotated)
    return LabelledPassage(
        text, facts, annotated, str(each.get("doc", text)), str(each.get("fold", ""))
    )


def _span(text: str, fact: Object, role: str) -> Span:
    if f"{role}_span" in fact:
        span = Span(*map(int, fact[f"{role}_span"]))
    else:
        span = Span(start := text.find(fact[role]), start + len(fact[role]))
    if not (0 <= span.start < span.end <= len(text) and text[span.start : span.end].strip()):
        raise ValueError(f"a fact's {role} is not in its text")
    return span


def _name(relation: str) -> str:
    return "_".join(relation.lower().split())


def _arguments(passage: LabelledPassage) -> LabelledText:
    mentions = [
        Mention(*span, type)
        for fact in passage.facts
        for span, type in zip(
            (fact.head, fact.tail), ARGUMENTS.get(fact.relation, ()), strict=False
        )
        if passage.text[span.start : span.end].lower() not in PRONOUNS
    ]
    return LabelledText(passage.text, mentions, complete=False)


def _judgment(each: Object) -> LabelledText:
    spans = [(Span(e["start_offset"], e["end_offset"]), e) for e in each["entities"]]
    return LabelledText(
        each["text"],
        [Mention(*span, _TYPES.get(entity["entity_type"], "")) for span, entity in spans],
        [span for span, entity in spans if entity["identifier_type"] != "NO_MASK"],
    )


@dataclass(frozen=True, slots=True)
class _Article:
    """A DocRED document, with its tokens joined up again."""

    title: str
    text: str
    sentences: list[Span]
    entities: list[list[Mention]]
    labels: list[Object]

    @classmethod
    def of(cls, each: Object) -> "_Article":
        text, places = "", []
        for sentence in each["sents"]:
            spans = []
            for word in sentence:
                tight = not text or text[-1] in "(-" or word in {*".,;:)-", "'s"}
                text += word if tight else f" {word}"
                spans.append(Span(len(text) - len(word), len(text)))
            places.append(spans)

        def mention(each: Object) -> Mention:
            words = places[each["sent_id"]][slice(*each["pos"])]
            return Mention(words[0].start, words[-1].end, _TYPES.get(each["type"], "other"))

        sentences = [Span(spans[0].start, spans[-1].end) for spans in places]
        entities = [sorted(map(mention, entity)) for entity in each["vertexSet"]]
        return cls(each["title"], text, sentences, entities, each.get("labels", []))

    @property
    def subject(self) -> list[Mention]:
        """The mentions of the person whose biography this is, if it is one."""
        first = min(self.entities, default=[])
        return first if first and first[0].type == "person" and first[0].start < 12 else []

    def example(self) -> LabelledText:
        """The document as a labelled text.

        In a biography, every name, date and number is taken to identify, as are callings.
        """
        mentions = [mention for entity in self.entities for mention in entity]
        if not self.subject:
            return LabelledText(self.text, mentions)
        identifying = [Span(*each[:2]) for each in mentions]
        for calling in _CALLING.finditer(self.text):
            if calling.start() < self.sentences[0].end or calling[0].startswith(("as a", "became")):
                start = calling.start(1)
                identifying.append(Span(start, start + len(_JOINING.sub("", calling[1]))))
        return LabelledText(self.text, mentions, identifying)

    def passages(self) -> list[LabelledPassage]:
        """The document's sentences with their relations.

        A fact of the article is taken to be stated wherever its evidence names both ends.
        """
        subject = self.subject
        pronouns = [m.span() for m in re.finditer(r"\b(?i:he|she|his|her)\b", self.text)]
        entities = [
            [each[:2] for each in entity] + (pronouns if entity is subject else [])
            for entity in self.entities
        ]
        labels = [label for label in self.labels if label["r"] in WIKIDATA]
        passages = []
        for number, (start, end) in enumerate(self.sentences):
            here = [
                [Span(a - start, b - start) for a, b in entity if start <= a < end]
                for entity in entities
            ]
            stated: set[RelationMention] = set()
            unsure: set[str] = set()
            for label in labels:
                relation, backwards = WIKIDATA[label["r"]]
                heads, tails = (here[label[role]] for role in ("th" if backwards else "ht"))
                if number in label["evidence"] and heads and tails:
                    stated.update(RelationMention(h, relation, t) for h in heads for t in tails)
                elif tails and (heads or number in label["evidence"]):
                    unsure.add(relation)
            unsure -= {fact.relation for fact in stated}
            annotated = frozenset(relation for relation, _ in WIKIDATA.values()) - unsure
            text, facts = self.text[start:end], tuple(sorted(stated))
            annotated |= {
                name
                for name, stems in UNLABELLED.items()
                if not re.search(rf"\b(?:{stems})", text, re.IGNORECASE)
            }
            passages.append(LabelledPassage(text, facts, annotated, self.title, weight=_PROJECTED))
        return passages
