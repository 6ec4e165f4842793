"""Storing a team's choice of tagger and extractor. A file of its own is kept in the database."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Table, select

from sunlit.errors import Damaged, NotFound
from sunlit.files import write_whole
from sunlit.language.names import taggers
from sunlit.language.relations import extractors
from sunlit.workspace.store.audit_chain import Change
from sunlit.workspace.store.case import Case
from sunlit.workspace.store.tables import extractor_choices, tagger_choices


@dataclass(frozen=True, slots=True)
class ModelSetting:
    """A setting whose value is a model that ships, or a file that `train` wrote."""

    name: str
    choices: Table
    shipped_names: Collection[str]
    shipped: Callable[[str], Path]
    load: Callable[[Path], object]

    def read(self, value: str) -> dict[str, Any]:
        """The row that would record this choice, once the model has been shown to load."""
        if (name := value.strip().lower()) in self.shipped_names:
            self.load(self.shipped(name))
            return {"name": name, "digest": None, "model": None}
        if not (path := Path(value).expanduser()).is_file():
            names = ", ".join(self.shipped_names)
            raise NotFound(f"No {self.name} {value!r}. Give {names} or a file.")
        self.load(path)
        data = path.read_bytes()
        return {"name": path.name, "digest": sha256(data).hexdigest(), "model": data}

    def store(self, change: Change, row: dict[str, Any]) -> dict[str, Any]:
        """Store a row from `read`, and give what the audit log should say of it."""
        change.add(self.choices, [row])
        return {"name": row["name"], "digest": row["digest"]}

    def chosen(self, connection: Connection) -> tuple[str, str | None]:
        """The name of the model in use and, if it is the team's own, its hash."""
        query = select(*self.choices.c["name", "digest"]).order_by(self.choices.c.id.desc())
        name, digest = connection.execute(query.limit(1)).first() or ("default", None)
        return name, digest

    def file(self, case: Case, connection: Connection) -> Path:
        """The file of the model in use. Its name differs for each model."""
        name, digest = self.chosen(connection)
        if digest is None:
            return self.shipped(name)
        if not (path := case.derived / f"{self.name}-{digest}.npz").is_file():
            data = connection.scalar(select(self.choices.c.model).filter_by(digest=digest))
            if not data or sha256(data).hexdigest() != digest:
                raise Damaged(f"The stored {self.name} is damaged. Choose it again.")
            write_whole(path, data)
        return path


TAGGER = ModelSetting("tagger", tagger_choices, taggers.TAGGERS, taggers.shipped, taggers.load)
EXTRACTOR = ModelSetting(
    "extractor", extractor_choices, extractors.EXTRACTORS, extractors.shipped, extractors.load
)
