"""Which records are known to be sensitive, from labels and from decisions."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sqlalchemy import Connection, select

from sunlit.records import Outcome, Span
from sunlit.workspace.store.catalogue import (
    IN_FORCE,
    UNDECIDED,
    UNDER_REVIEW,
    among,
    catalogue,
)
from sunlit.workspace.store.tables import (
    decisions,
    deletions,
    dismissals,
    labels,
    records,
    redactions,
)

if TYPE_CHECKING:
    pass


@dataclass(frozen=True, slots=True)
class Judgement:
    sensitive: bool
    codes: tuple[str, ...] = ()


def labelled(connection: Connection) -> dict[int, Judgement]:
    """The labels by record number.

    A later import corrects its reviewer; among several, yes wins.
    """
    latest: dict[tuple[int, str], tuple[int, Judgement]] = {}
    for row in connection.execute(select(labels).order_by(labels.c.id)):
        event, before = latest.get((row.record, row.reviewer), (0, Judgement(False)))
        if row.event > event or not before.sensitive:
            latest[row.record, row.reviewer] = row.event, Judgement(row.sensitive, tuple(row.codes))
    found: dict[int, Judgement] = {}
    for (record, _), (_, judgement) in latest.items():
        if judgement.sensitive or record not in found:
            found[record] = judgement
    return found


def judgements(connection: Connection) -> dict[int, Judgement]:
    """Labels, overruled by decisions. A record that is withheld or redacted is sensitive."""
    grounds = select(deletions.c.version, redactions.c.codes).join(redactions).where(IN_FORCE)
    redacted = {version: tuple(codes) for version, codes in connection.execute(grounds)}
    found = labelled(connection)
    query = catalogue(records.c.id, records.c.version, decisions.c.outcome, decisions.c.codes)
    for row in connection.execute(query.where(UNDER_REVIEW, ~UNDECIDED)):
        sensitive = row.outcome != Outcome.OPEN or row.version in redacted
        found[row.id] = Judgement(sensitive, tuple(row.codes) or redacted.get(row.version, ()))
    return found


def dismissed_spans(connection: Connection, versions: Iterable[str]) -> dict[str, set[Span]]:
    found: dict[str, set[Span]] = defaultdict(set)
    query = select(dismissals).order_by(dismissals.c.id)
    for row in among(connection, query, dismissals.c.version, versions):
        spans = found[row.version]
        (spans.add if row.dismissed else spans.discard)(Span(row.start, row.end))
    return found
