"""Dividing a workspace into what is public, what would go out and what would not."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from sunlit.mosaic.claims import Material, Reading
from sunlit.mosaic.findings import Source
from sunlit.records import Entry, Outcome, Span, Statement
from sunlit.workspace.disclosure.snapshot import Proposal, published
from sunlit.workspace.intake.facts import Sorted, sorted_facts
from sunlit.workspace.store.catalogue import entries
from sunlit.workspace.store.tables import records

CUT = "Cut by the mosaic check."
"""The reason on a redaction that protects a secret, and is not itself one."""


class Materials(NamedTuple):
    public: Material
    proposed: Material
    withheld: Material


def may_go_out(entry: Entry) -> bool:
    return not entry.decision or entry.decision.outcome not in {Outcome.CLOSE, Outcome.RETAIN}


class Holdings:
    """A proposal as the mosaic check sees it. Relations are extracted only once asked for."""

    def __init__(self, proposal: Proposal) -> None:
        self.proposal = proposal
        self._statements: dict[str, Sequence[Statement]] = {}

    @cached_property
    def facts(self) -> Sorted:
        return sorted_facts(self.proposal)

    def divided(self, goes_out: Callable[[Entry], bool], *, triples: bool) -> Materials:
        """Public material is what was ingested as such, and every release that was published."""
        connection, reviewed = self.proposal.connection, self.proposal.entries
        known = [(entry, entry.shown()) for entry in entries(connection, records.c.public)]
        groups: tuple[list[tuple[Entry, list[Span]]], ...] = (
            [*known, *published(self.proposal)],
            [(entry, entry.shown()) for entry in reviewed if goes_out(entry)],
            [(entry, []) for entry in reviewed if not goes_out(entry)],
        )
        if triples:
            self._extract(entry for group in groups for entry, _ in group)
        public, proposed, withheld = ([self._reading(*each) for each in group] for group in groups)
        facts = self.facts
        return Materials(
            Material(public, list(facts.public)),
            Material(proposed, list(facts.surviving)),
            Material(withheld, [*facts.withheld, *facts.spelling]),
        )

    def withheld_statements(self) -> list[tuple[Entry, Statement]]:
        """What closed and retained records state, and what people have redacted from the rest."""
        uncut = (
            replace(entry, deletions=tuple(d for d in entry.deletions if d.reason != CUT))
            for entry in self.proposal.entries
            if entry.deletions or not may_go_out(entry)
        )
        withholding = [entry for entry in uncut if entry.deletions or not may_go_out(entry)]
        self._extract(withholding)
        found = []
        for entry in withholding:
            reading = self._reading(entry, entry.shown() if may_go_out(entry) else [])
            stated = set(reading.stated())
            found += [(entry, each) for each in reading.statements if each not in stated]
        return found

    def _reading(self, entry: Entry, shown: list[Span]) -> Reading:
        source = Source(entry.ref, entry.record, tuple(shown))
        return Reading(source, self._statements.get(entry.version, ()))

    def _extract(self, wanted: Iterable[Entry]) -> None:
        if missing := [entry for entry in wanted if entry.version not in self._statements]:
            from sunlit.workspace.scoring.analyses import analyses

            for entry, analysis in zip(missing, analyses(self.proposal.case, missing), strict=True):
                self._statements[entry.version] = analysis.statements
