"""Rules about names that import-linter cannot state."""

import ast
import inspect
from collections import defaultdict
from pathlib import Path

import sunlit.workspace

SOURCE = Path(sunlit.__file__).parent


def public_types(path):
    """Its classes, and its aliases, which are the assigned names in mixed case."""
    for node in ast.parse(path.read_text()).body:
        match node:
            case ast.ClassDef(name) if name[0] != "_":
                yield name
            case ast.Assign([ast.Name(name)]) if name[0].isupper() and not name.isupper():
                yield name


def test_each_public_type_is_defined_once():
    homes = defaultdict(list)
    for path in SOURCE.rglob("*.py"):
        for name in public_types(path):
            homes[name].append(path.relative_to(SOURCE).as_posix())
    assert "Workspace" in homes
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}


def test_the_door_offers_operations_only_as_methods():
    offered = [getattr(sunlit.workspace, name) for name in sunlit.workspace.__all__]
    assert [each for each in offered if inspect.isfunction(each) or inspect.ismodule(each)] == []
