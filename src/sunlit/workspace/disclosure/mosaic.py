"""The mosaic check: which secrets a release would give away, how, and what to cut to stop it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from sunlit.mosaic.findings import Checked, Fact, Finding, Limits
from sunlit.mosaic.graph.names import in_words
from sunlit.mosaic.graph.rules import starting_rules
from sunlit.records import Entry, Place, Triple
from sunlit.release.blockers import Blocker
from sunlit.reports import Report, Table
from sunlit.results import INTERNAL
from sunlit.workspace.disclosure.material import CUT, Holdings, may_go_out
from sunlit.workspace.disclosure.rules import own_rules
from sunlit.workspace.disclosure.secrets import ListedSecret, all_secrets, choose_secrets
from sunlit.workspace.disclosure.snapshot import propose
from sunlit.workspace.intake.facts import FactStatus, record_status
from sunlit.workspace.review.redactions import Codes, record_redaction
from sunlit.workspace.store import audit_chain, settings
from sunlit.workspace.store.case import Case, listed
from sunlit.workspace.store.optimistic_lock import having_seen


@dataclass(frozen=True, slots=True)
class Mosaic:
    secrets: tuple[Checked, ...]
    redactions: int = 0
    """How many places were withheld, if the cuts were applied."""
    facts_withheld: int = 0
    versions: tuple[Blocker, ...] = ()
    """Passages that another version of the same document treats differently."""
    limits: Limits = field(default_factory=Limits, metadata=INTERNAL)

    def report(self) -> Report:
        from sunlit.mosaic.report import report

        written = report(self.secrets, self.limits)
        rows = [(each.id, each.reason) for each in self.versions]
        tables = [Table("Other versions of these records", ["Id", "Why"], rows)] if rows else []
        return replace(written, blocks=[*written.blocks, *tables])


def mosaic(
    case: Case,
    *,
    apply: bool = False,
    only: str | Iterable[str] = (),
    code: Codes = (),
    models: str | Iterable[str] | None = None,
    below: float | None = None,
    thorough: bool = False,
    endpoint: str | None = None,
    allow_remote: bool = False,
) -> Mosaic:
    """Measure each secret, or `only` some, against all that is not closed or retained.

    With `apply`, the cuts become redactions and withheld facts. They cite `code`, or else each
    secret's own. `models` are predictors and answerers, as a list or joined by commas.
    """
    from sunlit.workspace.disclosure.earlier import other_versions

    codes, ids = case.scheme.resolve(code), listed(only)
    named = [name.strip() for each in listed(models or ()) for name in each.split(",")]
    with case.reading() as connection:
        holdings, seen = Holdings(propose(case, connection)), audit_chain.head(connection).id
        kept = choose_secrets(holdings, ids) if ids else all_secrets(holdings)
        checked = assess(
            holdings,
            kept,
            may_go_out,
            models=list(filter(None, named)),
            below=below,
            thorough=thorough,
            endpoint=endpoint,
            allow_remote=allow_remote,
        )
        limits = limits_of(holdings)
        versions = () if ids else tuple(other_versions(holdings.proposal))
    if not apply:
        return Mosaic(checked, 0, 0, versions, limits)
    cuts: dict[Fact | Place, tuple[str, ...]] = {}
    for secret, found in zip(kept, checked, strict=True):
        for item in found.cut:
            cuts[item] = codes or tuple(dict.fromkeys(cuts.get(item, ()) + secret.codes))
    places = {item: cited for item, cited in cuts.items() if isinstance(item, Place)}
    triples = [item.triple for item in cuts if isinstance(item, Fact)]
    refs = list(dict.fromkeys(place.ref for place in places))
    with having_seen(case, seen, refs).change("mosaic cut") as change:
        for cited in dict.fromkeys(places.values()):
            record_redaction(change, [each for each in places if places[each] == cited], cited, CUT)
        record_status(change, triples, FactStatus.WITHHELD)
        if cuts:
            ids = [each.id for each in checked if each.cut]
            change.detail = {"secrets": ids, "refs": refs, "facts": len(triples)}
    return Mosaic(checked, len(places), len(triples), versions, limits)


def assess(
    holdings: Holdings,
    kept: Sequence[ListedSecret],
    goes_out: Callable[[Entry], bool],
    **choices: Any,
) -> tuple[Checked, ...]:
    """Each secret, if the records that `goes_out` picks were released with the surviving facts."""
    from sunlit.mosaic.check import check
    from sunlit.mosaic.graph.mentions import named_together
    from sunlit.mosaic.options import Options

    proposal, limits = holdings.proposal, limits_of(holdings)
    options = Options(
        limits=limits,
        rules=[*starting_rules(), *own_rules(proposal.connection)],
        folder=proposal.case.derived / "predictors",
        progress=proposal.case.progress,
        **choices,
    )
    if not kept:
        return ()
    secrets = [each.secret for each in kept]
    triples = any(isinstance(secret, Triple) for secret in secrets)
    public, proposed, withheld = holdings.divided(goes_out, triples=triples)
    opened = proposed.only({entry.ref for entry in proposal.entries if entry.opened})
    sooner = opened if len(opened.readings) < len(proposed.readings) else None
    findings = check(secrets, public, proposed, withheld, options, opened=sooner)
    left = proposed.less({item for found in findings for item in found.cut})
    confirmed = [e.secret for e in kept if e.confirmed and isinstance(e.secret, Triple)]
    together: Mapping[Any, list[Place]] = named_together(confirmed, left.sources)
    texts = {entry.ref: entry.record.text for entry in proposal.entries}

    def passage(item: Fact | Place) -> str:
        if isinstance(item, Fact):
            return in_words(item.triple)
        return " ".join(texts[item.ref][item.start : item.end].split())

    return tuple(
        Checked(
            *(getattr(found, each.name) for each in fields(Finding)),
            id=secret.id,
            confirmed=secret.confirmed,
            blocks=secret.confirmed and limits.blocks(found.public, found.exposure),
            verdict=limits.verdict(found.public, found.exposure),
            passages=tuple(map(passage, found.cut)),
            named_together=tuple(together.get(found.secret, ())),
        )
        for secret, found in zip(kept, findings, strict=True)
    )


def limits_of(holdings: Holdings) -> Limits:
    current = settings.current(holdings.proposal.connection)
    return Limits(current.mosaic_threshold, current.mosaic_margin)
