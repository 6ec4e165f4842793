import os
import subprocess
import sys

import pytest
from support import public_text

from sunlit import Workspace
from sunlit.demo.tour import RELEASE

# As `sitecustomize`, it reaches the workers too. It leaves a note, in case the error is swallowed.
OFFLINE = """
import pathlib, sys

def refuse(event, arguments):
    if event in {"socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"}:
        pathlib.Path(__file__).with_name("attempted").write_text(repr(arguments))
        raise OSError("The network is blocked.")

sys.addaudithook(refuse)
"""


def offline(folder, *arguments):
    (folder / "sitecustomize.py").write_text(OFFLINE)
    path = os.pathsep.join([str(folder), *sys.path])
    settings = os.environ | {"PYTHONPATH": path, "COLUMNS": "200"}
    return subprocess.run(
        [sys.executable, *arguments], env=settings, capture_output=True, text=True
    )


@pytest.fixture(scope="module")
def toured(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    result = offline(folder, "-m", "sunlit", "demo", folder / "case")
    assert result.returncode == 0, result.stderr
    return folder / "case", " ".join(result.stdout.split())


def test_the_whole_loop_asks_for_no_network(toured, tmp_path):
    assert not toured[0].with_name("attempted").exists()
    offline(tmp_path, "-c", "import socket; socket.getaddrinfo('localhost', 0)")
    assert (tmp_path / "attempted").exists()


def test_the_tour_finds_what_its_collection_hides(toured):
    _, said = toured
    assert "is fictional" in said
    assert "14 Capstan Row" in said
    assert "Duncan Meikle" in said
    assert "would go out in 2004/FW room for Thursday.eml" in said
    assert "The release is blocked" in said
    assert "Cutting 1 sentence brings it to 0.00" in said
    assert "Hilda Brough — place of residence → Aberdeen" in said
    assert "sunlit serve" in said


def test_it_leaves_a_release_without_the_secrets_and_records_to_review(toured):
    case, _ = toured
    public = " ".join(public_text(case / RELEASE).lower().split())
    assert "licence 214 was renewed for isla merrin" in public
    for secret in ("thorne", "herring grounds", "holds licence 214", "fireworks"):
        assert secret not in public
    with Workspace(case) as workspace:
        assert workspace.conflicts().blocked == ()
        assert len(workspace.queue().records) > 10


def test_it_overwrites_nothing(toured, sunlit):
    assert "not empty" in sunlit("demo", toured[0], status=2)
