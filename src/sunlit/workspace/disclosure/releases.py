"""Building a release, and recording that it has been made public."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock
from sqlalchemy import Connection, func, select, union

from sunlit.errors import BadInput, Damaged, Stale
from sunlit.records import Blocker, Entry, Triple
from sunlit.release import bates, folders, sheets
from sunlit.workspace.disclosure.gates import Snapshot, blockers, take_snapshot
from sunlit.workspace.disclosure.secrets import select_secrets
from sunlit.workspace.review.previews import layouts_of
from sunlit.workspace.store import catalogue
from sunlit.workspace.store.case import Case, PathLike, Role
from sunlit.workspace.store.tables import (
    acceptances,
    bates_ranges,
    decisions,
    deletions,
    events,
    inclusions,
    productions,
    publications,
    records,
    released,
    released_facts,
    releases,
)

if TYPE_CHECKING:
    from sunlit.release.contents import Contents


@dataclass(frozen=True, slots=True)
class Released:
    """The result of building a release. If anything is `blocked`, nothing was written."""

    released: int
    withheld: int
    undecided: int
    blocked: tuple[Blocker, ...] = ()
    folder: Path | None = None
    notes: tuple[str, ...] = ()
    """The mosaic check's warnings, what the archive's metadata lacks, and any missing font."""
    facts: int = 0
    """How many triples went out."""


@dataclass(frozen=True, slots=True)
class Published:
    published: int
    """How many records the release holds."""


def release(
    case: Case,
    out: PathLike,
    *,
    schedule_date: date | None = None,
    bates_prefix: str | None = None,
) -> Released:
    """Write `out/public` for anyone, and `out/archive` and `out/internal` for the owner alone.

    It holds every record that stands decided. `schedule_date` is when an outside body approved
    the closures. `bates_prefix` is by default that of the last release.
    """
    from sunlit.mosaic.gate import release_report

    case.require(Role.APPROVER)
    folder = Path(out).absolute()
    folders.require_empty(folder)
    if schedule_date and schedule_date > date.today():
        raise BadInput("The schedule date is in the future. Give the date of the approval.")
    prefix = bates_prefix and bates.checked_prefix(bates_prefix)
    # One release at a time, so that two cannot take the same Bates numbers.
    with FileLock(case.derived / "release.lock"):
        snapshot = take_snapshot(case)
        entries = snapshot.disclosure.entries
        undecided = sum(entry.decision is None for entry in entries)
        if blocked := blockers(snapshot):
            # This result often ends up in a log, so it quotes nothing.
            return Released(0, 0, undecided, tuple(replace(b, passage="") for b in blocked))
        secrets, disclosure = select_secrets(case, snapshot.disclosure, snapshot.secrets)
        mosaic = release_report(disclosure, secrets, snapshot.options)
        contents = _contents(case, snapshot, mosaic.files, schedule_date)
        _require_intact(case, contents)
        with folders.staged(folder) as staging:
            unchanged = case.provided(partial(_require_still_open, entries, snapshot.event))
            notes = _build(unchanged, staging, contents, disclosure.facts.surviving, prefix)
    opened, withheld = sum(e.opened for e in entries), sum(e.withheld for e in entries)
    return Released(
        opened, withheld, undecided, (), folder, (*mosaic.warnings, *notes), len(contents.facts)
    )


def publish(case: Case, out: PathLike) -> Published:
    """Record that a release has been made public. Later checks count it as known."""
    public = folders.public_folder(Path(out))
    fingerprint = folders.fingerprint(public)
    query = select(func.max(releases.c.id)).where(releases.c.fingerprint == fingerprint)
    with case.change("publish", Role.APPROVER) as change:
        if (number := change.connection.scalar(query)) is None:
            raise BadInput(f"{out} is not a release of this workspace, or has been changed since.")
        if not change.connection.scalar(
            select(publications.c.id).where(publications.c.release == number)
        ):
            change.add(publications, [{"release": number}])
            change.detail = {"release": number}
        size = select(func.count()).where(released.c.release == number)
        return Published(change.connection.scalar(size) or 0)


def _contents(
    case: Case, snapshot: Snapshot, reports: Mapping[str, bytes], schedule_date: date | None
) -> "Contents":
    from sunlit.release.contents import Contents

    entries = snapshot.disclosure.entries
    with case.reading() as connection:
        layouts = layouts_of(case, connection, (e for e in entries if e.opened and e.record.pages))
        accepted = sheets.as_csv(_accepted(connection, snapshot.event))
    return Contents(
        entries,
        case.scheme,
        case.originals.path,
        layouts,
        # Sorted, since the order given could show where one was cut.
        sorted(snapshot.disclosure.facts.surviving),
        {"accepted.csv": accepted, **reports},
        schedule_date,
        case.spread,
    )


def _require_intact(case: Case, contents: "Contents") -> None:
    for entry in contents.entries:
        layout = [path.name for path in contents.layouts.get(entry.version, ())]
        needed = filter(None, [entry.original, *layout]) if entry.decision else ()
        if not all(map(case.originals.intact, needed)):
            raise Damaged(
                f"The original of {entry.ref!r} is missing or altered. Restore it from a backup."
            )


def _require_still_open(built: Sequence[Entry], seen: int, connection: Connection) -> None:
    """Refuse a release if someone has withheld more of its records since event `seen`."""
    touched = union(
        *(select(t.c.version).where(t.c.event > seen) for t in (decisions, deletions, inclusions))
    )
    opened = {entry.number: entry for entry in built if entry.opened}
    for now in catalogue.entries(connection, records.c.version.in_(touched)):
        if (then := opened.get(now.number)) and not (
            now.opened
            and set(now.deletions) <= set(then.deletions)
            and now.included >= then.included
        ):
            raise Stale(
                f"Someone withheld more of {now.ref!r} while the release was being built. "
                "Nothing was released. Build it again."
            )


def _build(
    case: Case, staging: Path, contents: "Contents", facts: Mapping[Triple, int], prefix: str | None
) -> list[str]:
    from sunlit.release import archive, internal, manifest, package

    with case.reading() as connection:
        rows = connection.execute(select(bates_ranges))
        issued = {row.content: bates.Issue(row.first, row.pages) for row in rows}
        latest = select(productions.c.prefix).order_by(productions.c.id.desc()).limit(1)
        prefix = prefix or connection.scalar(latest) or bates.USUAL_PREFIX
    case.progress("Numbering pages", 0, None)
    plan = package.plan(contents, prefix, issued)
    report = partial(case.progress, "Writing and verifying pages")
    files, digests = manifest.dump(package.write(staging / "public", contents, plan, report))
    case.progress("Writing the archive's bag and the reports", 0, None)
    notes = archive.write(staging / "archive", contents, plan.listed, staging / "public", digests)
    notes += internal.write(staging / "internal", contents, plan)
    opened = [entry for entry in contents.entries if entry.opened]
    fingerprint = folders.fingerprint_of(digests)
    # Recorded before it is renamed into place, so that no release exists without its event.
    with case.change("release", Role.APPROVER) as change:
        [number] = change.add(releases, [{"fingerprint": fingerprint}])
        change.add(productions, [{"release": number, "prefix": prefix, "manifest": files}])
        change.add(bates_ranges, ({"content": k, **v._asdict()} for k, v in plan.fresh.items()))
        shown = ({"record": e.number, "version": e.version, "shown": e.shown()} for e in opened)
        change.add(released, ({"release": number, **row} for row in shown))
        change.add(released_facts, ({"release": number, "fact": each} for each in facts.values()))
        change.detail = {"release": number, "released": len(opened), "fingerprint": fingerprint}
    return notes


def _accepted(connection: Connection, until: int) -> sheets.Rows:
    query = select(*acceptances.c["blocker", "kind", "subject", "reason"], *events.c["actor", "at"])
    rows = connection.execute(
        query.join(events).where(events.c.id <= until).order_by(acceptances.c.id)
    )
    return [("id", "kind", "what", "reason", "by", "at"), *rows]
