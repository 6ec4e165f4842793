"""A team's own rules of inference."""

from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection, select

from sunlit.errors import NotFound
from sunlit.formats.text import decode
from sunlit.mosaic.rules import WrittenRule, parse_rules, starting_rules
from sunlit.workspace.store.case import Case, PathLike, Role
from sunlit.workspace.store.tables import rulebooks


@dataclass(frozen=True, slots=True)
class ListedRule:
    rule: str
    confidence: float
    own: bool
    """False for one that ships with Sunlit."""


@dataclass(frozen=True, slots=True)
class Rules:
    rules: tuple[ListedRule, ...]


def rules(case: Case, file: PathLike | None = None) -> Rules:
    """The written rules that `rulen` adds to those it learns. A `file` replaces the team's own."""
    if file is not None:
        if not (path := Path(file)).is_file():
            raise NotFound(f"There is no file at {path}.")
        text = decode(path.read_bytes()) if path.stat().st_size else ""
        given = parse_rules(text, str(path))
        with case.change("rules", Role.APPROVER) as change:
            change.add(rulebooks, [{"text": text}])
            change.detail = {"rules": len(given)}
    with case.reading() as connection:
        groups = {True: own_rules(connection), False: starting_rules()}
    return Rules(
        tuple(ListedRule(str(r), r.confidence, own) for own in groups for r in groups[own])
    )


def own_rules(connection: Connection) -> list[WrittenRule]:
    latest = select(rulebooks.c.text).order_by(rulebooks.c.id.desc()).limit(1)
    return parse_rules(connection.scalar(latest) or "", "The team's rules")
