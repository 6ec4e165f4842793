"""Rules as people write them: `0.8 lives_in(X, Y) <- spouse(X, Z), lives_in(Z, Y)`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import pairwise, product
from typing import NamedTuple

from sunlit.errors import BadInput
from sunlit.mosaic.names import relation_key

LONGEST = 3
"""The most conditions in a rule, which is as far as paths are followed."""

_ATOM = r"([^(),]+?)\s*\(\s*(\w+)\s*,\s*(\w+)\s*\)"
_RULE = re.compile(
    rf"(?:(?P<confidence>\d*[.,]?\d+)\s+)?(?P<conclusion>{_ATOM})\s*(?:<-|←|:-)\s*"
    rf"(?P<conditions>{_ATOM}(?:\s*,\s*{_ATOM})*)\.?"
)


class Step(NamedTuple):
    relation: str
    backwards: bool


@dataclass(frozen=True, slots=True)
class WrittenRule:
    relation: str
    path: tuple[Step, ...]
    confidence: float

    def __str__(self) -> str:
        letters = pairwise(["X", *"ABC"[: len(self.path) - 1], "Y"])
        conditions = (
            f"{step.relation}({', '.join(ends[::-1] if step.backwards else ends)})"
            for step, ends in zip(self.path, letters, strict=True)
        )
        return f"{self.relation}(X, Y) ← {', '.join(conditions)}"


def starting_rules() -> list[WrittenRule]:
    """The rules that ship, for the extractor's relations, since a small collection teaches none."""
    return parse_rules(files(__package__).joinpath("starting.rules").read_text("utf-8"), "Sunlit")


def parse_rules(text: str, source: str) -> list[WrittenRule]:
    """Read one rule from each line. A `#` at its start or after a space begins a comment."""
    rules = []
    for number, line in enumerate(text.splitlines(), start=1):
        if written := re.split(r"(?:^|\s)#", line)[0].strip():
            try:
                rules.append(_parse(written))
            except ValueError as error:
                raise BadInput(f"{source}, line {number}: {error}") from None
    return rules


def with_symmetries(rules: Sequence[WrittenRule]) -> Iterator[WrittenRule]:
    """The rules, and their forms with each symmetric relation turned round.

    Given r(X, Y) ← r(Y, X), every rule also holds with r the other way round.
    """
    symmetric = {rule.relation for rule in rules if rule.path == (Step(rule.relation, True),)}
    for rule in rules:
        ways = ({s, _turned(s)} if s.relation in symmetric else {s} for s in rule.path)
        for path in product(*map(sorted, ways)):
            yield WrittenRule(rule.relation, path, rule.confidence)
            if rule.relation in symmetric:
                yield WrittenRule(rule.relation, tuple(map(_turned, path[::-1])), rule.confidence)


def relations_in(rules: Iterable[WrittenRule]) -> set[str]:
    return {name for rule in rules for name in (rule.relation, *(s.relation for s in rule.path))}


def _turned(step: Step) -> Step:
    return Step(step.relation, not step.backwards)


def _parse(line: str) -> WrittenRule:
    if not (match := _RULE.fullmatch(line)):
        raise ValueError("write a rule as `0.8 lives_in(X, Y) <- spouse(X, Z), lives_in(Z, Y)`.")
    confidence = float((match["confidence"] or "1").replace(",", "."))
    if not 0 < confidence <= 1:
        raise ValueError("a confidence is above 0 and at most 1.")
    [(relation, start, end)] = re.findall(_ATOM, match["conclusion"])
    conditions = re.findall(_ATOM, match["conditions"])
    if len(conditions) > LONGEST:
        raise ValueError(f"a rule has at most {LONGEST} conditions.")
    path, visited = [], [start]
    while len(onward := [each for each in conditions if visited[-1] in each[1:]]) == 1:
        conditions.remove(onward[0])
        name, head, tail = onward[0]
        path.append(Step(relation_key(name), backwards=head != visited[-1]))
        visited.append(tail if head == visited[-1] else head)
    if conditions or visited[-1] != end or len(set(visited)) < len(visited):
        raise ValueError(f"the conditions must form one chain from {start} to {end}.")
    return WrittenRule(relation_key(relation), tuple(path), confidence)
