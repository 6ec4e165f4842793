"""The arguments that several routes share. What they mean is for the workspace to check."""

from collections.abc import Iterable
from datetime import date
from typing import Annotated, Any

from fastapi import Query
from pydantic import BaseModel, ConfigDict, Field, model_validator

from sunlit.workspace import Filter, Workspace

Number = Annotated[int, Field(ge=0, lt=2**31)]
PageNumber = Annotated[Number, Query(alias="page")]
CodeField = Annotated[
    str | list[str], Field(description="Exemption codes, such as `40` or `27(1)`.")
]


class Arguments(BaseModel):
    # A misspelt option must not be passed over: it may have been meant to withhold something.
    model_config = ConfigDict(
        extra="forbid", str_max_length=100_000, frozen=True, use_attribute_docstrings=True
    )


class Edit(Arguments):
    seen: Number | None = None
    """The `seen` that came with the record. If it has changed since, the edit is refused."""

    def guarded(self, workspace: Workspace, refs: Iterable[str]) -> Workspace:
        return workspace if self.seen is None else workspace.having_seen(self.seen, refs)


class ListArguments(Arguments):
    """Which records, and in what order."""

    status: str = "undecided"
    q: str = ""
    """A full-text search."""
    since: date | None = None
    until: date | None = None
    sender: str = ""
    code: str = ""
    flagged: bool | None = None
    order: str = ""
    """An order of the queue. By default: best match in a search, or else `openness`."""
    hours: Annotated[float, Field(allow_inf_nan=False)] | None = None
    """Only the records that fit this many hours."""

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: Any) -> Any:
        """Drop the empty fields that a form sends."""
        if not isinstance(given, dict):
            return given
        return {name: value for name, value in given.items() if value != ""}

    @property
    def filter(self) -> Filter:
        narrowing = self.since, self.until, self.sender, self.code, self.flagged
        return Filter(self.status, self.q, *narrowing, self.order, self.hours)

    @property
    def chosen(self) -> dict[str, Any]:
        """All that differs from the whole queue in its usual order."""
        return self.model_dump(
            mode="json", include=set(ListArguments.model_fields), exclude_defaults=True
        )


class Onward(ListArguments):
    after: Number | None = None
    """The number of the record just left."""
    skip: list[Number] = Field(default_factory=list)
    """The numbers of records to leave for later."""
