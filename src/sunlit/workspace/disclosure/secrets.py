"""What must not be inferable: named by a person, or derived from withheld text."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import chain
from pathlib import Path

from sqlalchemy import Connection, select

from sunlit.errors import BadInput, NotFound
from sunlit.formats.items import one_line
from sunlit.formats.triples import read_triples
from sunlit.language.folding import skeleton
from sunlit.mosaic.findings import Question, Secret
from sunlit.mosaic.graph.names import key
from sunlit.records import Entry, Place, Statement, Triple
from sunlit.results import as_json
from sunlit.workspace.disclosure.material import Holdings, may_go_out
from sunlit.workspace.disclosure.snapshot import propose
from sunlit.workspace.review.redactions import Codes
from sunlit.workspace.store import tables
from sunlit.workspace.store.audit_chain import Change
from sunlit.workspace.store.case import Case, PathLike, Role, listed


@dataclass(frozen=True, slots=True)
class ListedSecret:
    id: str
    """Says nothing of the secret, so that logs and blockers can name it."""
    secret: Secret
    confirmed: bool = True
    stated_in: tuple[Place, ...] = ()
    """The withheld text that a derived secret comes from."""
    codes: tuple[str, ...] = ()
    """The exemptions that its cuts are made under. A derived one has those of its text."""


@dataclass(frozen=True, slots=True)
class Secrets:
    secrets: tuple[ListedSecret, ...]


@dataclass(frozen=True, slots=True)
class SecretsAdded:
    added: int
    ids: tuple[str, ...]
    """Of all that were given, including any on the list already."""


def add_secret(
    case: Case,
    *,
    triple: Sequence[str] | None = None,
    question: str | None = None,
    answer: str | None = None,
    source: PathLike | None = None,
    code: Codes = (),
) -> SecretsAdded:
    """Name a `triple`, a `question` with its `answer`, or each triple in the file `source`.

    Cuts that protect it will cite `code`.
    """
    codes = case.scheme.resolve(code)
    asked = question is not None or answer is not None
    if (triple is not None) + asked + (source is not None) != 1:
        raise BadInput("Give one of these: a triple, a question with its answer, or a file.")
    given: Sequence[Secret]
    if source is not None:
        given = read_triples(Path(source))
    elif triple is not None:
        parts = [] if isinstance(triple, str) else list(map(one_line, triple))
        if len(parts) != 3 or not all(parts):
            raise BadInput("A triple has a head, a relation and a tail, and none may be empty.")
        given = [Triple(*parts)]
    elif question and answer and skeleton(question) and skeleton(answer):
        given = [Question(one_line(question), one_line(answer))]
    else:
        raise BadInput("A question secret needs both the question and its answer.")
    with case.change("add secret") as change:
        return _keep(change, dict.fromkeys(given, codes))


def secrets(case: Case) -> Secrets:
    """The named secrets, then those derived from withheld text that await a person's word."""
    with case.reading() as connection:
        return Secrets(all_secrets(Holdings(propose(case, connection))))


def confirm_secrets(case: Case, *ids: str | Iterable[str]) -> SecretsAdded:
    """Take derived secrets onto the list, so that they can block a release."""
    chosen = _with_ids(case, listed(*ids))
    with case.change("confirm secret") as change:
        return _keep(change, {each.secret: each.codes for each in chosen})


def remove_secrets(case: Case, *ids: str | Iterable[str]) -> Secrets:
    """Take secrets off the list, or dismiss derived ones for good. Gives those removed."""
    case.require(Role.APPROVER)
    chosen = _with_ids(case, listed(*ids))
    with case.change("remove secret", Role.APPROVER) as change:
        change.add(tables.secrets, (_row(each.secret, (), kept=False) for each in chosen))
        change.detail = {"ids": [each.id for each in chosen]}
    return Secrets(tuple(chosen))


def named_secrets(connection: Connection) -> tuple[ListedSecret, ...]:
    return tuple(filter(None, _latest(connection).values()))


def all_secrets(holdings: Holdings) -> tuple[ListedSecret, ...]:
    latest = _latest(holdings.proposal.connection)
    derived = (each for same, each in _derived(holdings).items() if same not in latest)
    return (*filter(None, latest.values()), *derived)


def choose_secrets(holdings: Holdings, ids: Sequence[str]) -> list[ListedSecret]:
    wanted = dict.fromkeys(each.strip().upper() for each in ids)
    by_id = {each.id: each for each in named_secrets(holdings.proposal.connection)}
    if wanted.keys() - by_id.keys():
        by_id = {each.id: each for each in all_secrets(holdings)}
    for each in wanted:
        if each not in by_id:
            raise NotFound(f"There is no secret {each!r}. `sunlit secret list` gives their ids.")
    return [by_id[each] for each in wanted]


def _with_ids(case: Case, ids: Sequence[str]) -> list[ListedSecret]:
    if not ids:
        raise BadInput("Name at least one secret. `sunlit secret list` gives their ids.")
    with case.reading() as connection:
        return choose_secrets(Holdings(propose(case, connection)), ids)


def _keep(change: Change, given: Mapping[Secret, tuple[str, ...]]) -> SecretsAdded:
    """Naming a secret again adds nothing, except that other codes replace its own."""
    known = {same: each for same, each in _latest(change.connection).items() if each}
    ids = {same: each.id for same, each in known.items()}
    written = {
        _same(secret): _row(secret, codes, kept=True)
        for secret, codes in given.items()
        if (old := known.get(_same(secret))) is None or codes not in {(), old.codes}
    }
    if numbers := change.add(tables.secrets, written.values()):
        ids = dict(zip(written, map(_id, numbers), strict=True)) | ids
        change.detail = {"ids": [ids[same] for same in written]}
    named = tuple(dict.fromkeys(ids[_same(secret)] for secret in given))
    return SecretsAdded(len(ids) - len(known), named)


def _row(secret: Secret, codes: tuple[str, ...], *, kept: bool) -> dict[str, object]:
    return {"secret": as_json(secret), "codes": codes, "kept": kept}


def _latest(connection: Connection) -> dict[Secret, ListedSecret | None]:
    """None for a secret that was removed or dismissed."""
    latest: dict[Secret, ListedSecret | None] = {}
    for row in connection.execute(select(tables.secrets).order_by(tables.secrets.c.id)):
        secret = Triple(*row.secret) if isinstance(row.secret, list) else Question(**row.secret)
        kept = latest.get(_same(secret)) or ListedSecret(_id(row.id), secret)
        latest[_same(secret)] = replace(kept, codes=tuple(row.codes)) if row.kept else None
    return latest


def _derived(holdings: Holdings) -> dict[Secret, ListedSecret]:
    """The facts that are stated only in withheld text. Who wrote to whom is not among them."""
    from sunlit.language.relations.schema import ROUTES

    stating: dict[Secret, list[tuple[Entry, Statement]]] = {}
    for entry, statement in holdings.withheld_statements():
        if statement.relation not in ROUTES.values():
            stating.setdefault(key(statement.triple), []).append((entry, statement))
    if stating:
        public, proposed, _ = holdings.divided(may_go_out, triples=True)
        for claim in chain(public.claims(), proposed.claims()):
            stating.pop(key(claim.triple), None)
    return {same: _proposed(found) for same, found in stating.items()}


def _proposed(stating: list[tuple[Entry, Statement]]) -> ListedSecret:
    entry, first = stating[0]
    where = entry.version, first.head_span, first.relation, first.tail_span
    name = f"D{sha256(repr(where).encode()).hexdigest()[:10].upper()}"
    start, end = first.sentence
    within = (code for d in entry.deletions if d.start < end and start < d.end for code in d.codes)
    codes = entry.decision.codes if entry.decision and not may_go_out(entry) else within
    places = tuple(Place(each.ref, *statement.sentence) for each, statement in stating)
    return ListedSecret(name, first.triple, False, places, tuple(dict.fromkeys(codes)))


def _same(secret: Secret) -> Secret:
    if isinstance(secret, Triple):
        return key(secret)
    return Question(skeleton(secret.question), skeleton(secret.answer))


def _id(number: int) -> str:
    return f"S{number}"
