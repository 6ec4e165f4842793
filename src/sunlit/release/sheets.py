"""The tables of a release."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from sunlit.records import Entry, Scheme
from sunlit.release.copies import public_number

Table = Iterable[Sequence[object]]


def as_csv(table: Table) -> bytes:
    """CSV that a spreadsheet opens in the right encoding, and in which nothing is a formula."""
    output = io.StringIO()
    csv.writer(output).writerows(map(_inert, row) for row in table)
    return output.getvalue().encode("utf-8-sig")


def _inert(value: object) -> str:
    text = "" if value is None else str(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def schedule(entries: Iterable[Entry], scheme: Scheme) -> Iterator[Sequence[object]]:
    """The public account of what was withheld. It draws on no record's text or name."""
    yield "record", "status", "exemptions", "description"
    for entry in entries:
        if entry.decision is None:
            continue
        if entry.withheld:
            status, codes = "withheld in full", list(entry.decision.codes)
        else:
            applied = [
                deletion
                for deletion in entry.deletions
                for section in entry.sections()
                if deletion.box or (deletion.start < section.end and deletion.end > section.start)
            ]
            status = "released in part" if applied else "released in full"
            codes = [code for deletion in applied for code in deletion.codes]
        labels = "; ".join(scheme.labels(codes))
        yield public_number(entry.number), status, labels, entry.decision.description


def decisions(entries: Iterable[Entry]) -> Iterator[Sequence[object]]:
    yield "record", "ref", "sha256", "outcome", "codes", "years", "reason", "by", "at"
    for entry in entries:
        if made := entry.decision:
            record = public_number(entry.number), entry.ref, entry.original
            grounds = made.outcome, ";".join(made.codes), made.years, made.reason
            yield *record, *grounds, made.by, made.at.isoformat(timespec="seconds")


def deletions(entries: Iterable[Entry]) -> Iterator[Sequence[object]]:
    yield "record", "ref", "start", "end", "codes", "reason", "text"
    for entry in entries:
        for each in entry.deletions if entry.opened else ():
            place = public_number(entry.number), entry.ref, each.start, each.end
            yield (
                *place,
                ";".join(each.codes),
                each.reason,
                entry.record.text[each.start : each.end],
            )
