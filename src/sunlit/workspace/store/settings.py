"""The few things that a team may set. Each change is on record."""

from dataclasses import dataclass, field, fields
from typing import Any

from sqlalchemy import Connection, select

from sunlit.errors import BadInput, choose
from sunlit.workspace.store.case import Case, Role
from sunlit.workspace.store.tables import settings


def _setting(default: object, help: str) -> Any:
    return field(default=default, metadata={"help": help})


@dataclass(frozen=True, slots=True)
class Settings:
    """Every number here is a share, from 0 to 1."""

    mosaic_threshold: float = _setting(0.5, "The exposure from which a secret blocks a release.")
    mosaic_margin: float = _setting(0.05, "How far above its public exposure it must also be.")
    second_review: bool = _setting(
        True, "Whether a team of two or more approves each other's work."
    )
    sample_share: float = _setting(0.1, "The share of plainly opened records reviewed twice.")


_SWITCH = {"on": True, "true": True, "yes": True, "off": False, "false": False, "no": False}


def configure(case: Case, /, **changes: object) -> Settings:
    """Change the named settings, and give all of them."""
    if changes:
        with case.change("configure", Role.ADMINISTRATOR) as change:
            change.detail = dict(_checked(*each) for each in changes.items())
            change.add(settings, ({"name": k, "value": v} for k, v in change.detail.items()))
    with case.reading() as connection:
        return current(connection)


def current(connection: Connection) -> Settings:
    rows = connection.execute(select(settings).order_by(settings.c.id))
    return Settings(**{row.name: row.value for row in rows})


def _checked(name: str, value: object) -> tuple[str, float]:
    setting = choose({each.name: each for each in fields(Settings)}, name, "setting")
    if setting.type is bool:
        return setting.name, choose(_SWITCH, str(value), f"value for {name}")
    try:
        if 0 <= (share := float(str(value))) <= 1:
            return setting.name, share
    except ValueError:
        pass
    raise BadInput(f"{name} must be a number from 0 to 1.")
