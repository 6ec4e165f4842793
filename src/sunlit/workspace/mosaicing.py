"""The mosaic check: which secrets a release would give away, how, and what to cut to stop it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from sunlit.mosaic.findings import Checked, Fact, Limits
from sunlit.mosaic.graph.rules import starting_rules
from sunlit.records import Entry, Place, Triple
from sunlit.reports import Report
from sunlit.results import INTERNAL
from sunlit.workspace import audit, settings
from sunlit.workspace.case import Case, listed
from sunlit.workspace.facts import Standing, record_standing
from sunlit.workspace.material import CUT, Holdings, may_go_out
from sunlit.workspace.proposal import propose
from sunlit.workspace.redacting import Codes, record_redaction
from sunlit.workspace.rules import own_rules
from sunlit.workspace.secrets import Kept, all_secrets, choose_secrets
from sunlit.workspace.staleness import having_seen


@dataclass(frozen=True, slots=True)
class Mosaic:
    secrets: tuple[Checked, ...]
    redactions: int = 0
    """How many places were withheld, if the cuts were applied."""
    facts_withheld: int = 0
    limits: Limits = field(default_factory=Limits, metadata=INTERNAL)

    def report(self) -> Report:
        from sunlit.mosaic.report import report

        return report(self.secrets, self.limits)


def mosaic(
    case: Case,
    *,
    apply: bool = False,
    only: str | Iterable[str] = (),
    code: Codes = (),
    models: str | Iterable[str] | None = None,
    below: float | None = None,
    endpoint: str | None = None,
    allow_remote: bool = False,
) -> Mosaic:
    """Measure each secret, or `only` some, against all that is not closed or retained.

    With `apply`, the cuts become redactions under `code`, and withheld facts. `models` are
    predictors and answerers, as a list or joined by commas.
    """
    codes, ids = case.scheme.resolve(code), listed(only)
    named = [name.strip() for each in listed(models or ()) for name in each.split(",")]
    with case.reading() as connection:
        holdings, seen = Holdings(propose(case, connection)), audit.head(connection).id
        kept = all_secrets(holdings)
        checked = assess(
            holdings,
            choose_secrets(kept, ids) if ids else kept,
            may_go_out,
            models=list(filter(None, named)),
            below=below,
            endpoint=endpoint,
            allow_remote=allow_remote,
        )
        limits = limits_of(holdings)
    if not apply:
        return Mosaic(checked, limits=limits)
    cut = dict.fromkeys(item for each in checked for item in each.cut)
    places = [each for each in cut if isinstance(each, Place)]
    triples = [each.triple for each in cut if isinstance(each, Fact)]
    with having_seen(case, seen, (place.ref for place in places)).change("mosaic cut") as change:
        record_redaction(change, places, codes, CUT)
        record_standing(change, triples, Standing.WITHHELD)
        if cut:
            change.detail["secrets"] = [each.id for each in checked if each.cut]
    return Mosaic(checked, len(places), len(triples), limits)


def assess(
    holdings: Holdings, kept: Sequence[Kept], goes_out: Callable[[Entry], bool], **choices: Any
) -> tuple[Checked, ...]:
    """Each secret, if the records that `goes_out` picks were released with the surviving facts."""
    if not kept and not choices:
        return ()
    from sunlit.mosaic.check import check
    from sunlit.mosaic.options import Options

    case, secrets = holdings.proposal.case, [each.secret for each in kept]
    options = Options(
        limits=limits_of(holdings),
        rules=[*starting_rules(), *own_rules(holdings.proposal.connection)],
        folder=case.derived / "predictors",
        progress=case.progress,
        **choices,
    )
    triples = any(isinstance(secret, Triple) for secret in secrets)
    findings = check(secrets, *holdings.divided(goes_out, triples=triples), options)
    return tuple(
        Checked.of(found, options.limits, id=each.id, confirmed=each.confirmed)
        for each, found in zip(kept, findings, strict=True)
    )


def limits_of(holdings: Holdings) -> Limits:
    current = settings.current(holdings.proposal.connection)
    return Limits(current.mosaic_threshold, current.mosaic_margin)
