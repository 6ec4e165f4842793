"""Building a release, and recording that it has been made public."""

from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from filelock import FileLock
from sqlalchemy import Connection, func, select

from sunlit.errors import BadInput, Damaged, NotFound
from sunlit.release import folders, sheets
from sunlit.release.blockers import Blocker
from sunlit.workspace.case import Case, PathLike, Role
from sunlit.workspace.proposal import Proposal, propose
from sunlit.workspace.settling import unsettled
from sunlit.workspace.tables import acceptances, events, publications, released, releases


@dataclass(frozen=True, slots=True)
class Released:
    """If anything is `blocked`, nothing was written."""

    released: int
    withheld: int
    undecided: int
    blocked: tuple[Blocker, ...] = ()
    folder: Path | None = None


@dataclass(frozen=True, slots=True)
class Published:
    published: int
    """How many records the release holds."""


def release(case: Case, out: PathLike, *, schedule_date: date | None = None) -> Released:
    """Write `out/public` for anyone, and `out/archive` and `out/internal` for the owner alone.

    It holds every record that stands decided. `schedule_date` is when an outside body approved
    the closures.
    """
    from sunlit.release import package

    case.require(Role.APPROVER)
    scheme, folder = case.scheme, Path(out).absolute()
    folders.require_empty(folder)
    case.progress("Checking what would go out", 0, None)
    with case.reading() as connection:
        proposal = propose(case, connection)
        entries = proposal.entries
        undecided = sum(entry.decision is None for entry in entries)
        if blocked := unsettled(proposal):
            # This result often ends up in a log, so it quotes nothing.
            return Released(0, 0, undecided, tuple(replace(each, passage="") for each in blocked))
        reports = _reports(proposal)
    for entry in entries:
        if entry.decision and entry.original and not case.originals.intact(entry.original):
            raise Damaged(
                f"The original of {entry.ref!r} is missing or altered. Restore it from a backup."
            )
    opened = [entry for entry in entries if entry.opened]
    contents = package.Contents(entries, scheme, case.originals.path, reports, schedule_date)
    with FileLock(case.derived / "release.lock"), folders.staged(folder) as staging:
        writing = package.write_public(staging / "public", contents)
        list(case.track(writing, "Writing and verifying", len(opened)))
        package.write_archive(staging / "archive", contents)
        package.write_internal(staging / "internal", contents)
        fingerprint = folders.fingerprint(staging / "public")
        # Recorded before it is renamed into place, so that no release exists without its event.
        with case.change("release", Role.APPROVER) as change:
            [number] = change.add(releases, [{"fingerprint": fingerprint}])
            rows = (
                {"release": number, "record": e.number, "version": e.version, "shown": e.shown()}
                for e in opened
            )
            change.add(released, rows)
            change.detail = {"release": number, "released": len(opened), "fingerprint": fingerprint}
    return Released(len(opened), sum(entry.withheld for entry in entries), undecided, folder=folder)


def publish(case: Case, out: PathLike) -> Published:
    """Record that a release has been made public. Later checks count it as known."""
    folder = Path(out)
    public = folder / "public" if (folder / "public").is_dir() else folder
    if not public.is_dir():
        raise NotFound(f"There is no release at {folder}.")
    query = select(func.max(releases.c.id)).where(
        releases.c.fingerprint == folders.fingerprint(public)
    )
    with case.change("publish", Role.APPROVER) as change:
        if (number := change.connection.scalar(query)) is None:
            raise BadInput(
                f"{folder} is not a release of this workspace, or has been changed since."
            )
        if not change.connection.scalar(
            select(publications.c.id).where(publications.c.release == number)
        ):
            change.add(publications, [{"release": number}])
            change.detail = {"release": number}
        size = select(func.count()).where(released.c.release == number)
        return Published(change.connection.scalar(size) or 0)


def _reports(proposal: Proposal) -> dict[str, bytes]:
    return {"accepted.csv": sheets.as_csv(_accepted(proposal.connection))}


def _accepted(connection: Connection) -> sheets.Table:
    query = select(*acceptances.c["blocker", "kind", "subject", "reason"], *events.c["actor", "at"])
    rows = connection.execute(query.join(events).order_by(acceptances.c.id))
    return [("id", "kind", "what", "reason", "by", "at"), *rows]
