"""Building a release, and recording that it has been made public."""

from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock
from sqlalchemy import Connection, func, select, union

from sunlit.errors import BadInput, Damaged, Stale
from sunlit.records import Entry
from sunlit.release import bates, folders, sheets
from sunlit.release.blockers import Blocker
from sunlit.workspace.disclosure.blockers import unsettled
from sunlit.workspace.disclosure.snapshot import propose
from sunlit.workspace.review.previews import sources_of
from sunlit.workspace.store.audit_chain import head
from sunlit.workspace.store.case import Case, PathLike, Role
from sunlit.workspace.store.catalogue import entries as entries_where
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
    releases,
)

if TYPE_CHECKING:
    from sunlit.release.contents import Contents
    from sunlit.workspace.disclosure.mosaic_gate import Contribution


@dataclass(frozen=True, slots=True)
class Released:
    """If anything is `blocked`, nothing was written."""

    released: int
    withheld: int
    undecided: int
    blocked: tuple[Blocker, ...] = ()
    folder: Path | None = None
    notes: tuple[str, ...] = ()
    """The mosaic check's warnings, and what the archive's metadata lacks or assumes."""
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
    from sunlit.release.contents import Contents
    from sunlit.workspace.disclosure.mosaic_gate import contribution

    case.require(Role.APPROVER)
    scheme, folder = case.scheme, Path(out).absolute()
    folders.require_empty(folder)
    if schedule_date and schedule_date > date.today():
        raise BadInput("The schedule date is in the future. Give the date of the approval.")
    prefix = bates_prefix and bates.checked_prefix(bates_prefix)
    case.progress("Checking what would go out", 0, None)
    # One release at a time, so that two cannot take the same Bates numbers.
    with FileLock(case.derived / "release.lock"):
        with case.reading() as connection:
            seen, proposal = head(connection).id, propose(case, connection)
            entries = proposal.entries
            undecided = sum(entry.decision is None for entry in entries)
            if blocked := unsettled(proposal):
                # This result often ends up in a log, so it quotes nothing.
                return Released(0, 0, undecided, tuple(replace(b, passage="") for b in blocked))
            paged = [entry for entry in entries if entry.opened and entry.record.pages]
            mosaic = contribution(proposal)
            contents = Contents(
                entries,
                scheme,
                case.originals.path,
                sources_of(case, connection, paged),
                mosaic.facts,
                {"accepted.csv": sheets.as_csv(_accepted(connection)), **mosaic.reports},
                schedule_date,
                case.spread,
            )
        _require_intact(case, contents)
        with folders.staged(folder) as staging:
            unchanged = case.provided(partial(_require_still_open, entries, seen))
            notes = _build(unchanged, staging, contents, mosaic, prefix)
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


def _require_intact(case: Case, contents: "Contents") -> None:
    for entry in contents.entries:
        layout = [path.name for path in contents.sources.get(entry.version, ())]
        needed = filter(None, [entry.original, *layout]) if entry.decision else ()
        if not all(map(case.originals.intact, needed)):
            raise Damaged(
                f"The original of {entry.ref!r} is missing or altered. Restore it from a backup."
            )


def _require_still_open(built: list[Entry], seen: int, connection: Connection) -> None:
    """Others go on reviewing while a release is built, and may withhold part of it."""
    touched = union(
        *(select(t.c.version).where(t.c.event > seen) for t in (decisions, deletions, inclusions))
    )
    opened = {entry.number: entry for entry in built if entry.opened}
    for now in entries_where(connection, records.c.version.in_(touched)):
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
    case: Case, staging: Path, contents: "Contents", mosaic: "Contribution", prefix: str | None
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
    internal.write(staging / "internal", contents, plan.listed)
    opened = [entry for entry in contents.entries if entry.opened]
    fingerprint = folders.fingerprint_of(digests)
    # Recorded before it is renamed into place, so that no release exists without its event.
    with case.change("release", Role.APPROVER) as change:
        [number] = change.add(releases, [{"fingerprint": fingerprint}])
        change.add(productions, [{"release": number, "prefix": prefix, "manifest": files}])
        change.add(bates_ranges, ({"content": k, **v._asdict()} for k, v in plan.fresh.items()))
        shown = ({"record": e.number, "version": e.version, "shown": e.shown()} for e in opened)
        change.add(released, ({"release": number, **row} for row in shown))
        mosaic.record(change, number)
        change.detail = {"release": number, "released": len(opened), "fingerprint": fingerprint}
    return notes


def _accepted(connection: Connection) -> sheets.Table:
    query = select(*acceptances.c["blocker", "kind", "subject", "reason"], *events.c["actor", "at"])
    rows = connection.execute(query.join(events).order_by(acceptances.c.id))
    return [("id", "kind", "what", "reason", "by", "at"), *rows]
