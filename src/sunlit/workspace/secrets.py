"""What must not be inferable: named by a person, or derived from withheld text."""

from collections.abc import Iterable, Sequence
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
from sunlit.records import Place, Triple
from sunlit.results import as_json
from sunlit.workspace import mosaic_tables as tables
from sunlit.workspace.audit import Change
from sunlit.workspace.case import Case, PathLike, Role, listed
from sunlit.workspace.material import Holdings, may_go_out
from sunlit.workspace.proposal import propose


@dataclass(frozen=True, slots=True)
class Kept:
    id: str
    """Says nothing of the secret, so that logs and blockers can name it."""
    secret: Secret
    confirmed: bool = True
    stated_in: tuple[Place, ...] = ()
    """The withheld text that a derived secret comes from."""


@dataclass(frozen=True, slots=True)
class Secrets:
    secrets: tuple[Kept, ...]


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
) -> SecretsAdded:
    """Name a `triple`, a `question` with its `answer`, or each triple in the file `source`."""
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
        return _keep(change, given)


def secrets(case: Case) -> Secrets:
    """The named secrets, then those derived from withheld text that await a person's word."""
    with case.reading() as connection:
        return Secrets(all_secrets(Holdings(propose(case, connection))))


def confirm_secrets(case: Case, *ids: str | Iterable[str]) -> SecretsAdded:
    """Take derived secrets onto the list, so that they can block a release."""
    chosen = _with_ids(case, listed(*ids))
    with case.change("confirm secret") as change:
        return _keep(change, [each.secret for each in chosen])


def remove_secrets(case: Case, *ids: str | Iterable[str]) -> Secrets:
    """Take secrets off the list, or dismiss derived ones for good. Gives those removed."""
    case.require(Role.APPROVER)
    chosen = _with_ids(case, listed(*ids))
    with case.change("remove secret", Role.APPROVER) as change:
        change.add(tables.secrets, ({"secret": as_json(e.secret), "kept": False} for e in chosen))
        change.detail = {"ids": [each.id for each in chosen]}
    return Secrets(tuple(chosen))


def named_secrets(connection: Connection) -> tuple[Kept, ...]:
    return tuple(filter(None, _latest(connection).values()))


def all_secrets(holdings: Holdings) -> tuple[Kept, ...]:
    latest = _latest(holdings.proposal.connection)
    derived = (each for same, each in _derived(holdings).items() if same not in latest)
    return (*filter(None, latest.values()), *derived)


def choose_secrets(kept: Iterable[Kept], ids: Sequence[str]) -> list[Kept]:
    by_id = {each.id: each for each in kept}
    wanted = dict.fromkeys(each.strip().upper() for each in ids)
    for each in wanted:
        if each not in by_id:
            raise NotFound(f"There is no secret {each!r}. `sunlit secret list` gives their ids.")
    return [by_id[each] for each in wanted]


def _with_ids(case: Case, ids: Sequence[str]) -> list[Kept]:
    if not ids:
        raise BadInput("Name at least one secret. `sunlit secret list` gives their ids.")
    return choose_secrets(secrets(case).secrets, ids)


def _keep(change: Change, given: Sequence[Secret]) -> SecretsAdded:
    ids = {same: each.id for same, each in _latest(change.connection).items() if each}
    new = {_same(secret): secret for secret in given if _same(secret) not in ids}
    rows = ({"secret": as_json(secret), "kept": True} for secret in new.values())
    if numbers := change.add(tables.secrets, rows):
        ids |= zip(new, map(_id, numbers), strict=True)
        change.detail = {"ids": [ids[same] for same in new]}
    return SecretsAdded(len(new), tuple(dict.fromkeys(ids[_same(secret)] for secret in given)))


def _latest(connection: Connection) -> dict[Secret, Kept | None]:
    """None for a secret that was removed or dismissed."""
    latest: dict[Secret, Kept | None] = {}
    for row in connection.execute(select(tables.secrets).order_by(tables.secrets.c.id)):
        secret = Triple(*row.secret) if isinstance(row.secret, list) else Question(**row.secret)
        latest[_same(secret)] = Kept(_id(row.id), secret) if row.kept else None
    return latest


def _derived(holdings: Holdings) -> dict[Secret, Kept]:
    """The facts that are stated only in withheld text. Who wrote to whom is not among them."""
    from sunlit.language.relations.schema import ROUTES

    derived: dict[Secret, Kept] = {}
    for entry, statement, place in holdings.withheld_statements():
        if statement.relation in ROUTES.values():
            continue
        where = entry.version, statement.head_span, statement.relation, statement.tail_span
        name = f"D{sha256(repr(where).encode()).hexdigest()[:7].upper()}"
        kept = derived.setdefault(key(statement.triple), Kept(name, statement.triple, False))
        derived[key(statement.triple)] = replace(kept, stated_in=(*kept.stated_in, place))
    if derived:
        public, proposed, _ = holdings.divided(may_go_out, triples=True)
        for claim in chain(public.claims(), proposed.claims()):
            derived.pop(key(claim.triple), None)
    return derived


def _same(secret: Secret) -> Secret:
    if isinstance(secret, Triple):
        return key(secret)
    return Question(skeleton(secret.question), skeleton(secret.answer))


def _id(number: int) -> str:
    return f"S{number}"
