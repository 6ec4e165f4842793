"""A workspace folder, who is working in it, and the transactions that every operation uses."""

import getpass
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from copy import copy
from enum import IntEnum
from pathlib import Path
from typing import Self, TypeVar

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DatabaseError, DataError, OperationalError

from sunlit.errors import BadInput, Damaged, Forbidden, NotFound, StorageError
from sunlit.files import write_whole
from sunlit.progress import Progress, quietly
from sunlit.records import Scheme
from sunlit.workers import Spread, spread
from sunlit.workers.cluster import Cluster
from sunlit.workspace.store.audit_chain import Change, Head
from sunlit.workspace.store.database import FILE, SERVER, connect, is_workspace, require_unused
from sunlit.workspace.store.originals import Originals

T = TypeVar("T")

PathLike = str | os.PathLike[str]


class Role(IntEnum):
    """What a person may do. Each role may do all that those before it may."""

    REVIEWER = 1
    APPROVER = 2
    ADMINISTRATOR = 3


class Case:
    """An open workspace folder, the person working in it, and its transactions.

    Every operation takes one. `Workspace` is this with the operations bound as methods.
    """

    def __init__(
        self,
        path: PathLike,
        *,
        actor: str | None = None,
        progress: Progress | None = None,
        cluster: str | Cluster | None = None,
    ) -> None:
        """Name a workspace. `actor` is who the audit log records; by default, the login name.

        With a `cluster`, or its scheduler's address, records are read, analysed and rendered there.
        """
        self.path = Path(path).expanduser().absolute()
        self.actor = (actor or "").strip() or getpass.getuser()
        self.role = Role.ADMINISTRATOR
        self.progress: Progress = progress or quietly
        self.originals = Originals(self.path / "originals")
        self._own_cluster: Cluster | None = None
        if isinstance(cluster, str):
            self._own_cluster = cluster = Cluster(cluster)
        self.spread: Spread = cluster.spread if cluster else spread
        self._engine: Engine | None = None
        self._conditions: tuple[Callable[[Connection], None], ...] = ()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self.path)!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._engine:
            self._engine.dispose()
        if self._own_cluster:
            self._own_cluster.close()

    def acting_as(self, actor: str, role: Role) -> Self:
        """The same workspace in another person's hands."""
        self._connected()
        other = copy(self)
        other.actor, other.role = actor, role
        return other

    def provided(self, condition: Callable[[Connection], None]) -> Self:
        """The same workspace, in which each change first runs `condition`, which may refuse it."""
        other = self.acting_as(self.actor, self.role)
        other._conditions += (condition,)
        return other

    def require(self, role: Role) -> None:
        if self.role < role:
            raise Forbidden(f"Only someone with the role of {role.name.lower()} may do this.")

    @property
    def scheme(self) -> Scheme:
        """The exemption scheme. It is read afresh each time, since a team may edit it."""
        self._connected()
        return Scheme.load(self.path / "scheme.toml")

    @property
    def derived(self) -> Path:
        """A folder for what can be rebuilt: indexes, features and models."""
        self._connected()
        (folder := self.path / "derived").mkdir(0o700, exist_ok=True)
        return folder

    def create(self, scheme: PathLike | None = None, *, database: str | None = None) -> None:
        """Make the workspace if it is missing, on SQLite or in an empty PostgreSQL `database`."""
        source = Scheme.locate(os.fspath(scheme or "uk-foia"))
        wanted, own = Scheme.load(source), self.path / "scheme.toml"
        if not is_workspace(self.path):
            if self.path.exists() and (not self.path.is_dir() or any(self.path.iterdir())):
                raise BadInput(
                    f"{self.path} is not a workspace, and is not empty. Name a new folder."
                )
            if database:
                with _plain_errors():
                    require_unused(database)
            self.path.mkdir(parents=True, exist_ok=True)
            self.path.chmod(0o700)
            (marker := self.path / (SERVER if database else FILE)).touch(0o600)
            if database:
                marker.write_text(database)
        elif database:
            raise BadInput(f"{self.path} exists. `sunlit backup --database` moves it to a server.")
        self._connected()
        if not own.exists():
            write_whole(own, source.read_bytes())
        elif scheme and self.scheme.name != wanted.name:
            raise BadInput(f"This workspace uses {self.scheme.name}. Edit {own}, or start another.")

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A read-only transaction: one consistent view, however much others write meanwhile."""
        with _plain_errors(), self._connected().begin() as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction without an event, for what is derived or short-lived."""
        with (
            _plain_errors(),
            self._connected().execution_options(writes=True).begin() as connection,
        ):
            yield connection

    @contextmanager
    def change(self, action: str, role: Role = Role.REVIEWER) -> Iterator[Change]:
        """A transaction that the audit log records."""
        self.require(role)
        with self.writing() as connection:
            for condition in self._conditions:
                condition(connection)
            yield (change := Change(connection))
            head = change.finish(self.actor, action)
        if head:
            self.witness(head)

    def witness(self, head: Head) -> None:
        """Note the newest event outside the database, to show if the log's end is cut off."""
        # The change has committed by now, so a failure here must not report it as lost.
        with suppress(OSError):
            write_whole(self.path / "audit.head", f"{head.id} {head.hash}\n".encode())

    def witnessed(self) -> Head | None:
        """The newest event known to have been written."""
        with suppress(FileNotFoundError, ValueError):
            number, link = (self.path / "audit.head").read_text().split()
            return Head(int(number), link)
        return None

    def track(self, items: Iterable[T], task: str, total: int | None = None) -> Iterator[T]:
        self.progress(task, 0, total)
        for done, item in enumerate(items, start=1):
            yield item
            self.progress(task, done, total)

    def _connected(self) -> Engine:
        if self._engine is None:
            if not is_workspace(self.path):
                raise NotFound(f"There is no workspace at {self.path}. `sunlit ingest` makes one.")
            with _plain_errors():
                self._engine = connect(self.path)
        return self._engine


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except OperationalError as error:
        raise StorageError(
            f"The database cannot be used: {error.orig}. Nothing was lost."
        ) from error
    except (DataError, OverflowError, UnicodeEncodeError) as error:
        raise BadInput("A number is too large, or a text holds what is not a character.") from error
    except DatabaseError as error:
        if type(error) is not DatabaseError:
            raise
        raise Damaged(
            f"The database is damaged: {error.orig}. Restore it from a backup."
        ) from error


def listed(*arguments: PathLike | Iterable[PathLike]) -> list[str]:
    """Refs, ids or paths, whether they were given one by one or as a list."""
    groups = ([each] if isinstance(each, str | os.PathLike) else each for each in arguments)
    return [os.fspath(each) for group in groups for each in group]
