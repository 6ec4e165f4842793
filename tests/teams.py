"""Accounts and workbenches, as the tests of teams and of the web share them."""

from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache, partial
from io import BytesIO
from threading import Thread

import argon2
import uvicorn
from reportlab.pdfgen.canvas import Canvas
from starlette.testclient import TestClient

from sunlit.web.app import create_app
from sunlit.web.server import configured, listen
from sunlit.web.site import Site
from sunlit.web.workbench import Workbench
from sunlit.workspace.jobs.background import Background

PASSWORD = "three plain words"
PEOPLE = {"Rhona": "reviewer", "Angus": "approver", "Isla": "administrator"}
PASSAGE = (
    "the minister will give up the northern grounds if we stay silent until after the election"
)

_HASHER = argon2.PasswordHasher
_app_of = lru_cache(1)(create_app)


def hash_cheaply(monkeypatch):
    cheap = partial(_HASHER, time_cost=1, memory_cost=8, parallelism=1)
    monkeypatch.setattr(argon2, "PasswordHasher", cheap)


def work_in_this_process(monkeypatch):
    """Each worker would take seconds to load the libraries."""

    def run(_, workspace, operation, /, *args, **kwargs):
        return operation(workspace, *args, **kwargs)

    monkeypatch.setattr(Background, "run", run)


def add_team(workspace):
    for name, role in PEOPLE.items():
        workspace.add_user(name, PASSWORD, role)


def client_of(bench, name=None, **options):
    """Holds `name`'s token, if there is a name. It opens no socket."""
    token = name and bench.workspace.issue_token("tests", name=name).secret
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    options = {"base_url": bench.site.origin, "follow_redirects": False} | options
    return TestClient(_app_of(bench), headers=headers, **options)


@contextmanager
def served(workspace, site=None):
    """A workbench on a free port of the loopback interface."""
    site = site or Site(port=0)
    with (
        listen(site) as listener,
        Workbench(workspace, replace(site, port=listener.getsockname()[1])) as bench,
    ):
        server = uvicorn.Server(configured(bench))
        (thread := Thread(target=server.run, args=[[listener]])).start()
        try:
            yield bench
        finally:
            server.should_exit = True
            thread.join()


def pdf(lines, rotation=0):
    """One page, with each line at its place in points from the bottom left."""
    canvas = Canvas(output := BytesIO(), (500, 500))
    canvas.setPageRotation(rotation)
    for (x, y), line in lines.items():
        canvas.drawString(x, y, line)
    canvas.save()
    return output.getvalue()
