"""Withholding an area of a page, with whatever stands in it."""

from collections.abc import Iterable, Sequence

from sunlit.errors import BadInput
from sunlit.records import Box, Entry, RedactionKind
from sunlit.wording import count
from sunlit.workspace.review.previews import layout_files
from sunlit.workspace.review.redactions import Codes, Redacted, add_redaction, required_codes
from sunlit.workspace.store.audit_chain import Change
from sunlit.workspace.store.case import Case
from sunlit.workspace.store.catalogue import entries_named
from sunlit.workspace.store.tables import deletions

_WHOLE = 0, 0, 1, 1


def cover(
    case: Case,
    ref: str,
    pages: int | Iterable[int],
    code: Codes,
    *,
    box: tuple[float, float, float, float] | None = None,
    reason: str = "",
) -> Redacted:
    """Withhold whole pages, counted from 1 as they are printed, or only a `box` on each.

    A box is its left, top, right and bottom, in fractions of the page from the top left.
    """
    chosen = [pages] if isinstance(pages, int) else sorted(set(pages))
    return _redact(case, ref, [Box(page - 1, *(box or _WHOLE)) for page in chosen], code, reason)


def redact_box(case: Case, ref: str, box: Box, code: Codes, *, reason: str = "") -> Redacted:
    """Withhold an area of a page, and the text that stands in it."""
    return _redact(case, ref, [Box(*box)], code, reason)


def redact_pages(
    case: Case, ref: str, pages: Iterable[int], code: Codes, *, reason: str = ""
) -> Redacted:
    """Withhold whole pages, counted from 0."""
    return _redact(case, ref, [Box(page, *_WHOLE) for page in sorted(set(pages))], code, reason)


def cover_again(case: Case, change: Change, refs: Sequence[str]) -> None:
    """When records are read again, withhold the text that is now found under their boxes."""
    for entry in entries_named(change.connection, refs, public=True):
        for each in entry.deletions:
            if each.box and each.box.page < len(entry.record.pages):
                _withhold_text(case, change, entry, [each.box], each.redaction)


def _redact(case: Case, ref: str, boxes: list[Box], code: Codes, reason: str) -> Redacted:
    codes = required_codes(case, code)
    with case.change("redact") as change:
        [entry] = entries_named(change.connection, [ref])
        _require_on_pages(entry, boxes)
        if {(box, codes) for box in boxes} <= {(each.box, each.codes) for each in entry.deletions}:
            return Redacted(None, len(boxes), 1)
        number = add_redaction(change, RedactionKind.AREA, codes, reason)
        row = {"redaction": number, "version": entry.version, "start": 0, "end": 0}
        change.add(deletions, (row | {"box": box} for box in boxes))
        _withhold_text(case, change, entry, boxes, number)
        change.detail = {"redaction": number, "refs": [ref], "codes": codes}
    return Redacted(number, len(boxes), 1)


def _require_on_pages(entry: Entry, boxes: list[Box]) -> None:
    pages = len(entry.record.pages)
    if not pages:
        raise BadInput(f"{entry.ref!r} has no pages of its own. Redact it by its text.")
    if not boxes or not all(0 <= box.page < pages for box in boxes):
        raise BadInput(f"Name a page of {entry.ref!r}, which has {count(pages, 'page')}.")
    if not all(0 <= box.left < box.right <= 1 and 0 <= box.top < box.bottom <= 1 for box in boxes):
        raise BadInput(
            "That box is not on the page. Give its left, top, right and bottom "
            "as fractions from 0 to 1, measured from the top left."
        )


def _withhold_text(case: Case, change: Change, entry: Entry, boxes: list[Box], number: int) -> None:
    areas = layout_files(case, change.connection, entry).areas(entry)
    spans = dict.fromkeys(span for box in boxes for span in areas.under(box))
    row = {"redaction": number, "version": entry.version}
    change.add(deletions, (row | span._asdict() for span in spans))
