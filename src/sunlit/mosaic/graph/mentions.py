"""Sentences that name both ends of a secret. An extractor misses facts that a reader does not."""

from collections.abc import Collection, Iterable

from sunlit.language.phrases import Phrases
from sunlit.language.prose import ROUTING
from sunlit.language.sentences import sentences
from sunlit.mosaic.material import Source
from sunlit.records import Place, Span, Triple


def named_together(
    secrets: Collection[Triple], sources: Iterable[Source]
) -> dict[Triple, list[Place]]:
    """The sentences and subject lines in which both the head and the tail of each are shown."""
    names = list({name for head, _, tail in secrets for name in (head, tail)})
    phrases, found = Phrases(names), {secret: list[Place]() for secret in secrets}
    for source in sources if secrets else ():
        text, seen = source.record.content, dict[str, list[Span]]()
        for match in phrases.find(text):
            if match.whole and _holds(source.shown, match.span):
                seen.setdefault(names[match.phrase], []).append(match.span)
        both = [each for each in secrets if each.head in seen and each.tail in seen] if seen else []
        for sentence in sentences(text) if both else ():
            named = {name for name in seen if any(_holds([sentence], at) for at in seen[name])}
            for secret in both:
                if {secret.head, secret.tail} <= named and not _is_routing(text[slice(*sentence)]):
                    found[secret].append(Place(source.ref, *sentence))
    return found


def _holds(spans: Iterable[Span], inner: Span) -> bool:
    return any(start <= inner.start and inner.end <= end for start, end in spans)


def _is_routing(line: str) -> bool:
    return bool(ROUTING.match(line)) and not line.lower().startswith("subject")
