"""Models that answer a question from text, and so show what a reader could infer."""

from collections.abc import Callable
from dataclasses import dataclass

from sunlit.errors import BadInput, choose
from sunlit.language.answerers.protocol import Answerer


@dataclass(frozen=True, slots=True)
class Options:
    model: str = ""
    """What follows the colon in `llm-1p:MODEL`."""
    endpoint: str | None = None
    allow_remote: bool = False


def _lexical(options: Options) -> Answerer:
    from sunlit.language.answerers.lexical import Lexical

    if options.model:
        raise BadInput("lexical takes no model. Leave out what follows the colon.")
    return Lexical()


ANSWERERS: dict[str, Callable[[Options], Answerer]] = {
    "lexical": _lexical,
}


def answerer(name: str, *, endpoint: str | None = None, allow_remote: bool = False) -> Answerer:
    """The answerer called `NAME` or `NAME:MODEL`."""
    kind, _, model = name.partition(":")
    return choose(ANSWERERS, kind, "answerer")(Options(model.strip(), endpoint, allow_remote))
