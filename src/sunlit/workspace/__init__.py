"""All stored state. Each operation lives in the module named for what a reviewer is doing."""

from sunlit.workspace import (
    assessing,
    checking,
    copying,
    deciding,
    ingesting,
    labelling,
    queueing,
    redacting,
    releasing,
    searching,
    settings,
    settling,
    showing,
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
    queue = queueing.queue
    show = showing.show
    search = searching.search

    occurrences = redacting.occurrences
    redact = redacting.redact
    redact_places = redacting.redact_places
    redact_box = redacting.redact_box
    unredact = redacting.unredact
    include = redacting.include
    decide = deciding.decide
    undecide = deciding.undecide
    codes = deciding.codes

    conflicts = settling.conflicts
    accept = settling.accept
    withhold = settling.withhold
    release = releasing.release
    publish = releasing.publish

    configure = settings.configure
    status = checking.status
    check = checking.check
    backup = copying.backup
