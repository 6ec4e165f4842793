"""Models that answer a question from text, and so show what a reader could infer."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from sunlit.errors import BadInput, choose, require_extra
from sunlit.language.answerers.protocol import Answerer
from sunlit.weights import hub


@dataclass(frozen=True, slots=True)
class AnswererOptions:
    model: str = ""
    """What follows the colon in `llm-1p:MODEL`."""
    endpoint: str | None = None
    allow_remote: bool = False


def _lexical(options: AnswererOptions) -> Answerer:
    from sunlit.language.answerers.lexical import Lexical

    if options.model:
        raise BadInput("lexical takes no model. Leave out what follows the colon.")
    return Lexical()


def _beam(options: AnswererOptions) -> Answerer:
    """Make `beam`. In `beam:A+B`, a cross-encoder and a reader are told apart by architecture."""
    named = [hub.locate(name) for name in options.model.split("+") if name]
    require_extra("neural", "transformers", "The beam answerer")
    from sunlit.language.answerers.beam import LONGEST_ANSWER, Beam
    from sunlit.language.answerers.pretrained import CrossEncoder, Writer, writes

    folders = {writes(folder): folder for folder in named}
    scorer = folders.get(False) or hub.locate(hub.CHAIN_SCORER)
    reader = folders.get(True) or hub.locate(hub.READER)
    return Beam(CrossEncoder(scorer), Writer(reader, LONGEST_ANSWER))


def _rnn(options: AnswererOptions) -> Answerer:
    if not options.model:
        raise BadInput("rnn needs weights. Make them with `sunlit train rnn`, and give rnn:FILE.")
    require_extra("neural", "torch", "The rnn answerer")
    from sunlit.language.answerers.rnn import Rnn

    return Rnn.load(Path(options.model).expanduser())


def _llm(sentences: int, labelled: bool, options: AnswererOptions) -> Answerer:
    from sunlit.language.answerers.endpoint import Endpoint
    from sunlit.language.answerers.llm import LONGEST_REPLY, LanguageModel

    if url := options.endpoint:
        server = Endpoint(url, options.model, LONGEST_REPLY, allow_remote=options.allow_remote)
        return LanguageModel(server.complete, sentences, labelled, at_once=4)
    if not options.model:
        raise BadInput("Name a language model, as in llm-1p:MODEL, or give an --endpoint.")
    folder = hub.locate(options.model)
    from sunlit.language.answerers.pretrained import Writer

    return LanguageModel(Writer(folder, LONGEST_REPLY).complete, sentences, labelled)


ANSWERERS: dict[str, Callable[[AnswererOptions], Answerer]] = {
    "lexical": _lexical,
    "beam": _beam,
    "rnn": _rnn,
    "llm-1p": partial(_llm, 1, True),
    "llm-2p": partial(_llm, 2, True),
    "llm-2a": partial(_llm, 2, False),
}


def answerer(name: str, *, endpoint: str | None = None, allow_remote: bool = False) -> Answerer:
    """The answerer called `NAME` or `NAME:MODEL`."""
    kind, _, model = name.partition(":")
    return choose(ANSWERERS, kind, "answerer")(
        AnswererOptions(model.strip(), endpoint, allow_remote)
    )


def family(name: str) -> str:
    """An answerer's family, which is the same for the different prompts of one language model."""
    kind, _, model = name.partition(":")
    return f"llm:{model}" if kind.lower().startswith("llm-") else name
