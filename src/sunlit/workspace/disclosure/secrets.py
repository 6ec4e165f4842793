"""A team's list of secrets: naming, confirming and removing them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sqlalchemy import Connection, select

from sunlit.errors import BadInput, NotFound
from sunlit.formats.items import one_line
from sunlit.formats.triples import read_triples
from sunlit.language.folding import skeleton
from sunlit.mosaic.derived import derived_secrets, withheld_statements, withholding
from sunlit.mosaic.secrets import ListedSecret, Question, Secret, has_triples, secret_key
from sunlit.records import Disclosure, Triple
from sunlit.results import as_json
from sunlit.workspace.disclosure.outgoing import read_disclosure, with_statements
from sunlit.workspace.review.redactions import Codes
from sunlit.workspace.store import tables
from sunlit.workspace.store.audit_chain import Change
from sunlit.workspace.store.case import Case, PathLike, Role, listed


@dataclass(frozen=True, slots=True)
class Secrets:
    secrets: tuple[ListedSecret, ...]


@dataclass(frozen=True, slots=True)
class SecretsAdded:
    added: int
    ids: tuple[str, ...]
    """Of all that were given, including any on the list already."""


@dataclass(frozen=True, slots=True)
class SecretList:
    """What people have said about secrets."""

    named: tuple[ListedSecret, ...]
    ruled_on: frozenset[Secret]
    """The key of each that was named, removed or dismissed. None of these is derived again."""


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
        disclosure, kept = read_disclosure(connection), secret_list(connection)
    return Secrets(select_secrets(case, disclosure, kept)[0])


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
    return Secrets(chosen)


def secret_list(connection: Connection) -> SecretList:
    latest = _latest(connection)
    return SecretList(tuple(filter(None, latest.values())), frozenset(latest))


def select_secrets(
    case: Case, disclosure: Disclosure, kept: SecretList, ids: Sequence[str] = ()
) -> tuple[tuple[ListedSecret, ...], Disclosure]:
    """The secrets with these ids or else all, and the disclosure with any statements read for them.

    Secrets are derived only if one that is wanted has not been named.
    """
    wanted = dict.fromkeys(each.strip().upper() for each in ids)
    found = {each.id: each for each in kept.named}
    if not wanted or wanted.keys() - found.keys():
        disclosure = with_statements(case, disclosure, withholding(disclosure))
        if withheld_statements(disclosure):
            disclosure = with_statements(case, disclosure, disclosure.every_entry())
        derived = derived_secrets(disclosure).items()
        found |= {each.id: each for same, each in derived if same not in kept.ruled_on}
    for each in wanted:
        if each not in found:
            raise NotFound(f"There is no secret {each!r}. `sunlit secret list` gives their ids.")
    return tuple(found[each] for each in wanted or found), disclosure


def ready_to_check(case: Case, disclosure: Disclosure, kept: Iterable[ListedSecret]) -> Disclosure:
    """The disclosure with the statements that checking these secrets needs."""
    return with_statements(case, disclosure, disclosure.every_entry() if has_triples(kept) else ())


def _with_ids(case: Case, ids: Sequence[str]) -> tuple[ListedSecret, ...]:
    if not ids:
        raise BadInput("Name at least one secret. `sunlit secret list` gives their ids.")
    with case.reading() as connection:
        disclosure, kept = read_disclosure(connection), secret_list(connection)
    return select_secrets(case, disclosure, kept, ids)[0]


def _keep(change: Change, given: Mapping[Secret, tuple[str, ...]]) -> SecretsAdded:
    """Put secrets on the list. Naming one again adds nothing, but may replace its codes."""
    known = {same: each for same, each in _latest(change.connection).items() if each}
    ids = {same: each.id for same, each in known.items()}
    written = {
        secret_key(secret): _row(secret, codes, kept=True)
        for secret, codes in given.items()
        if (old := known.get(secret_key(secret))) is None or codes not in {(), old.codes}
    }
    if numbers := change.add(tables.secrets, written.values()):
        ids = dict(zip(written, map(_id, numbers), strict=True)) | ids
        change.detail = {"ids": [ids[same] for same in written]}
    named = tuple(dict.fromkeys(ids[secret_key(secret)] for secret in given))
    return SecretsAdded(len(ids) - len(known), named)


def _row(secret: Secret, codes: tuple[str, ...], *, kept: bool) -> dict[str, object]:
    return {"secret": as_json(secret), "codes": codes, "kept": kept}


def _latest(connection: Connection) -> dict[Secret, ListedSecret | None]:
    """Each secret ever listed, by its key; None for one that was removed or dismissed."""
    latest: dict[Secret, ListedSecret | None] = {}
    for row in connection.execute(select(tables.secrets).order_by(tables.secrets.c.id)):
        secret = Triple(*row.secret) if isinstance(row.secret, list) else Question(**row.secret)
        kept = latest.get(secret_key(secret)) or ListedSecret(_id(row.id), secret)
        latest[secret_key(secret)] = replace(kept, codes=tuple(row.codes)) if row.kept else None
    return latest


def _id(number: int) -> str:
    return f"S{number}"
