"""Derived secrets: the triples that are stated only in withheld text."""

from hashlib import sha256
from itertools import chain

from sunlit.language.relations.schema import ROUTES
from sunlit.mosaic.material import Source, divided, may_go_out
from sunlit.mosaic.names import key
from sunlit.mosaic.secrets import ListedSecret, Secret
from sunlit.records import Disclosure, Entry, Place, Statement


def withholding(disclosure: Disclosure) -> list[Entry]:
    """The records that are closed, retained or redacted by a person, without their cuts."""
    uncut = (entry.without_cuts() for entry in disclosure.entries)
    return [entry for entry in uncut if entry.deletions or not may_go_out(entry)]


def withheld_statements(disclosure: Disclosure) -> list[tuple[Entry, Statement]]:
    """What `withholding` records state and do not show, apart from who wrote to whom."""
    found = []
    for entry in withholding(disclosure):
        shown = tuple(entry.shown()) if may_go_out(entry) else ()
        source = Source(entry.ref, entry.record, shown, disclosure.statements[entry.version])
        stated = set(source.stated())
        found += [
            (entry, each)
            for each in source.statements
            if each not in stated and each.relation not in ROUTES.values()
        ]
    return found


def derived_secrets(disclosure: Disclosure) -> dict[Secret, ListedSecret]:
    """By `secret_key`, the withheld statements that nothing public or proposed also makes."""
    stating: dict[Secret, list[tuple[Entry, Statement]]] = {}
    for entry, statement in withheld_statements(disclosure):
        stating.setdefault(key(statement.triple), []).append((entry, statement))
    if stating:
        public, proposed, _ = divided(disclosure, may_go_out, triples=True)
        for triple, _origin in chain(public.stated(), proposed.stated()):
            stating.pop(key(triple), None)
    return {same: _listed(found) for same, found in stating.items()}


def _listed(stating: list[tuple[Entry, Statement]]) -> ListedSecret:
    entry, first = stating[0]
    where = entry.version, first.head_span, first.relation, first.tail_span
    name = f"D{sha256(repr(where).encode()).hexdigest()[:10].upper()}"
    start, end = first.sentence
    within = (code for d in entry.deletions if d.start < end and start < d.end for code in d.codes)
    codes = entry.decision.codes if entry.decision and not may_go_out(entry) else within
    places = tuple(Place(each.ref, *statement.sentence) for each, statement in stating)
    return ListedSecret(name, first.triple, False, places, tuple(dict.fromkeys(codes)))
