"""A team's own lists: terms always to suggest, and terms never to."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import Connection, select

from sunlit.errors import BadInput, NotFound
from sunlit.formats.items import one_line
from sunlit.language.folding import skeleton
from sunlit.workspace.store.case import Case, Role, listed
from sunlit.workspace.store.tables import listed_terms


@dataclass(frozen=True, slots=True)
class WatchList:
    terms: tuple[str, ...]
    """Suggested wherever they stand."""
    ignored: tuple[str, ...]
    """Not suggested, such as the names of ministers."""


def watch(
    case: Case, *terms: str | Iterable[str], ignore: bool = False, remove: bool = False
) -> WatchList:
    """Put terms on the watch-list or the list to `ignore`, or `remove` them. Gives both lists."""
    given = [one_line(term) for term in listed(*terms)]
    if ignore and remove:
        raise BadInput("Ignore the terms or remove them, but not both.")
    if (ignore or remove) and not given:
        raise BadInput("Name the terms.")
    if not all(map(skeleton, given)):
        raise BadInput("A term has no letter, digit or symbol in it.")
    if given:
        # Whatever can hide a suggestion from the whole team needs more than a reviewer's word.
        with case.change("watch", Role.APPROVER if ignore or remove else Role.REVIEWER) as change:
            before = watch_list(change.connection)
            known = set(map(skeleton, before.terms + before.ignored))
            if remove and (absent := [term for term in given if skeleton(term) not in known]):
                raise NotFound(f"{absent[0]!r} is on neither list.")
            name = None if remove else "ignored" if ignore else "terms"
            change.add(listed_terms, ({"term": term, "list": name} for term in given))
            change.detail = {name or "removed": len(given)}
    with case.reading() as connection:
        return watch_list(connection)


def watch_list(connection: Connection) -> WatchList:
    rows = connection.execute(select(listed_terms).order_by(listed_terms.c.id))
    latest = {skeleton(row.term): row for row in rows}.values()
    return WatchList(
        *(tuple(row.term for row in latest if row.list == name) for name in ("terms", "ignored"))
    )
