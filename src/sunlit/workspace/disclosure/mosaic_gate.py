"""The mosaic check in a release: its gate and its report. Both count opened records only."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from operator import attrgetter

from sunlit.mosaic.findings import Checked, Fact, Verdict
from sunlit.mosaic.graph.names import in_words
from sunlit.records import Place, Triple
from sunlit.release.blockers import Blocker, blocker_id
from sunlit.reports import Table
from sunlit.wording import count, some
from sunlit.workspace.disclosure.material import Holdings
from sunlit.workspace.disclosure.mosaic import assess, limits_of
from sunlit.workspace.disclosure.secrets import all_secrets, named_secrets
from sunlit.workspace.disclosure.snapshot import Proposal
from sunlit.workspace.store.audit_chain import Change
from sunlit.workspace.store.tables import released_facts

_OPENED = attrgetter("opened")
_REPORT = "mosaic.html"


@dataclass(frozen=True, slots=True)
class Contribution:
    """What the mosaic check adds to a release that has passed the gate."""

    surviving: dict[Triple, int]
    reports: dict[str, bytes]
    """They spell out the secrets, and so belong in `internal` alone."""
    warnings: tuple[str, ...]
    """They quote nothing."""

    @property
    def facts(self) -> list[Triple]:
        """Sorted, since the order given could show where one was cut."""
        return sorted(self.surviving)

    def record(self, change: Change, release: int) -> None:
        """Note which facts went out, so that they count as public once it is published."""
        rows = ({"release": release, "fact": number} for number in self.surviving.values())
        change.add(released_facts, rows)


def given_away(proposal: Proposal) -> Iterator[Blocker]:
    """The gate: each confirmed secret that the release would expose, or that was not assessed."""
    holdings, named = Holdings(proposal), named_secrets(proposal.connection)
    for checked in assess(holdings, named, _OPENED) if named else ():
        if checked.blocks:
            yield _blocker(holdings, checked)


def contribution(proposal: Proposal) -> Contribution:
    """The surviving facts, and a report on every secret, derived ones included."""
    from sunlit.mosaic.report import report

    holdings, warnings = Holdings(proposal), []
    checked = assess(holdings, kept, _OPENED) if (kept := all_secrets(holdings)) else ()
    written = report(checked, limits_of(holdings))
    if ids := [e.id for e in checked if not e.confirmed and e.verdict is Verdict.EXPOSED]:
        warnings.append(
            f"This release exposes {count(len(ids), 'fact')} stated only in withheld text "
            f"({some(ids)}). See `sunlit mosaic` before you publish it."
        )
    if ids := [each.id for each in checked if each.named_together]:
        warnings.append(
            f"A released sentence names both ends of {some(ids)}. "
            f"See internal/{_REPORT}, and read it before you publish."
        )
    if spelling := holdings.facts.spelling:
        caption = f"Held back {count(len(spelling), 'fact')} for spelling out redacted text"
        table = Table(caption, ["Fact"], [[in_words(triple)] for triple in spelling])
        written = replace(written, blocks=[*written.blocks, table])
        warnings.append(f"{caption}.")
    reports = {_REPORT: written.html().encode()}
    return Contribution(holdings.facts.surviving, reports, tuple(warnings))


def _blocker(holdings: Holdings, checked: Checked) -> Blocker:
    """Its id starts with the secret's. Accepting it holds only for what was to go out then."""
    from sunlit.mosaic.report import describe

    places = tuple(each for each in checked.cut if isinstance(each, Place))
    facts = holdings.facts.surviving
    if checked.verdict is Verdict.UNASSESSED:
        kind, reason = "unassessed", f"Secret {checked.id} could not be assessed. {checked.note}"
        # Nothing is known of what it depends on, so any change to the release counts.
        opened = (f"{e.version} {e.shown()}" for e in holdings.proposal.entries if e.opened)
        seen = [blocker_id([*opened, *map(str, facts.values())])]
    else:
        links = [link for chain in checked.evidence for link in chain.links if not link.public]
        versions = {entry.ref: entry.version for entry in holdings.proposal.entries}
        used = {*places, *(place for link in links for place in link.places)}
        triples = {e.triple for e in checked.cut if isinstance(e, Fact)} | {e.triple for e in links}
        seen = [f"{versions[place.ref]} {place.start} {place.end}" for place in used]
        seen += [f"fact {facts[each]}" for each in triples if each in facts]
        kind, reason = "mosaic", _reason(checked, places)
    covers = frozenset(f"{checked.id} {name}" for name in (kind, *seen))
    name, ref = f"{checked.id}-{blocker_id(covers)[:6]}", places[0].ref if places else ""
    return Blocker(name, kind, ref, reason, describe(checked.secret), places, covers=covers)


def _reason(checked: Checked, places: tuple[Place, ...]) -> str:
    parts = []
    if places:
        refs = some(list(dict.fromkeys(place.ref for place in places)))
        parts.append(f"{count(len(places), 'sentence')} in {refs}")
    if facts := len(checked.cut) - len(places):
        parts.append(count(facts, "fact"))
    remedy = f"`sunlit mosaic --apply` cuts {' and '.join(parts)}." if parts else checked.note
    rise = f"{checked.public:.2f} to {checked.exposure:.2f}"
    return f"The exposure of secret {checked.id} would rise from {rise}. {remedy}"
