"""The mosaic check in a release: its gate and its report. Both count opened records only."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

from sunlit.mosaic.check import check_listed
from sunlit.mosaic.findings import Fact, ListedFinding, Verdict
from sunlit.mosaic.names import in_words
from sunlit.mosaic.options import MosaicOptions
from sunlit.mosaic.report import report
from sunlit.mosaic.secrets import ListedSecret, describe
from sunlit.records import Blocker, BlockerKind, Disclosure, Place, blocker_id
from sunlit.reports import Table
from sunlit.wording import count, some

_OPENED = attrgetter("opened")
_REPORT = "mosaic.html"


@dataclass(frozen=True, slots=True)
class ReleaseReport:
    """What the mosaic check says of a release that has passed the gate."""

    files: dict[str, bytes]
    """They spell out the secrets, and so belong in `internal` alone."""
    warnings: tuple[str, ...]
    """They quote nothing."""


def exposed_secrets(
    disclosure: Disclosure, named: Sequence[ListedSecret], options: MosaicOptions
) -> list[Blocker]:
    """A blocker for each secret that the release would expose, or that was not assessed."""
    findings = check_listed(disclosure, named, _OPENED, options)
    return [_blocker(disclosure, each) for each in findings if each.blocks]


def release_report(
    disclosure: Disclosure, secrets: Sequence[ListedSecret], options: MosaicOptions
) -> ReleaseReport:
    """A report on every secret, derived ones included, and on the facts that were held back."""
    checked, warnings = check_listed(disclosure, secrets, _OPENED, options), []
    written = report(checked, options.limits)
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
    if spelling := disclosure.facts.spelling:
        caption = f"Held back {count(len(spelling), 'fact')} for spelling out redacted text"
        table = Table(caption, ["Fact"], [[in_words(triple)] for triple in spelling])
        written = replace(written, blocks=[*written.blocks, table])
        warnings.append(f"{caption}.")
    return ReleaseReport({_REPORT: written.html().encode()}, tuple(warnings))


def _blocker(disclosure: Disclosure, checked: ListedFinding) -> Blocker:
    """A secret's blocker. Accepting it holds only for the evidence that was to go out then."""
    places = tuple(each for each in checked.cut if isinstance(each, Place))
    facts = disclosure.facts.surviving
    if checked.verdict is Verdict.UNASSESSED:
        kind = BlockerKind.UNASSESSED
        reason = f"Secret {checked.id} could not be assessed. {checked.note}"
        # Nothing is known of what it depends on, so any change to the release counts.
        opened = (f"{e.version} {e.shown()}" for e in disclosure.entries if e.opened)
        seen = [blocker_id([*opened, *map(str, facts.values())])]
    else:
        links = [link for chain in checked.evidence for link in chain.links if not link.public]
        versions = {entry.ref: entry.version for entry in disclosure.entries}
        used = {*places, *(place for link in links for place in link.places)}
        triples = {e.triple for e in checked.cut if isinstance(e, Fact)} | {e.triple for e in links}
        seen = [f"{versions[place.ref]} {place.start} {place.end}" for place in used]
        seen += [f"fact {facts[each]}" for each in triples if each and each in facts]
        kind, reason = BlockerKind.MOSAIC, _reason(checked, places)
    covers = frozenset(f"{checked.id} {name}" for name in (kind, *seen))
    name, ref = f"{checked.id}-{blocker_id(covers)[:6]}", places[0].ref if places else ""
    passage = describe(checked.secret)
    return Blocker(name, kind, ref, reason, passage, places, covers=covers, secret=checked.id)


def _reason(checked: ListedFinding, places: tuple[Place, ...]) -> str:
    parts = []
    if places:
        refs = some(list(dict.fromkeys(place.ref for place in places)))
        parts.append(f"{count(len(places), 'sentence')} in {refs}")
    if facts := len(checked.cut) - len(places):
        parts.append(count(facts, "fact"))
    remedy = f"`sunlit mosaic --apply` cuts {' and '.join(parts)}." if parts else checked.note
    rise = f"{checked.public:.2f} to {checked.exposure:.2f}"
    return f"The exposure of secret {checked.id} would rise from {rise}. {remedy}"
