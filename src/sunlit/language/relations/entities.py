"""Which entity a name or a pronoun stands for, within one record."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import compress, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sunlit.language.folding import skeleton
from sunlit.language.names import Mention
from sunlit.language.names.people import FEMININE, MASCULINE, Name
from sunlit.language.names.tagging import Tagged
from sunlit.language.relations.schema import PRONOUNS
from sunlit.language.tokens import plain
from sunlit.language.vectors import embed
from sunlit.records import Span

_SHE = frozenset({"she", "her", "herself"})
_ANTECEDENTS = {"who": {"person"}, "which": {"organisation"}, "where": {"organisation", "place"}}
_COMPANY = re.compile(
    r"^the |,? (?:inc|corp|corporation|co|ltd|limited|plc|llc|llp)\.?$", re.IGNORECASE
)
_WRAP = re.compile(r"\s*\n[\s>]*|\s+")
# How many mentions back a pronoun may reach.
_MEMORY = 60
# A given name that leans less than this towards `she` or `he` may be either's.
_LEANING = 0.06
_SURE = 0.45


class Entity(NamedTuple):
    name: str
    type: str


class Entities:
    def __init__(
        self, tagged: Tagged, sentences: Sequence[Span], known: Sequence[str], own: Span | None
    ) -> None:
        """Resolve names in a text. `known` are the people in the headers; the first wrote `own`."""
        self._text = tagged.tokens.text
        self._sentences = [sentence.start for sentence in sentences]
        edges = [edge for sentence in sentences for edge in sentence]
        found = tagged.mentions()
        self._mentions = [m for m in found if bisect_right(edges, m.start) % 2]
        self._doubtful = set(compress(found, tagged.chances.max(axis=1) < _SURE))
        self._starts = [mention.start for mention in self._mentions]
        self._known, self._own = known, own

    def at(self, span: Span) -> Entity | None:
        """The entity at a span; None if a pronoun's owner or a name's type is unclear."""
        word = plain(self._text[span.start : span.end])
        before = bisect_left(self._starts, span.end)
        if before and (mention := self._mentions[before - 1]).end > span.start:
            unnamed = mention.type != "date" and self._text[span.start : span.end].islower()
            doubted = unnamed or mention in self._doubtful
            return None if doubted else self._named(Mention(*span, mention.type))
        match PRONOUNS.get(word):
            case None:
                return self._named(Mention(*span, "other"))
            case "i" if self._own and self._own.start <= span.start < self._own.end:
                line = self._text.rfind("\n", 0, span.start) + 1
                return None if self._text[line] == ">" else Entity(self._known[0], "person")
            case "he":
                people = self._salient(before, "person")
                wrong = -1 if word in _SHE else 1
                return next((self._named(m) for m in people if self._gender(m) != wrong), None)
            case "it":
                return next(map(self._named, self._salient(before, "organisation", 2)), None)
            case "who" | "which" | "where" as group if before:
                nearest = self._mentions[before - 1]
                if nearest.type in _ANTECEDENTS[group] and span.start - nearest.end <= len(", at "):
                    return self._named(nearest)
        return None

    def _salient(self, before: int, type: str, reach: int = 40) -> Iterator[Mention]:
        """Earlier mentions within `reach` sentences: subjects, latest first, and then the rest."""
        recent = self._mentions[max(0, before - _MEMORY) : before]
        subjects: list[Mention] = []
        others: list[Mention] = []
        for mention in reversed(recent):
            number = bisect_right(self._sentences, mention.start) - 1
            if mention in self._doubtful:
                continue
            if mention.type == type and self._sentence_of(recent[-1]) - number < reach:
                lead = self._text[self._sentences[number] : mention.start]
                (subjects if _introductory(lead) else others).append(mention)
        return iter(subjects + others)

    def _sentence_of(self, mention: Mention) -> int:
        return bisect_right(self._sentences, mention.start) - 1

    def _named(self, mention: Mention) -> Entity:
        written = self._written(mention)
        if mention.type == "person" and (name := Name.of(written)).parts:
            return Entity(str(self._fullest(name, mention.start)), "person")
        if mention.type == "organisation":
            return Entity(self._bodies.get(_body_key(written), written), "organisation")
        type = "other" if mention.type == "number" else mention.type
        return Entity(written.title() if written.isupper() and len(written) > 4 else written, type)

    def _written(self, mention: Mention) -> str:
        return _WRAP.sub(" ", self._text[mention.start : mention.end]).removeprefix("the ")

    def _fullest(self, name: Name, offset: int) -> Name:
        """The latest fuller name before `offset`, or else the first after it."""
        people = self._people[name.keys[-1]]
        split = bisect_left(people, offset, key=lambda person: person[0])
        nearby = [*reversed(people[max(0, split - _MEMORY) : split]), *people[split:][:_MEMORY]]
        sex = _gender(name) if name.title else 0
        fitting = (f for _, f in nearby if name.may_be(f) and sex * _gender(f) >= 0)
        found = next((fuller for fuller in fitting if len(fuller.parts[0]) > 1), name)
        # `Jane Roe` and `Jane M. Roe` are one person, spelt as she first appears.
        same = (other for _, other in islice(self._people[found.keys[-1]], _MEMORY))
        return next(
            (other for other in same if other.keys[0] == found.keys[0] and found.may_be(other)),
            found,
        )

    def _gender(self, mention: Mention) -> int:
        name = Name.of(self._written(mention))
        titled = name.title in MASCULINE | FEMININE
        return _gender(name if titled or not name.parts else self._fullest(name, mention.start))

    @cached_property
    def _people(self) -> dict[str, list[tuple[int, Name]]]:
        """Full names with their offsets, under their first and last parts."""
        written = [(-1, name) for name in self._known if "@" not in name]
        written += [(m.start, self._written(m)) for m in self._mentions if m.type == "person"]
        people = defaultdict(list)
        for offset, text in written:
            if len((name := Name.of(text)).parts) > 1:
                for key in {name.keys[0], name.keys[-1]}:
                    people[key].append((offset, name))
        return people

    @cached_property
    def _bodies(self) -> dict[str, str]:
        """Each organisation as first written, under its bare name and its initials."""
        names = [self._written(m) for m in self._mentions if m.type == "organisation"]
        bodies: dict[str, str] = {}
        for name in names:
            words = _COMPANY.sub("", name).split()
            for chosen in (words, [word for word in words if word[0].isupper()]):
                if len(chosen) > 1:
                    bodies.setdefault(skeleton("".join(word[0] for word in chosen)), name)
        for name in names:
            bodies.setdefault(_body_key(name), name)
        return bodies


def _introductory(lead: str) -> bool:
    """Whether a mention after these opening words is probably its sentence's subject."""
    words = lead[:120].lower().split()
    if not words or words[0] in PRONOUNS:
        return not words
    return len(words) <= 1 or (
        len(lead) < 60 and lead.rstrip().endswith(",") and lead.count(",") == 1
    )


def _body_key(name: str) -> str:
    return skeleton(_COMPANY.sub("", name))


@lru_cache(maxsize=2**14)
def _gender(name: Name) -> int:
    """1 for a woman's name, -1 for a man's, and 0 where there is no telling."""
    if name.title in MASCULINE | FEMININE:
        return 1 if name.title in FEMININE else -1
    leaning = float(embed(name.parts[:1])[0] @ _feminine()) if len(name.parts) > 1 else 0
    return int(np.sign(leaning)) * (abs(leaning) > _LEANING)


@cache
def _feminine() -> NDArray[np.float32]:
    women, men = embed(["she her woman Mrs daughter sister", "he his man Mr son brother"])
    return np.asarray((women - men) / np.linalg.norm(women - men))
