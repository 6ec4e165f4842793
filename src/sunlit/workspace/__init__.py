"""All stored state. Each operation lives in the module named for what a reviewer is doing."""

from sunlit.workspace import (
    accounts,
    analysing,
    approving,
    assessing,
    checking,
    copying,
    covering,
    deciding,
    facts,
    forecasting,
    ingesting,
    labelling,
    miss_rate,
    mosaicing,
    previewing,
    queueing,
    redacting,
    relating,
    releasing,
    rules,
    scheduling,
    searching,
    secrets,
    sessions,
    settings,
    settling,
    shelf,
    showing,
    suggesting,
    timing,
    trail,
    verifying,
    watching,
)
from sunlit.workspace.case import Case, Role

__all__ = ["Role", "Workspace"]


class Workspace(Case):
    """A collection under review, in a folder. Each command is a method with a typed result.

    >>> workspace = Workspace("case")
    >>> workspace.ingest("transfer/")
    >>> workspace.redact("memo.txt", "Jane Roe", code="40")
    >>> workspace.decide("open", "memo.txt")
    >>> workspace.release("out")
    """

    ingest = ingesting.ingest
    label = labelling.label
    assess = assessing.assess
    explain = assessing.explain
    extractor = analysing.extractor
    queue = queueing.queue
    forecast = forecasting.forecast
    deadline = scheduling.deadline
    deadlines = scheduling.deadlines
    log_view = timing.log_view
    throughput = timing.throughput
    show = showing.show
    search = searching.search
    related = relating.related
    page_image = previewing.page_image
    boxes_of = previewing.boxes_of
    preview = previewing.preview
    preview_image = previewing.preview_image

    occurrences = redacting.occurrences
    redact = redacting.redact
    redact_places = redacting.redact_places
    cover = covering.cover
    redact_box = covering.redact_box
    redact_pages = covering.redact_pages
    unredact = redacting.unredact
    include = redacting.include
    decide = deciding.decide
    undecide = deciding.undecide
    codes = deciding.codes
    watch = watching.watch
    dismiss = suggesting.dismiss
    redact_suggested = suggesting.redact_suggested

    facts = facts.facts
    rules = rules.rules
    add_secret = secrets.add_secret
    confirm_secrets = secrets.confirm_secrets
    remove_secrets = secrets.remove_secrets
    secrets = secrets.secrets
    mosaic = mosaicing.mosaic

    conflicts = settling.conflicts
    accept = settling.accept
    withhold = settling.withhold
    release = releasing.release
    verify = verifying.verify
    publish = releasing.publish
    build_release = shelf.build_release

    team = accounts.team
    add_user = accounts.add_user
    change_user = accounts.change_user
    issue_token = sessions.issue_token
    credentials_in_force = sessions.credentials_in_force
    revoke = sessions.revoke
    approve = approving.approve
    send_back = approving.send_back
    second_review = miss_rate.second_review
    audit_trail = trail.audit_trail
    export_audit = trail.export_audit

    configure = settings.configure
    status = checking.status
    check = checking.check
    backup = copying.backup
