"""Typed results as JSON, for the command line and the HTTP API alike."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from datetime import date
from math import isfinite
from pathlib import PurePath
from typing import Any

INTERNAL = {"internal": True}
"""Metadata for a result's field that its JSON leaves out."""


def as_json(value: Any) -> Any:
    """`value` as plain lists, dictionaries, strings and numbers."""
    match value:
        case str() | int() | None:
            return value
        case float():
            return value if isfinite(value) else None
        case date():
            return value.isoformat()
        case PurePath():
            return str(value)
        case Mapping():
            return {str(key): as_json(each) for key, each in value.items()}
        case _ if is_dataclass(value):
            shown = (field.name for field in fields(value) if "internal" not in field.metadata)
            return {name: as_json(getattr(value, name)) for name in shown}
        case _:
            return [as_json(each) for each in value]
