"""The only door to stored state: `Workspace`, and the types that its methods take and give.

Each operation is a function in one of the rooms behind it. docs/architecture.md has their plan.
"""

from sunlit.workspace.disclosure import (
    conflicts,
    kept_releases,
    mosaic,
    releases,
    rules,
    secrets,
    verification,
)
from sunlit.workspace.disclosure.conflicts import Accepted, Conflicts
from sunlit.workspace.disclosure.kept_releases import Built, Releases
from sunlit.workspace.disclosure.mosaic import Mosaic
from sunlit.workspace.disclosure.releases import Published
from sunlit.workspace.disclosure.secrets import Secrets, SecretsAdded
from sunlit.workspace.disclosure.verification import Verified
from sunlit.workspace.intake import facts, ingest, labels
from sunlit.workspace.intake.facts import Facts
from sunlit.workspace.intake.labels import Labelled
from sunlit.workspace.intake.receipts import Ingested, Refused
from sunlit.workspace.jobs import schedule
from sunlit.workspace.jobs.background import Task
from sunlit.workspace.jobs.worklists import USUAL_ORDER
from sunlit.workspace.planning import deadlines, forecast, lists, queue, review_times, status
from sunlit.workspace.planning.deadlines import Scheduled
from sunlit.workspace.planning.lists import STATUSES, Filter, RecordSummary
from sunlit.workspace.planning.queue import Queue, Queued
from sunlit.workspace.planning.status import Status
from sunlit.workspace.review import (
    areas,
    decisions,
    hidden_parts,
    previews,
    quotes,
    records,
    redactions,
    related,
    search,
    suggestions,
    watch_list,
)
from sunlit.workspace.review.decisions import Decided, Reopened
from sunlit.workspace.review.previews import Preview
from sunlit.workspace.review.quotes import Matches
from sunlit.workspace.review.records import ShownRecord
from sunlit.workspace.review.redactions import Redacted
from sunlit.workspace.review.related import Related, Relative
from sunlit.workspace.review.search import Hits
from sunlit.workspace.review.suggestions import Dismissed
from sunlit.workspace.review.watch_list import WatchList
from sunlit.workspace.scoring import models, scores
from sunlit.workspace.scoring.scores import Assessed
from sunlit.workspace.store import audit_log, backups, integrity, optimistic_lock, settings
from sunlit.workspace.store.audit_log import AuditTrail
from sunlit.workspace.store.case import Case, Role
from sunlit.workspace.store.integrity import Integrity
from sunlit.workspace.store.settings import Settings
from sunlit.workspace.team import accounts, leases, miss_rate, second_review, sessions
from sunlit.workspace.team.accounts import ROLES, SHORTEST_PASSWORD, Account, Team
from sunlit.workspace.team.leases import Lease
from sunlit.workspace.team.miss_rate import SecondReview
from sunlit.workspace.team.second_review import Reviewed
from sunlit.workspace.team.sessions import SESSION, Credentials, Issued, Principal, Revoked

__all__ = [
    "ROLES",
    "SESSION",
    "SHORTEST_PASSWORD",
    "STATUSES",
    "USUAL_ORDER",
    "Accepted",
    "Account",
    "Assessed",
    "AuditTrail",
    "Built",
    "Conflicts",
    "Credentials",
    "Decided",
    "Dismissed",
    "Facts",
    "Filter",
    "Hits",
    "Ingested",
    "Integrity",
    "Issued",
    "Labelled",
    "Lease",
    "Matches",
    "Mosaic",
    "Preview",
    "Principal",
    "Published",
    "Queue",
    "Queued",
    "RecordSummary",
    "Redacted",
    "Refused",
    "Related",
    "Relative",
    "Releases",
    "Reopened",
    "Reviewed",
    "Revoked",
    "Role",
    "Scheduled",
    "SecondReview",
    "Secrets",
    "SecretsAdded",
    "Settings",
    "ShownRecord",
    "Status",
    "Task",
    "Team",
    "Verified",
    "WatchList",
    "Workspace",
]


class Workspace(Case):
    """A collection under review, in a folder. Each command is a method with a typed result.

    >>> workspace = Workspace("case")
    >>> workspace.ingest("transfer/")
    >>> workspace.redact("memo.txt", "Jane Roe", code="40")
    >>> workspace.decide("open", "memo.txt")
    >>> workspace.release("out")
    """

    ingest = ingest.ingest
    label = labels.label
    facts = facts.facts

    assess = scores.assess
    explain = scores.explain
    extractor = models.extractor

    show = records.show
    search_spans = search.search_spans
    search = search.search
    related = related.related
    page_image = previews.page_image
    boxes_of = previews.boxes_of
    preview = previews.preview
    preview_image = previews.preview_image
    matches = quotes.matches
    side_by_side = quotes.side_by_side
    quotes = quotes.quotes
    occurrences = redactions.occurrences
    redact = redactions.redact
    redact_places = redactions.redact_places
    unredact = redactions.unredact
    cover = areas.cover
    redact_box = areas.redact_box
    redact_pages = areas.redact_pages
    include = hidden_parts.include
    dismiss = suggestions.dismiss
    redact_suggested = suggestions.redact_suggested
    watch = watch_list.watch
    decide = decisions.decide
    undecide = decisions.undecide
    codes = decisions.codes

    team = accounts.team
    add_user = accounts.add_user
    change_user = accounts.change_user
    sign_in = sessions.sign_in
    sign_out = sessions.sign_out
    identify = sessions.identify
    change_password = sessions.change_password
    issue_token = sessions.issue_token
    credentials_in_force = sessions.credentials_in_force
    revoke = sessions.revoke
    lease = leases.lease
    approve = second_review.approve
    send_back = second_review.send_back
    second_review = miss_rate.second_review

    queue = queue.queue
    forecast = forecast.forecast
    deadline = deadlines.deadline
    deadlines = deadlines.deadlines
    log_view = review_times.log_view
    throughput = review_times.throughput
    summaries = lists.summaries
    refs_of = lists.refs_of
    numbers_of = lists.numbers_of
    status = status.status

    add_secret = secrets.add_secret
    confirm_secrets = secrets.confirm_secrets
    remove_secrets = secrets.remove_secrets
    secrets = secrets.secrets
    rules = rules.rules
    mosaic = mosaic.mosaic
    accept = conflicts.accept
    withhold = conflicts.withhold
    conflicts = conflicts.conflicts
    release = releases.release
    publish = releases.publish
    verify = verification.verify
    build_release = kept_releases.build_release
    built_releases = kept_releases.built_releases
    kept_release = kept_releases.kept_release
    verify_kept = kept_releases.verify_kept
    publish_kept = kept_releases.publish_kept
    pack_kept = kept_releases.pack_kept

    jobs = schedule.jobs

    configure = settings.configure
    configure_remotely = settings.configure_remotely
    newest_event = optimistic_lock.newest_event
    having_seen = optimistic_lock.having_seen
    audit_trail = audit_log.audit_trail
    export_audit = audit_log.export_audit
    check = integrity.check
    backup = backups.backup
