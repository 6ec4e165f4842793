"""The public copy of a record: what the reviewer saw, with a mark at each deletion."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sunlit.records import Entry, Part, Scheme, Span

# An exact length would narrow down a name.
_AMOUNTS = (5, 10, 20, 50, 100)


@dataclass(frozen=True, slots=True)
class Mark:
    """Stands where text was withheld."""

    labels: tuple[str, ...]
    words: int

    def __str__(self) -> str:
        grounds = f" under {', '.join(self.labels)}" if self.labels else ""
        return f"[up to {self.words:,} words withheld{grounds}]"


@dataclass(frozen=True, slots=True)
class Copy:
    """Holds nothing that is withheld, so no renderer can leak it."""

    number: str
    pieces: tuple[str | Mark, ...]

    @property
    def text(self) -> str:
        return "".join(map(str, self.pieces))


def public_number(number: int) -> str:
    return f"{number:06d}"


def copies(entries: Sequence[Entry], scheme: Scheme) -> Iterator[Copy]:
    """A copy of each opened entry."""
    attachments = defaultdict(list)
    for entry in entries:
        attachments[entry.parent].append(entry)
    return (copy_of(entry, attachments[entry.number], scheme) for entry in entries if entry.opened)


def copy_of(entry: Entry, attachments: Sequence[Entry], scheme: Scheme) -> Copy:
    pieces: list[str | Mark] = []
    shown = entry.shown()
    for section in entry.sections():
        if section.label:
            pieces.append(f"\n\n[{section.label}]\n")
        pieces += _pieces(entry, section, shown, scheme)
    if notes := list(_notes(entry, attachments, scheme)):
        pieces.append("\n\n" + "\n".join(f"[{note}]" for note in notes))
    return Copy(public_number(entry.number), tuple(pieces))


def _pieces(entry: Entry, section: Part, shown: list[Span], scheme: Scheme) -> Iterator[str | Mark]:
    end = section.start
    for span in shown:
        if section.start <= span.start < section.end:
            if span.start > end:
                yield _mark(entry, Span(end, span.start), scheme)
            yield entry.record.text[span.start : span.end]
            end = span.end
    if section.end > end:
        yield _mark(entry, Span(end, section.end), scheme)


def _mark(entry: Entry, gap: Span, scheme: Scheme) -> Mark:
    inside = (each for each in entry.deletions if each.start < gap.end and each.end > gap.start)
    words = len(entry.record.text[gap.start : gap.end].split())
    amount = next((amount for amount in _AMOUNTS if words <= amount), -(-words // 100) * 100)
    return Mark(scheme.labels(code for each in inside for code in each.codes), amount)


def _notes(entry: Entry, attachments: Sequence[Entry], scheme: Scheme) -> Iterator[str]:
    if entry.record.gaps:
        yield "Part of the original could not be read, and is not reproduced"
    if entry.parent is not None:
        yield f"Attached to record {public_number(entry.parent)}"
    for each in attachments:
        note = f"Attachment: record {public_number(each.number)}"
        if each.decision is None:
            note += ", not yet reviewed"
        elif each.withheld:
            labels = ", ".join(scheme.labels(each.decision.codes))
            note += f", withheld under {labels}" if labels else ", withheld"
        yield note
