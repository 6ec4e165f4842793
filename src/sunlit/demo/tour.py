"""The tour. It plays the reviewer, and reports what each real operation gave."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from sunlit.demo.collection import Transfer, write_transfer
from sunlit.formats.rows import read_labels
from sunlit.mosaic.findings import ListedFinding
from sunlit.mosaic.secrets import describe
from sunlit.records import PartKind
from sunlit.release.folders import require_empty
from sunlit.reports import Report, Table
from sunlit.wording import count, percent
from sunlit.workspace import Workspace

RELEASE = Path("releases", "1")
"""Where, inside the demo's workspace, its release is kept."""

_TALKS = "2004/Velmark the herring talks.eml"
_FORWARD = "2004/FW room for Thursday.eml"
_COMPLAINT = "2004/Complaint about the pier lights.eml"
_SICK_LEAVE = "2004/Mr Lowrie's return to work.eml"
_INSPECTION = "reports/pier inspection.pdf"
_QUESTION, _ANSWER = "Who reported the dumping at Skerry Point?", "Isla Merrin"
_OPENED = (
    _FORWARD,
    _COMPLAINT,
    "2004/RE Complaint about the pier lights.eml",
    "2004/Launch rota.eml",
    "2004/Licences renewed.eml",
    "2004/Passenger survey.eml",
    "2004/Passenger survey.eml#questions.txt",
    "intranet/harbour week.html",
)


def tour(case: Path) -> Iterator[Report]:
    """Run the loop, with a report for each step.

    It leaves a workspace with records still to review.
    """
    require_empty(case)
    with Workspace(case, actor="demo") as workspace, TemporaryDirectory() as folder:
        transfer = write_transfer(Path(folder))
        yield _ingest(workspace, transfer)
        yield _assess(workspace, transfer)
        yield _queue(workspace)
        yield _show(workspace)
        yield _review(workspace)
        yield _settle(workspace)
        yield _mosaic(workspace)
        yield _release(workspace)
        yield _look_ahead(workspace)


def _ingest(workspace: Workspace, transfer: Transfer) -> Report:
    found = workspace.ingest(transfer.records)
    public = workspace.ingest(transfer.public, public=True)
    return Report(
        "Take the files in (sunlit ingest)",
        [
            f"Received {count(found.received, 'item')}: {found.readable} readable, "
            f"{found.duplicate} duplicate and {len(found.unreadable)} unreadable; and "
            f"{count(public.received, 'record')} known to be public already.",
            Table(
                "Nothing disappears",
                ["Unreadable", "Why"],
                [(r.ref, r.reason) for r in found.unreadable],
            ),
        ],
    )


def _assess(workspace: Workspace, transfer: Transfer) -> Report:
    workspace.label(transfer.labels)
    # Last year's review stands, so its records leave the queue.
    by_code = defaultdict(list)
    for label in read_labels(transfer.labels):
        by_code[label.code].append(label.ref)
    for code, refs in by_code.items():
        workspace.decide("close" if code else "open", refs, code=code or ())
    assessed = workspace.assess()
    rows = [
        (each.ref, percent(each.sensitivity), ", ".join(workspace.explain(each.ref).terms[:3]))
        for each in workspace.queue(order="risk").records
        if each.flagged
    ]
    caption = "Flagged, though nobody has labelled them"
    return Report(
        "Learn from last year's review (sunlit label, sunlit assess)",
        [assessed.basis, Table(caption, ["Record", "Sensitive>", "Telling words"], rows)],
    )


def _queue(workspace: Workspace) -> Report:
    records = workspace.queue().records
    rows = [(r.ref, percent(r.sensitivity), f"{r.seconds:.0f}") for r in records[:5]]
    caption = f"The first of {len(records)}, in the order that opens the most per hour"
    projection = workspace.forecast(hours=0.25)
    opened, unplanned = projection.forecast.opened, projection.orders["chronological"].opened
    return Report(
        "Order the work (sunlit queue, sunlit forecast)",
        [
            Table(caption, ["Record", "Sensitive>", "Seconds>"], rows),
            f"A quarter of an hour should open {opened.expected:.0f} records ({opened.low:.0f} to "
            f"{opened.high:.0f}), against {unplanned.expected:.0f} in order of date.",
        ],
    )


def _show(workspace: Workspace) -> Report:
    letter, report = workspace.show(_SICK_LEAVE, _INSPECTION).records
    body = next(part for part in letter.parts if part.kind is PartKind.BODY)
    inside = (each for each in letter.suggestions if body.start <= each.start < body.end)
    suggested = [(each.kind, letter.text[each.start : each.end]) for each in inside]
    parts = (part for part in report.parts if part.kind is PartKind.HIDDEN)
    hidden = [(part.label, report.text[part.start : part.end].strip()) for part in parts]
    return Report(
        "See what is in a record (sunlit show)",
        [
            Table(f"Suggested for redaction in {letter.ref}", ["Kind", "Text"], suggested),
            Table(f"Hidden in {report.ref}, and kept out of a release", ["Where", "Text"], hidden),
        ],
    )


def _review(workspace: Workspace) -> Report:
    name = workspace.redact(_COMPLAINT, "Agnes Thorne", "40", everywhere=True)
    workspace.decide(
        "close",
        _TALKS,
        code="27(1)",
        reason="Disclosure would end a foreign minister's candour with the embassy.",
        description="A report from an overseas post",
    )
    opened = workspace.decide("open", _OPENED)
    return Report(
        "Review (sunlit redact, sunlit decide)",
        [
            f"One redaction of a complainant's name withheld {count(name.redactions, 'place')} in "
            f"{count(name.records, 'record')}: as written, in her mail address, and in capitals "
            "across a quoted line break.",
            f"The reviewer closed a report from the embassy, and opened {opened.decided} records.",
        ],
    )


def _settle(workspace: Workspace) -> Report:
    blocked = workspace.conflicts().blocked
    workspace.withhold([blocker.id for blocker in blocked], code="27(1)")
    return Report(
        "Catch what the reviewer missed (sunlit conflicts, sunlit withhold)",
        [
            *(f"Blocked. {each.reason}\n“{' '.join(each.passage.split())}”" for each in blocked),
            f"With that redacted, {count(len(workspace.conflicts().blocked), 'conflict')} remain.",
        ],
    )


def _mosaic(workspace: Workspace) -> Report:
    [secret] = workspace.add_secret(question=_QUESTION, answer=_ANSWER).ids
    blocked = workspace.build_release().result.blocked
    applied = workspace.mosaic(apply=True, only=[secret], code="41")
    [checked] = applied.secrets
    return Report(
        "Stop harmless records from adding up (sunlit secret add, sunlit mosaic)",
        [
            f"The secret: {describe(checked.secret)}",
            *(f"The release is blocked. {each.reason}" for each in blocked),
            *_chain(checked),
            f"Cutting {count(applied.redactions, 'sentence')} brings it to {checked.after:.2f}.",
        ],
    )


def _release(workspace: Workspace) -> Report:
    result = workspace.build_release().result
    checked = workspace.check()
    return Report(
        "Release (sunlit release, sunlit check)",
        [
            f"Released {count(result.released, 'record')} and withheld {result.withheld}. Every "
            "public file was rebuilt, read back and compared with what was approved.",
            f"Checking {count(checked.originals, 'original')} and the audit log found "
            f"{count(len(checked.problems), 'problem')}. "
            f"{count(result.undecided, 'record')} remain for you to review.",
        ],
    )


def _look_ahead(workspace: Workspace) -> Report:
    exposed = [each for each in workspace.mosaic().secrets if each.cut]
    blocks: list[str | Table] = [
        f"The records that are left would give away {count(len(exposed), 'fact')} stated only in "
        "withheld text. Nobody had to name it as a secret."
    ]
    for checked in exposed:
        blocks += [describe(checked.secret), *_chain(checked)]
    return Report("Look ahead (sunlit mosaic)", blocks)


def _chain(checked: ListedFinding) -> Iterator[Table]:
    for chain in checked.evidence[:1]:
        rows = [
            (link.text, "public" if link.public else link.places[0].ref) for link in chain.links
        ]
        yield Table("How a reader would get there", ["Statement", "Source"], rows)
