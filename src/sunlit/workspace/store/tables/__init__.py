"""Every table, declared in a module named for the room that writes it."""

from sunlit.workspace.store.tables.base import events, metadata, settings
from sunlit.workspace.store.tables.disclosure import (
    acceptances,
    bates_ranges,
    productions,
    publications,
    released,
    released_facts,
    releases,
    rulebooks,
    secrets,
)
from sunlit.workspace.store.tables.intake import facts, labels, readings, receipts, records, texts
from sunlit.workspace.store.tables.planning import deadlines, text_counts, views
from sunlit.workspace.store.tables.review import (
    decisions,
    deletions,
    dismissals,
    inclusions,
    lifts,
    listed_terms,
    redactions,
)
from sunlit.workspace.store.tables.scoring import (
    assessments,
    extractor_choices,
    findings,
    scores,
    tagger_choices,
)
from sunlit.workspace.store.tables.team import (
    accounts,
    attempts,
    credentials,
    leases,
    second_reviews,
)

__all__ = [
    "acceptances",
    "accounts",
    "assessments",
    "attempts",
    "bates_ranges",
    "credentials",
    "deadlines",
    "decisions",
    "deletions",
    "dismissals",
    "events",
    "extractor_choices",
    "facts",
    "findings",
    "inclusions",
    "labels",
    "leases",
    "lifts",
    "listed_terms",
    "metadata",
    "productions",
    "publications",
    "readings",
    "receipts",
    "records",
    "redactions",
    "released",
    "released_facts",
    "releases",
    "rulebooks",
    "scores",
    "second_reviews",
    "secrets",
    "settings",
    "tagger_choices",
    "text_counts",
    "texts",
    "views",
]
