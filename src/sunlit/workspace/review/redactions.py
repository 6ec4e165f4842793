"""Withholding part of a record, and changing one's mind."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import exists, select

from sunlit.errors import BadInput, NotFound
from sunlit.language.folding import skeleton
from sunlit.language.misreadings import Misreadings
from sunlit.language.phrases import Phrases
from sunlit.records import Entry, Place, RedactionKind, Span, merged
from sunlit.wording import count
from sunlit.workspace.review.decisions import Reopened, reopen
from sunlit.workspace.store.audit_chain import Change
from sunlit.workspace.store.case import Case
from sunlit.workspace.store.catalogue import (
    IN_FORCE,
    UNDER_REVIEW,
    among,
    entries,
    entries_named,
    newest_receipt,
)
from sunlit.workspace.store.tables import (
    deletions,
    lifts,
    readings,
    receipts,
    records,
    redactions,
    texts,
)

Codes = str | Iterable[str]


@dataclass(frozen=True, slots=True)
class Occurrence:
    ref: str
    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Occurrences:
    whole: tuple[Occurrence, ...]
    partial: tuple[Occurrence, ...]
    """Longer words that hold the text. They are not withheld."""


@dataclass(frozen=True, slots=True)
class Redacted:
    id: int | None
    """What `unredact` takes; None if all of it was withheld already."""
    redactions: int
    records: int
    partial: tuple[Occurrence, ...] = ()


def occurrences(case: Case, text: str, ref: str | None = None) -> Occurrences:
    """What redacting `text` would withhold, in one record or in all of them."""
    with case.reading() as connection:
        searched = entries_named(connection, [ref]) if ref else entries(connection, UNDER_REVIEW)
        return _find(text, searched)


def redact(
    case: Case,
    ref: str | None,
    text: str,
    code: Codes,
    *,
    everywhere: bool = False,
    reason: str = "",
) -> Redacted:
    """Withhold each occurrence of `text` in a record and its duplicates.

    With `everywhere`, in all records, and in those that are added later. On a record's own
    pages, that includes what a scanner has garbled.
    """
    codes = required_codes(case, code)
    if not (ref or everywhere):
        raise BadInput("Name a record to redact, or redact everywhere.")
    # The long search takes no lock. Only what arrives meanwhile is searched under it.
    with case.reading() as connection:
        named = entries_named(connection, [ref] if ref else [])
        found = _find(text, entries(connection, UNDER_REVIEW) if everywhere else named)
        seen = newest_receipt(connection)
    with case.change("redact") as change:
        since = records.c.id.in_(select(receipts.c.record).where(receipts.c.id > seen))
        within = UNDER_REVIEW if everywhere else records.c.ref == ref
        found = _updated(found, text, list(entries(change.connection, since, within)))
        if not found.whole:
            hint = (
                f" It is part of {count(len(found.partial), 'longer word')}."
                if found.partial
                else ""
            )
            where = "any record" if everywhere else repr(ref)
            raise BadInput(f"That text does not stand as whole words in {where}.{hint}")
        places = [Place(each.ref, each.start, each.end) for each in found.whole]
        kind = RedactionKind.RULE if everywhere else RedactionKind.TEXT
        number = record_redaction(change, places, codes, reason, kind, text)
    return Redacted(number, len(places), len({place.ref for place in places}), found.partial)


def redact_places(
    case: Case, places: Sequence[Place], code: Codes, *, reason: str = ""
) -> Redacted:
    """Withhold exactly these characters."""
    codes = required_codes(case, code)
    with case.change("redact") as change:
        number = record_redaction(change, places, codes, reason)
    return Redacted(number, len(places), len({place.ref for place in places}))


def unredact(case: Case, redaction: int, ref: str | None = None) -> Reopened:
    """Lift a redaction in one record and its duplicates, or wherever it applies."""
    with case.change("unredact") as change:
        only = entries_named(change.connection, [ref])[0].version if ref else None
        query = select(deletions.c.version).where(deletions.c.redaction == redaction, IN_FORCE)
        versions = {each for each in change.connection.scalars(query) if only in (None, each)}
        if not versions and (ref or redaction not in _standing(change)):
            raise NotFound(f"No redaction {redaction} is in force there. `sunlit show` lists them.")
        change.add(lifts, [{"redaction": redaction, "version": only}])
        change.detail = {"redaction": redaction, "refs": [ref] if ref else []}
        return Reopened(reopen(change, versions))


def record_redaction(
    change: Change,
    places: Sequence[Place],
    codes: tuple[str, ...],
    reason: str,
    kind: RedactionKind = RedactionKind.SELECTION,
    text: str | None = None,
) -> int | None:
    """Store one redaction, as part of a larger change. Doing the same again stores nothing."""
    named = {each.ref: each for each in entries_named(change.connection, [p.ref for p in places])}
    made = {(e.version, d.start, d.end, d.codes) for e in named.values() for d in e.deletions}
    spans: dict[tuple[str, Span], None] = {}
    for place in places:
        entry = named[place.ref]
        if not 0 <= place.start < place.end <= len(entry.record.content):
            raise BadInput(f"{place.ref!r} has no text from {place.start} to {place.end}.")
        spans[entry.version, Span(place.start, place.end)] = None
    needed = [(version, span) for version, span in spans if (version, *span, codes) not in made]
    if not needed and not (kind is RedactionKind.RULE and text not in _standing(change).values()):
        return None
    number = add_redaction(change, kind, codes, reason, text)
    # All of its places, so that lifting an earlier redaction cannot open a hole in this one.
    change.add(deletions, (_deletion(number, version, span) for version, span in spans))
    change.detail |= {"redaction": number, "refs": list(named), "codes": codes}
    return number


def add_redaction(
    change: Change,
    kind: RedactionKind,
    codes: tuple[str, ...],
    reason: str,
    text: str | None = None,
) -> int:
    """Store a redaction's own row, and give its id. The caller adds its deletions."""
    row = {"kind": kind.value, "text": text, "codes": codes, "reason": reason}
    [number] = change.add(redactions, [row | {"everywhere": kind is RedactionKind.RULE}])
    return number


def apply_standing(change: Change, contents: Mapping[str, str]) -> None:
    """Apply every `everywhere` redaction to newly read versions."""
    _apply(change, list(_standing(change).items()), contents)


def carry_over(change: Change, before: str, after: str, content: str) -> None:
    """When a record is read again, withhold in the new version what was withheld in the old."""
    old = change.connection.scalar(select(texts.c.text).where(texts.c.version == before)) or ""
    query = select(deletions).where(deletions.c.version == before, IN_FORCE)
    standing = _standing(change)
    rows = [row for row in change.connection.execute(query) if row.redaction not in standing]
    _apply(
        change,
        sorted({(row.redaction, old[row.start : row.end]) for row in rows}),
        {after: content},
    )
    boxes = (
        _deletion(row.redaction, after, Span(0, 0)) | {"box": row.box} for row in rows if row.box
    )
    change.add(deletions, boxes)


def _apply(change: Change, rules: Sequence[tuple[int, str]], contents: Mapping[str, str]) -> None:
    sought = [text for _, text in rules]
    query = select(readings.c.version).where(readings.c.pdf.is_not(None))
    paged = {row.version for row in among(change.connection, query, readings.c.version, contents)}
    phrases, misreadings = Phrases(sought), Misreadings(sought if paged else ())
    found = dict.fromkeys(
        (rules[match.phrase][0], version, match.span)
        for version, content in contents.items()
        for finder in ((phrases, misreadings) if version in paged else (phrases,))
        for match in finder.find(content)
        if match.whole
    )
    change.add(deletions, (_deletion(*each) for each in found))


def _standing(change: Change) -> dict[int, str]:
    lifted = exists().where(lifts.c.redaction == redactions.c.id, lifts.c.version.is_(None))
    query = select(redactions.c.id, redactions.c.text).where(redactions.c.everywhere, ~lifted)
    return {row.id: row.text for row in change.connection.execute(query)}


def _find(text: str, searched: Iterable[Entry]) -> Occurrences:
    if not skeleton(text):
        raise BadInput("The text to redact has no letter, digit or symbol in it.")
    phrases, misreadings = Phrases([text]), Misreadings([text])
    whole: list[Occurrence] = []
    partial: list[Occurrence] = []
    for entry in searched:
        content = entry.record.content
        misread = list(misreadings.find(content)) if entry.record.pages else []
        taken = {match.span for match in misread}
        matches = misread + [match for match in phrases.find(content) if match.span not in taken]
        for found, is_whole in ((whole, True), (partial, False)):
            for start, end in merged(match.span for match in matches if match.whole == is_whole):
                found.append(Occurrence(entry.ref, start, end, content[start:end]))
    return Occurrences(tuple(whole), tuple(partial))


def _updated(found: Occurrences, text: str, arrived: Sequence[Entry]) -> Occurrences:
    fresh, refs = _find(text, arrived), {entry.ref for entry in arrived}
    return Occurrences(
        (*(each for each in found.whole if each.ref not in refs), *fresh.whole),
        (*(each for each in found.partial if each.ref not in refs), *fresh.partial),
    )


def required_codes(case: Case, code: Codes) -> tuple[str, ...]:
    if not (codes := case.scheme.resolve(code)):
        raise BadInput("A redaction needs an exemption code.")
    return codes


def _deletion(redaction: int, version: str, span: Span) -> dict[str, object]:
    return {"redaction": redaction, "version": version, "start": span.start, "end": span.end}
