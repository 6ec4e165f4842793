"""What the review page sets over and beside a record."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sunlit.records import Box, RedactionKind, Span
from sunlit.sensitivity.suggestions import KINDS
from sunlit.sensitivity.suggestions.kinds import suggested_code
from sunlit.web.pages.highlights import Highlight
from sunlit.wording import some
from sunlit.workspace import RecordSummary, ShownRecord, Workspace

_QUOTED, _RELATIVES = 200, 30


@dataclass(frozen=True, slots=True)
class SuggestionGroup:
    """Suggestions of one kind with the same words, which one key accepts or dismisses."""

    key: str
    kind: str
    text: str
    spans: list[Span]
    code: str | None


@dataclass(frozen=True, slots=True)
class RedactionGroup:
    """One redaction, as far as it falls in this record."""

    key: str
    id: int
    text: str
    spans: list[Span]
    boxes: list[Box]
    codes: tuple[str, ...]
    reason: str
    everywhere: bool


def offers(workspace: Workspace, record: ShownRecord) -> list[SuggestionGroup]:
    """The record's suggestions in groups, less those in hidden parts that do not go out."""
    alike: defaultdict[tuple[str, str], list[Span]] = defaultdict(list)
    for each in record.suggestions:
        if any(each.start < part.end and part.start < each.end for part in record.sections):
            said = " ".join(record.text[each.start : each.end].lower().split())
            alike[each.kind, said].append(Span(each.start, each.end))
    scheme = workspace.scheme
    codes = {kind: suggested_code(scheme, kind) for kind in {kind for kind, _ in alike}}
    return [
        SuggestionGroup(
            f"s{number}", KINDS[kind], record.text[slice(*spans[0])], spans, codes[kind]
        )
        for number, ((kind, _), spans) in enumerate(alike.items())
    ]


def redactions(record: ShownRecord) -> list[RedactionGroup]:
    grouped = defaultdict(list)
    for deletion in record.redactions:
        grouped[deletion.redaction].append(deletion)
    made = []
    for number, deletions in grouped.items():
        spans = [Span(each.start, each.end) for each in deletions if each.end > each.start]
        boxes = [each.box for each in deletions if each.box]
        said = (record.text[slice(*span)][:_QUOTED] for span in spans)
        text = some(list({each.lower(): each for each in said}.values()), 2)
        grounds = deletions[0].codes, deletions[0].reason
        is_rule = deletions[0].kind is RedactionKind.RULE
        made.append(RedactionGroup(f"r{number}", number, text, spans, boxes, *grounds, is_rule))
    return made


def marks(
    made: Sequence[RedactionGroup], offered: Sequence[SuggestionGroup]
) -> Iterator[Highlight]:
    for redaction in made:
        label = ", ".join(redaction.codes)
        yield from (Highlight(*span, "redacted", redaction.key, label) for span in redaction.spans)
    for offer in offered:
        yield from (Highlight(*span, "suggested", offer.key) for span in offer.spans)


def areas(
    workspace: Workspace,
    record: ShownRecord,
    made: Sequence[RedactionGroup],
    laid: Sequence[Highlight],
) -> dict[int, list[tuple[Box, Highlight]]]:
    """For each page, the boxes to draw over its image."""
    found = defaultdict(list)
    if record.pages:
        boxes = workspace.boxes_of(record.ref, [(mark.start, mark.end) for mark in laid])
        placed = [(box, mark) for mark, lines in zip(laid, boxes, strict=True) for box in lines]
        drawn = [
            (box, Highlight(0, 0, "redacted", each.key)) for each in made for box in each.boxes
        ]
        for box, mark in placed + drawn:
            found[box.page].append((box, mark))
    return found


def undecided_copies(workspace: Workspace, record: ShownRecord) -> list[str]:
    """The duplicates that one decision may cover too."""
    if not record.duplicates:
        return []
    lines = workspace.summaries(workspace.numbers_of(record.duplicates))
    return [each.ref for each in lines if not (each.outcome or each.public)]


def relatives(
    workspace: Workspace, record: ShownRecord
) -> list[tuple[str, int, list[RecordSummary]]]:
    """Each kind of relative that the record has: how many, and the first of them."""
    related = workspace.related(record.ref)
    kinds = {
        "Attached to": [record.parent] if record.parent else [],
        "Attachments": record.attachments,
        "Thread": [each.ref for each in related.thread],
        "Duplicates": record.duplicates,
        "Nearly the same": [each.ref for each in related.near_duplicates],
    }
    return [
        (
            kind,
            len(refs),
            workspace.summaries(workspace.numbers_of(refs[:_RELATIVES])),
        )
        for kind, refs in kinds.items()
        if refs
    ]
