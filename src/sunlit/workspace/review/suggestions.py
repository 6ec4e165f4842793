"""The suggestions that a reviewer sees, and accepting or dismissing them."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from sqlalchemy import Connection, func, select

from sunlit.errors import BadInput, NotFound, choose
from sunlit.language.folding import skeleton, words
from sunlit.language.names.people import TITLES
from sunlit.records import Entry, Place, Span, Suggestion, merged
from sunlit.sensitivity.suggestions.kinds import KINDS, united
from sunlit.sensitivity.suggestions.recurring import LONGEST, Recurring
from sunlit.workspace.review.redactions import Codes, Redacted, redact_places
from sunlit.workspace.review.watch_list import watch_list
from sunlit.workspace.scoring.analyses import Analysis, analyses
from sunlit.workspace.scoring.learned_suggestions import revised
from sunlit.workspace.scoring.models import chosen_models
from sunlit.workspace.store.case import Case, listed
from sunlit.workspace.store.catalogue import (
    IN_FORCE,
    UNDECIDED,
    UNDER_REVIEW,
    entries,
    entries_named,
)
from sunlit.workspace.store.judgements import dismissed_spans
from sunlit.workspace.store.tables import deletions, dismissals, redactions, texts

# `redact_suggested` can select millions, and these are read for every record that is shown.
_MOST_SELECTED = 5000

_recurring = lru_cache(maxsize=2)(Recurring)


@dataclass(frozen=True, slots=True)
class Dismissed:
    dismissed: int


def suggestions_for(
    case: Case,
    found: Sequence[Entry],
    analysed: Sequence[Analysis] | None = None,
    kinds: Collection[str] = KINDS,
) -> list[list[Suggestion]]:
    """Each entry's suggestions, in order, less those that are redacted or dismissed.

    A telephone number that is listed as `redacted_elsewhere` is still of the kind `phone`.
    """
    learned = revised(case, found, [each.suggestions for each in analysed or analyses(case, found)])
    tagger = chosen_models(case).tagger
    with case.reading() as connection:
        lists = watch_list(connection)
        recurring = _recurring(lists.terms, _redacted_phrases(connection), tagger)
        dismissed = dismissed_spans(connection, (entry.version for entry in found))
    ignored = {_untitled(term) for term in lists.ignored}
    result = []
    for entry, suggested in zip(found, learned, strict=True):
        text, gone = entry.record.content, merged((d.start, d.end) for d in entry.deletions)
        wanted = [
            s for s in suggested if not ignored or _untitled(text[s.start : s.end]) not in ignored
        ]
        open_ = [
            s
            for s in (*wanted, *recurring.find(text))
            if not gone or _untitled(_left(text, s, gone))
        ]
        phrases = [each for each in open_ if each.kind != "passage"]
        starts = sorted(each.start for each in phrases if each.kind in kinds)
        listed_ = [each for each in open_ if each.kind == "passage" and each.kind in kinds]
        listed_ += (
            each
            for each in united(phrases)
            if bisect_left(starts, each.start) < bisect_left(starts, each.end)
        )
        kept = (each for each in listed_ if (each.start, each.end) not in dismissed[entry.version])
        result.append(sorted(kept, key=lambda each: each.start))
    return result


def dismiss(
    case: Case, ref: str, spans: Iterable[tuple[int, int]] | str, *, dismissed: bool = True
) -> Dismissed:
    """Stop listing a record's suggestions, given by spans or by text; or list them again."""
    with case.reading() as connection:
        [entry] = entries_named(connection, [ref])
        before = dismissed_spans(connection, [entry.version])[entry.version]
    text = entry.record.content
    if isinstance(spans, str):
        shown = (
            ((s.start, s.end) for s in suggestions_for(case, [entry])[0]) if dismissed else before
        )
        wanted = skeleton(spans)
        spans = [(start, end) for start, end in shown if skeleton(text[start:end]) == wanted]
        if not spans:
            raise NotFound(f"{ref!r} has no such suggestion. `sunlit show` lists them.")
    chosen = sorted({Span(*span) for span in spans})
    for start, end in chosen:
        if not 0 <= start < end <= len(text):
            raise BadInput(f"{ref!r} has no text from {start} to {end}.")
    rows = [
        {"version": entry.version, **span._asdict(), "dismissed": dismissed}
        for span in chosen
        if (span in before) != dismissed
    ]
    with case.change("dismiss" if dismissed else "undismiss") as change:
        if change.add(dismissals, rows):
            change.detail = {"refs": [ref], "suggestions": len(rows)}
    return Dismissed(len(rows))


def redact_suggested(
    case: Case, *refs: str | Iterable[str], kinds: Codes, code: Codes, all: bool = False
) -> Redacted:
    """Withhold every suggestion of these kinds, in the named records or in `all` undecided ones."""
    named = listed(*refs)
    if bool(named) == all:
        raise BadInput(
            "Name the records to redact, or redact all that are undecided, but not both."
        )
    names = {kind: kind for kind in KINDS}
    wanted = {choose(names, kind, "kind") for each in listed(kinds) for kind in each.split(",")}
    with case.reading() as connection:
        found = (
            list(entries(connection, UNDER_REVIEW, UNDECIDED))
            if all
            else entries_named(connection, named)
        )
    places = [
        Place(entry.ref, each.start, each.end)
        for entry, suggested in zip(found, suggestions_for(case, found, kinds=wanted), strict=True)
        for each in suggested
    ]
    if not places:
        raise BadInput("There is no suggestion of that kind there. `sunlit show` lists them.")
    return redact_places(case, places, code)


def _redacted_phrases(connection: Connection) -> tuple[str, ...]:
    """The short texts that are withheld anywhere, whether they were typed or selected."""
    typed = select(redactions.c.text).where(
        func.length(redactions.c.text) <= LONGEST,
        select(deletions).where(deletions.c.redaction == redactions.c.id, IN_FORCE).exists(),
    )
    length = deletions.c.end - deletions.c.start
    latest = (
        select(*deletions.c["version", "start"], length.label("length"))
        .select_from(deletions.join(redactions))
        .where(redactions.c.text.is_(None), length <= LONGEST, IN_FORCE)
        .order_by(deletions.c.id.desc())
        .limit(_MOST_SELECTED)
        .subquery()
    )
    selected = select(func.substr(texts.c.text, latest.c.start + 1, latest.c.length)).join_from(
        latest, texts, texts.c.version == latest.c.version
    )
    return tuple(sorted(connection.scalars(typed.union(selected))))


def _left(text: str, suggestion: Suggestion, gone: Sequence[Span]) -> str:
    """What redactions leave of a suggestion."""
    start, pieces = suggestion.start, []
    place = bisect_right(gone, start, key=lambda span: span.end)
    while place < len(gone) and gone[place].start < suggestion.end:
        pieces.append(text[start : gone[place].start])
        start, place = gone[place].end, place + 1
    return " ".join([*pieces, text[start : suggestion.end]])


def _untitled(text: str) -> str:
    return "".join(word for word in words(text) if word not in TITLES)
