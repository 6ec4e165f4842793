"""A workspace's settings: its limits, and its choice of models. Each change is on record."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from sqlalchemy import Connection, select

from sunlit.errors import BadInput, Forbidden, choose
from sunlit.workspace.store.case import Case, Role
from sunlit.workspace.store.models import EXTRACTOR, TAGGER
from sunlit.workspace.store.tables import settings


def _setting(default: object, help: str) -> Any:
    return field(default=default, metadata={"help": help})


@dataclass(frozen=True, slots=True)
class Settings:
    """The settings in force. Every number is a share, from 0 to 1."""

    mosaic_threshold: float = _setting(0.5, "The exposure from which a secret blocks a release.")
    mosaic_margin: float = _setting(0.05, "How far above its public exposure it must also be.")
    second_review: bool = _setting(
        True, "Whether a team of two or more approves each other's work."
    )
    sample_share: float = _setting(0.1, "The share of plainly opened records reviewed twice.")
    tagger: str = _setting("default", "What finds names: default, or a file from `train names`.")
    extractor: str = _setting("default", "What finds relations: default, hrl, or a trained file.")
    evaluators: str = _setting("rulen,lexical", "What tries to infer secrets, joined by commas.")


_MODELS = {each.name: each for each in (TAGGER, EXTRACTOR)}
_SWITCH = {"on": True, "true": True, "yes": True, "off": False, "false": False, "no": False}


def configure(case: Case, /, **changes: object) -> Settings:
    """Change the named settings, and give all of them."""
    if changes:
        case.require(Role.ADMINISTRATOR)
        # Loading a model is slow, so it is done before the writers' lock is taken.
        checked = {name: _checked(name, value) for name, value in _named(changes).items()}
        with case.change("configure", Role.ADMINISTRATOR) as change:
            for name, value in checked.items():
                if name in _MODELS:
                    change.detail[name] = _MODELS[name].store(change, value)
                else:
                    change.detail[name] = value
                    change.add(settings, [{"name": name, "value": value}])
    with case.reading() as connection:
        return current(connection)


def configure_remotely(case: Case, /, **changes: object) -> Settings:
    """`configure`, for someone who may not read this machine's files, and so cannot name one."""
    if changes:
        case.require(Role.ADMINISTRATOR)
    before, allowed = configure(case), _named(changes)
    for name, value in list(allowed.items()):
        if not _may_name_a_file(name, str(value)):
            continue
        if value != getattr(before, name):
            raise Forbidden(f"Only `sunlit configure`, on the server, may give {name} a file.")
        del allowed[name]
    return configure(case, **allowed)


def current(connection: Connection) -> Settings:
    rows = connection.execute(select(settings).order_by(settings.c.id))
    values: dict[str, Any] = {row.name: row.value for row in rows}
    values |= {name: each.chosen(connection)[0] for name, each in _MODELS.items()}
    return Settings(**values)


def _named(changes: Mapping[str, object]) -> dict[str, object]:
    names = {each.name: each.name for each in fields(Settings)}
    return {choose(names, name, "setting"): value for name, value in changes.items()}


def _may_name_a_file(name: str, value: str) -> bool:
    if name in _MODELS:
        return value.strip().lower() not in _MODELS[name].shipped_names
    return name == "evaluators" and ":" in value


def _checked(name: str, value: object) -> Any:
    """A setting's value as it is stored."""
    if name in _MODELS:
        return _MODELS[name].read(str(value))
    if name == "evaluators":
        from sunlit.mosaic.options import usable_evaluators

        names = value if isinstance(value, list | tuple) else str(value).split(",")
        return ",".join(usable_evaluators(names))
    if name == "second_review":
        return choose(_SWITCH, str(value), f"value for {name}")
    try:
        if 0 <= (share := float(str(value))) <= 1:
            return share
    except ValueError:
        pass
    raise BadInput(f"{name} must be a number from 0 to 1.")
