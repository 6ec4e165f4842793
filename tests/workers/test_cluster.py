import os
import signal
import socket
import sys
import time
from functools import partial
from io import BytesIO
from pathlib import Path
from threading import Timer

import pytest
from clusters import certify, dask_cluster
from reportlab.pdfgen.canvas import Canvas
from support import mail, write

from sunlit import BadInput, Workspace
from sunlit.errors import StorageError, Unreadable
from sunlit.workers import cluster as seam
from sunlit.workers import confinement, spread
from sunlit.workers.cluster import Cluster
from sunlit.workers.vetting import Address, build, installed, require_protected

distributed = pytest.importorskip("distributed")

# Each worker is blind to the client's folders. The first to begin a third task is killed in it.
PRELOAD = """
import itertools, os, signal, sys

begun = itertools.count(1)

def watch(event, arguments):
    if event in {"open", "os.mkdir", "os.listdir", "os.scandir"} and "/client/" in str(arguments):
        raise PermissionError("That is on another machine.")
    if event == "tempfile.mkdtemp" and "/sunlit-" in arguments[0] and next(begun) == 3:
        try:
            os.mkdir("one has died")
        except FileExistsError:
            return
        os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(watch)
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return tmp_path_factory.mktemp("cluster")


@pytest.fixture(scope="module")
def security(site):
    return distributed.Security(**certify(site))


@pytest.fixture(scope="module")
def started(site, security):
    (site / "preload.py").write_text(PRELOAD)
    with dask_cluster(site, 2, "--preload=preload.py") as started:
        yield started


@pytest.fixture(scope="module")
def cluster(started, security):
    with Cluster(started.address, security) as cluster:
        yield cluster


@pytest.fixture
def plain(tmp_path):
    """A cluster without TLS, in this process, where a test can change what it says."""
    hasty = pytest.importorskip("dask").config.set({"distributed.comm.timeouts.connect": "1s"})
    with (
        hasty,
        distributed.LocalCluster(
            n_workers=1,
            threads_per_worker=1,
            processes=False,
            protocol="tcp",
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            worker_dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            local_directory=str(tmp_path),
        ) as plain,
    ):
        yield plain


def paged(text):
    canvas = Canvas(file := BytesIO(), invariant=True)
    canvas.drawString(72, 720, text)
    canvas.save()
    return file.getvalue()


def files_in(folder):
    return {
        path.relative_to(folder): (path.stat().st_mode, path.is_file() and path.read_bytes())
        for path in folder.rglob("*")
    }


def test_the_result_is_the_local_one_though_a_worker_is_killed(started, cluster, tmp_path):
    files = {
        f"{n}.eml": mail(
            f"Jane Roe was born in Leeds. Note {n}.", attachments={"a.txt": f"{n % 3}"}
        )
        for n in range(12)
    }
    files |= {"memo.pdf": paged("Ask Jane Roe."), "torn.pdf": b"%PDF-1.4"}
    transfer = write(tmp_path / "client" / "transfer", files)

    def review(name, cluster):
        folder, out = (tmp_path / "client" / name / each for each in ("case", "out"))
        with Workspace(folder, cluster=cluster) as case:
            ingested = case.ingest(transfer)
            shown = [
                (each.text, each.suggestions, each.triples) for each in case.show("0.eml").records
            ]
            case.assess()
            queued = case.queue().records
            case.redact("memo.pdf", "Jane Roe", code="40", everywhere=True)
            case.decide("open", "0.eml", "1.eml", "memo.pdf")
            assert case.release(out).released == 3
            assert case.check().ok
        trees = folder / "originals", out / "public", out / "internal" / "marked-up"
        return ingested, shown, queued, *map(files_in, trees)

    assert review("there", cluster) == review("here", None)
    assert {each.poll() for each in started.workers} == {None, -signal.SIGKILL}


def test_files_travel_by_content(cluster, tmp_path):
    folder = write(tmp_path / "client", {"a": "one", "b": "two"})
    assert list(cluster.spread(Path.read_text, sorted(folder.iterdir()))) == ["one", "two"]
    assert list(cluster.spread(partial(Path.read_text, folder / "a"), ["utf-8"])) == ["one"]
    with pytest.raises(PermissionError, match="another machine"):
        list(cluster.spread(open, [str(folder / "a")]))


def test_parsers_are_confined_there_too(cluster):
    with pytest.raises(Unreadable, match="4 GiB of memory"):
        list(cluster.spread(partial(confinement.call, bytearray), [confinement.MEMORY + 1]))
    with pytest.raises(Unreadable, match="crashed"):
        list(cluster.spread(confinement.call, [os.abort]))
    [left] = cluster.spread(partial(confinement.call, signal.alarm), [0])
    assert 0 < left <= confinement.SECONDS


def test_an_error_comes_back_and_stays_out_of_the_clusters_log(cluster, site):
    with pytest.raises(ValueError, match="Jane Roe"):
        list(cluster.spread(int, ["1", "Jane Roe"]))
    assert "Roe" not in (site / "log").read_text()


def test_each_workspace_has_its_own_workers(cluster, plain, tmp_path):
    with Workspace(tmp_path / "b", cluster=plain.scheduler_address) as other:
        cases = Workspace(tmp_path / "a", cluster=cluster), other, Workspace(tmp_path / "c")
        groups = [next(case.spread(os.readlink, ["/proc/self"])) for case in cases]
        assert groups[0] != groups[1] == groups[2] == str(os.getpid())
        assert cases[2].spread is spread
        with pytest.raises(ValueError, match="No global client"):
            distributed.get_client()


def test_strangers_are_turned_away(started, tmp_path, monkeypatch):
    with pytest.raises(BadInput, match="needs certificates"):
        Cluster(started.address)
    strangers = certify(tmp_path)
    with pytest.raises(BadInput, match="cannot be loaded"):
        Cluster(started.address, distributed.Security(**strangers | {"tls_ca_file": "none.pem"}))
    monkeypatch.setattr(seam, "CONNECT_SECONDS", 0.5)
    with pytest.raises(StorageError, match="one authority"):
        Cluster(started.address, distributed.Security(**strangers))
    with pytest.raises(StorageError, match="both ends use TLS"):
        Cluster(started.address.replace("tls", "tcp"))


def test_another_build_is_refused(started, security, monkeypatch):
    monkeypatch.setenv("SUNLIT_OCR_LANGUAGES", "cym")
    with pytest.raises(BadInput, match=r"worker at .*LANGUAGES is unset there and cym here"):
        Cluster(started.address, security)
    monkeypatch.setattr(seam, "installed", lambda: {**installed(), "Python": "3.99"})
    with pytest.raises(BadInput, match=r"scheduler differs .* and 3\.99 here"):
        Cluster(started.address, security)


def test_a_worker_that_joins_late_is_vetted_by_the_work_itself(cluster):
    job = seam._Job(cluster._vetted(), str.upper, None)
    job._build = {**build(), "numpy": "0.1"}
    with pytest.raises(BadInput, match=r"numpy is .* there and 0\.1 here"):
        job.collect(job.submit(["text"]))


def test_a_scheduler_reached_on_loopback_must_listen_nowhere_else(plain, monkeypatch):
    monkeypatch.setattr(type(plain.scheduler.listener), "listen_address", "tcp://0.0.0.0:8786")
    with pytest.raises(BadInput, match="unencrypted"):
        Cluster(plain.scheduler_address)


def test_a_job_does_not_wait_for_ever_for_workers(plain, monkeypatch):
    def items():
        plain.scale(0)
        while plain.scheduler.workers:
            time.sleep(0.01)
        yield "text"

    monkeypatch.setattr(seam, "DESERTED_SECONDS", 0)
    with Cluster(plain.scheduler_address) as cluster, pytest.raises(StorageError, match="gone"):
        list(cluster.spread(str.upper, items()))
    with pytest.raises(StorageError, match="no workers"):
        Cluster(plain.scheduler_address)


def test_losing_the_scheduler_is_said(plain, monkeypatch):
    monkeypatch.setattr(seam, "CONNECT_SECONDS", 1)
    with Cluster(plain.scheduler_address) as cluster:
        (closing := Timer(0.3, plain.sync, [plain.scheduler.close])).start()
        with pytest.raises(StorageError, match="cluster was lost"):
            list(cluster.spread(time.sleep, [0.2] * 100))
        closing.join()


def test_an_unreachable_scheduler_changes_nothing(sunlit, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        option = "--cluster", f"127.0.0.1:{closed.getsockname()[1]}"
        transfer = write(tmp_path / "transfer", {"a.txt": "A note."})
        said = sunlit("ingest", tmp_path / "case", transfer, *option, status=2)
    assert "No scheduler answers" in said
    assert not (tmp_path / "case").exists()


@pytest.fixture
def offline(monkeypatch):
    monkeypatch.setattr(seam, "_connect", lambda *_: pytest.fail("A connection was tried."))


def test_a_missing_extra_is_named(offline, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(BadInput, match=r"\[cluster\]"):
        Cluster("localhost")


@pytest.mark.parametrize("host", ["scheduler.invalid", "127.0.0.1.invalid", "0.0.0.0", "[::]"])
def test_nothing_goes_beyond_loopback_without_tls(offline, host):
    with pytest.raises(BadInput, match="unencrypted"):
        Cluster(f"{host}:8786")
    require_protected(f"tls://{host}:8786", "The scheduler")


@pytest.mark.parametrize(
    "text", ["", "http://localhost", "localhost:x", "localhost:70000", "tls://a..b", "a@localhost"]
)
def test_what_is_not_an_address(offline, text):
    with pytest.raises(BadInput, match="not a scheduler's address"):
        Cluster(text)


@pytest.mark.parametrize(
    ("text", "meant"),
    [(" LocalHost ", "tcp://localhost:8786"), ("TLS://[::1]:99/", "tls://[::1]:99")],
)
def test_addresses_as_people_write_them(text, meant):
    assert str(Address.parse(text)) == meant
