"""Time spent on records: logging it, and all that is known of it."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from math import inf
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, Select, exists, func, insert, select

from sunlit.effort.throughput import Throughput
from sunlit.errors import BadInput
from sunlit.records import Outcome
from sunlit.workspace.store.case import Case
from sunlit.workspace.store.catalogue import UNDECIDED, catalogue, numbers_named
from sunlit.workspace.store.tables import decisions, events, labels, records, views

if TYPE_CHECKING:
    from sunlit.effort.timings import Timings, View


def log_view(case: Case, ref: str, seconds: float) -> None:
    """Note active seconds that have just been spent on a record. Calls add up."""
    from sunlit.effort.timings import LONGEST_VIEW

    if not 0 <= seconds < inf:
        raise BadInput("The seconds spent on a record must be a number, 0 or more.")
    with case.writing() as connection:
        [number] = numbers_named(connection, [ref])
        if 0 < seconds <= LONGEST_VIEW:
            began = datetime.now(UTC) - timedelta(seconds=seconds)
            view = {"record": number, "reviewer": case.actor, "began": began, "seconds": seconds}
            connection.execute(insert(views), view)


def throughput(case: Case, reviewer: str | None = None) -> Throughput:
    """Records opened per hour so far, by the team or by one reviewer."""
    viewed = _reviewing(records.c.version, func.sum(views.c.seconds)).group_by(records.c.version)
    decided = catalogue(records.c.version, decisions.c.outcome).where(~UNDECIDED)
    if reviewer is not None:
        viewed = viewed.where(views.c.reviewer == reviewer)
        decided = decided.where(events.c.id == decisions.c.event, events.c.actor == reviewer)
    with case.reading() as connection:
        spent = {row[0]: row[1] for row in connection.execute(viewed)}
        settled = [row for row in connection.execute(decided) if row.version in spent]
    hours = sum(spent[version] for version in {row.version for row in settled}) / 3600
    opened = sum(row.outcome == Outcome.OPEN for row in settled)
    return Throughput(hours, len(settled), opened, opened / hours if hours else None)


def timings(connection: Connection) -> "Timings":
    """The reviewing times from imported logs and from views, by record number."""
    from sunlit.effort.timings import Timings

    return Timings.of([*_imported(connection), *_viewed(connection)])


def _reviewing(*columns: Any) -> Select[*tuple[Any, ...]]:
    """The views that led to a decision by the same person. Others are only browsing."""
    led_to_decision = exists().where(
        decisions.c.record == views.c.record,
        decisions.c.outcome.is_not(None),
        events.c.id == decisions.c.event,
        events.c.actor == views.c.reviewer,
        events.c.at >= views.c.began,
    )
    return select(*columns).join_from(views, records).where(led_to_decision)


def _imported(connection: Connection) -> Iterator["View"]:
    """The imported times. A later import replaces the same reviewer's times for a record."""
    from sunlit.effort.timings import View

    query = (
        select(*labels.c["event", "record", "reviewer", "seconds", "at"])
        .join_from(labels, records)
        .where(~records.c.public, labels.c.seconds.is_not(None) | labels.c.at.is_not(None))
        .order_by(labels.c.id)
    )
    rows = connection.execute(query).all()
    latest = {(row.record, row.reviewer): row.event for row in rows}
    return (View(*row[1:]) for row in rows if row.event == latest[row.record, row.reviewer])


def _viewed(connection: Connection) -> Iterator["View"]:
    """The logged views, less glances at a duplicate whose first copy was the one that was read."""
    from sunlit.effort.timings import View

    columns = views.c["record", "reviewer", "seconds", "began"]
    first: dict[str, int] = {}
    query = _reviewing(records.c.version, *columns).order_by(views.c.id)
    for version, *view in connection.execute(query):
        if first.setdefault(version, view[0]) == view[0]:
            yield View(*view)
