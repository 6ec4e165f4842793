"""The mosaic check: which secrets a release would give away, how, and what to cut to stop it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from sunlit.mosaic.findings import Fact, Limits, ListedFinding, Origin
from sunlit.mosaic.material import may_go_out
from sunlit.mosaic.rules import starting_rules
from sunlit.mosaic.secrets import ListedSecret
from sunlit.records import Blocker, Place, RedactionKind
from sunlit.reports import Report, Table
from sunlit.results import INTERNAL
from sunlit.workspace.disclosure.outgoing import read_disclosure
from sunlit.workspace.disclosure.rules import own_rules
from sunlit.workspace.disclosure.secrets import ready_to_check, secret_list, select_secrets
from sunlit.workspace.intake.facts import FactStatus, record_status
from sunlit.workspace.review.redactions import Codes, record_redaction
from sunlit.workspace.scoring.models import predictor_trainer
from sunlit.workspace.store.audit_chain import head
from sunlit.workspace.store.case import Case, listed
from sunlit.workspace.store.integrity import CUT_ACTION
from sunlit.workspace.store.optimistic_lock import having_seen
from sunlit.workspace.store.settings import current

if TYPE_CHECKING:
    from sunlit.mosaic.options import MosaicOptions


@dataclass(frozen=True, slots=True)
class Mosaic:
    secrets: tuple[ListedFinding, ...]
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
    secret's own. `models` are predictors and answerers, as a list or joined by commas;
    each kind that they name replaces the workspace's `evaluators` of that kind.
    """
    from sunlit.leaks.other_versions import other_versions
    from sunlit.mosaic.check import check_listed

    codes, ids = case.scheme.resolve(code), listed(only)
    named = [name.strip() for each in listed(models or ()) for name in each.split(",")]
    with case.reading() as connection:
        seen, disclosure = head(connection).id, read_disclosure(connection)
        kept, options = secret_list(connection), mosaic_options(case, connection)
    options = replace(
        options,
        models=list(filter(None, named)),
        below=below,
        thorough=thorough,
        endpoint=endpoint,
        allow_remote=allow_remote,
    )
    secrets, disclosure = select_secrets(case, disclosure, kept, ids)
    checked = check_listed(ready_to_check(case, disclosure, secrets), secrets, may_go_out, options)
    versions = () if ids else tuple(other_versions(disclosure))
    places, facts = _apply(case, seen, secrets, checked, codes) if apply else (0, 0)
    return Mosaic(checked, places, facts, versions, options.limits)


def mosaic_options(case: Case, connection: Connection) -> "MosaicOptions":
    """The workspace's evaluators, limits and rules."""
    from sunlit.mosaic.options import MosaicOptions

    chosen = current(connection)
    return MosaicOptions(
        defaults=chosen.evaluators.split(","),
        limits=Limits(chosen.mosaic_threshold, chosen.mosaic_margin),
        rules=[*starting_rules(), *own_rules(connection)],
        learn=predictor_trainer(case),
        progress=case.progress,
    )


def _apply(
    case: Case,
    seen: int,
    secrets: Sequence[ListedSecret],
    checked: Sequence[ListedFinding],
    codes: tuple[str, ...],
) -> tuple[int, int]:
    """Make the cuts, and count the places and the facts that they withhold."""
    cuts: dict[Origin, tuple[str, ...]] = {}
    for secret, found in zip(secrets, checked, strict=True):
        for item in found.cut:
            cuts[item] = codes or tuple(dict.fromkeys(cuts.get(item, ()) + secret.codes))
    places = {item: cited for item, cited in cuts.items() if isinstance(item, Place)}
    triples = [item.triple for item in cuts if isinstance(item, Fact)]
    refs = list(dict.fromkeys(place.ref for place in places))
    with having_seen(case, seen, refs).change(CUT_ACTION) as change:
        for cited in dict.fromkeys(places.values()):
            alike = [each for each in places if places[each] == cited]
            record_redaction(change, alike, cited, "Cut by the mosaic check.", RedactionKind.CUT)
        record_status(change, triples, FactStatus.WITHHELD)
        if cuts:
            ids = [each.id for each in checked if each.cut]
            change.detail = {"secrets": ids, "refs": refs, "facts": len(triples)}
    return len(places), len(triples)
