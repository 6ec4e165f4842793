"""Secrets: what must not be inferable, as a triple or as a question with its answer."""

from collections.abc import Iterable
from dataclasses import dataclass

from sunlit.language.folding import skeleton
from sunlit.mosaic.names import in_words, key
from sunlit.records import Place, Triple


@dataclass(frozen=True, slots=True)
class Question:
    question: str
    answer: str


Secret = Triple | Question


@dataclass(frozen=True, slots=True)
class ListedSecret:
    """A secret on a team's list: named by a person, or derived from withheld text."""

    id: str
    """Says nothing of the secret, so that logs and blockers can name it."""
    secret: Secret
    confirmed: bool = True
    stated_in: tuple[Place, ...] = ()
    """The withheld text that a derived secret comes from."""
    codes: tuple[str, ...] = ()
    """The exemptions that its cuts are made under. A derived one has those of its text."""


def secret_key(secret: Secret) -> Secret:
    """A form that is equal for every way of typing one secret."""
    if isinstance(secret, Triple):
        return key(secret)
    return Question(skeleton(secret.question), skeleton(secret.answer))


def describe(secret: Secret) -> str:
    """A secret in words."""
    if isinstance(secret, Question):
        return f"{secret.question} → {secret.answer}"
    return in_words(secret)


def has_triples(secrets: Iterable[ListedSecret]) -> bool:
    """Whether any is a triple, for which the check needs what each record states."""
    return any(isinstance(each.secret, Triple) for each in secrets)
