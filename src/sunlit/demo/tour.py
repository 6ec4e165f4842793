"""The tour. It plays the reviewer, and reports what each real operation gave."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from sunlit.demo.collection import Transfer, write_transfer
from sunlit.release.folders import require_empty
from sunlit.reports import Report, Table
from sunlit.wording import count
from sunlit.workspace import Workspace

RELEASE = "release"
"""The folder, inside the demo's workspace, that its release is written to."""

_TALKS = "2004/Velmark the herring talks.eml"
_FORWARD = "2004/FW room for Thursday.eml"
_COMPLAINT = "2004/Complaint about the pier lights.eml"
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
    """Leaves a workspace at `case`, with a release built and records still to review."""
    require_empty(case)
    with Workspace(case, actor="demo") as workspace, TemporaryDirectory() as folder:
        transfer = write_transfer(Path(folder))
        yield _ingest(workspace, transfer)
        yield _assess(workspace, transfer)
        yield _queue(workspace)
        yield _review(workspace)
        yield _settle(workspace)
        yield _release(workspace)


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
    assessed = workspace.assess()
    # Last year's review stands, so its records leave the queue.
    for record in workspace.show(all=True).records:
        if record.ref.startswith("2003.mbox") and not record.flagged:
            workspace.decide("open", record.ref)
    flagged = [r for r in workspace.queue().records if r.flagged and not r.ref.startswith("2003")]
    flagged.sort(key=lambda record: -record.sensitivity)
    return Report(
        "Learn from last year's review (sunlit label, sunlit assess)",
        [
            assessed.basis,
            Table(
                "Flagged, though nobody has labelled them",
                ["Record", "Sensitive>"],
                [(r.ref, f"{r.sensitivity:.0%}") for r in flagged],
            ),
        ],
    )


def _queue(workspace: Workspace) -> Report:
    records = workspace.queue().records
    rows = [(r.ref, f"{r.sensitivity:.0%}", f"{r.seconds:.0f}") for r in records[:5]]
    caption = f"The first of {len(records)}, in the order that opens the most per hour"
    return Report(
        "Order the work (sunlit queue)",
        [Table(caption, ["Record", "Sensitive>", "Seconds>"], rows)],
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


def _release(workspace: Workspace) -> Report:
    result = workspace.release(workspace.path / RELEASE)
    checked = workspace.check()
    return Report(
        "Release (sunlit release, sunlit check)",
        [
            f"Released {count(result.released, 'record')} and withheld {result.withheld}. Every "
            "public file was rebuilt, read back and compared with what was approved.",
            f"Checking {count(checked.originals, 'original')} and the audit log found "
            f"{count(len(checked.problems), 'problem')}. {result.undecided} are left for you.",
        ],
    )
