"""The manual names every command, and nothing that does not exist."""

import re
import shlex
from dataclasses import fields
from pathlib import Path

import pytest
from typer.main import get_command

from sunlit import Workspace
from sunlit.cli import app
from sunlit.workspace import Settings

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def commands(group, *path):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, *path, name)
        else:
            yield " ".join([*path, name]), command


COMMANDS = dict(commands(get_command(app)))
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def test_each_command_on_a_workspace_is_listed_with_its_method():
    reference = (ROOT / "docs" / "commands.md").read_text()
    listed = {
        name: method or name.replace("-", "_")
        for name, method in re.findall(r"`([a-z -]+) CASE[^`]*`(?: \(`(\w+)`\))?", reference)
    }
    wanted = {name for name, command in COMMANDS.items() if command.params[0].name == "case"}
    assert set(listed) == wanted - {"demo"}
    assert [name for name, method in listed.items() if not hasattr(Workspace, method)] == ["serve"]


@each_page
def test_each_example_is_a_command_with_its_options(page):
    for line in re.findall(r"^sunlit (.*)", page.read_text().replace("\\\n", " "), re.MULTILINE):
        words = shlex.split(line, comments=True)
        command = COMMANDS.get(words[0]) or COMMANDS[" ".join(words[:2])]
        known = {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
        assert {word for word in words if word.startswith("--")} <= known | {"--help"}, line


@each_page
def test_each_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings}


@each_page
def test_each_import_works_and_each_named_file_exists(page):
    text = page.read_text()
    for line in re.findall(r"^from sunlit\S* import .*", text, re.MULTILINE):
        exec(line, {})
    for name in re.findall(r"`([\w/]+\.(?:py|js))`", text):
        assert any((folder / name).exists() for folder in (ROOT, ROOT / "src" / "sunlit")), name


def test_each_setting_is_listed():
    manual = (ROOT / "docs" / "administration.md").read_text()
    listed = re.findall(r"^\| `(\w+)` \|", manual, re.MULTILINE)
    assert listed == [each.name for each in fields(Settings)]
