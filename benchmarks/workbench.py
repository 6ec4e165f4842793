"""From a decision to the next record's page, over HTTP, and again while the model retrains.

    python benchmarks/workbench.py                 # 1,000 and 3,000 generated messages
    python benchmarks/workbench.py 1000 some/case  # sizes, or workspaces, which are copied

The server is `sunlit serve` as it comes, and so also reorders the queue in the background.
"""

import html
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import sleep

import httpx2
import psutil
from common import timed
from generated import write_mail

from sunlit import Workspace

DECISIONS = 100


def prepare(source: str, folder: Path) -> Path:
    if not source.isdigit():
        return shutil.copytree(source, folder / "case")
    mail, labels = write_mail(folder, int(source), labelled=500)
    with Workspace(folder / "case") as workspace:
        workspace.ingest(mail)
        workspace.label(labels)
    return workspace.path


@contextmanager
def signed_in(case: Path) -> Iterator[tuple[httpx2.Client, psutil.Process]]:
    command = [sys.executable, "-m", "sunlit", "serve", case, "--port", "0"]
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            printed = server.stdout.readline() + server.stdout.readline()
            origin, link = re.search(r"(http://127\.0\.0\.1:\d+)(\S+)", printed).groups()
            options = {"follow_redirects": True, "trust_env": False, "timeout": None}
            with httpx2.Client(base_url=origin, **options) as browser:
                page = browser.get(link).text
                browser.headers["X-CSRF-Token"] = re.search(r'token" content="(\w+)', page)[1]
                yield browser, server
        finally:
            server.terminate()


def decide(browser: httpx2.Client, page: str) -> str:
    """What pressing O does."""
    ref, seen, onward = (
        html.unescape(re.search(f'data-{name}="([^"]+)', page)[1])
        for name in ["ref", "seen", "next"]
    )
    verdict = {"refs": [ref], "outcome": "open", "seen": seen}
    browser.post("/api/decide", json=verdict).raise_for_status()
    return browser.get(onward).raise_for_status().text


def review(browser: httpx2.Client, server: psutil.Process) -> list[float]:
    """The median, 95th percentile and longest wait, and the server's CPU time for each."""
    page, waits = browser.get("/review").text, []
    before = sum(server.cpu_times()[:2])
    for _ in range(DECISIONS):
        seconds, page = timed(lambda: decide(browser, page))  # noqa: B023
        waits.append(seconds)
    cpu = (sum(server.cpu_times()[:2]) - before) / DECISIONS
    return [median(waits), quantiles(waits, n=20)[-1], max(waits), cpu]


def measure(browser: httpx2.Client, server: psutil.Process) -> Iterator[tuple[str, list[float]]]:
    def train() -> None:
        browser.post("/api/assess", json={}).raise_for_status()

    # The workbench first orders the queue, finds threads and, if that is due, trains.
    browser.get("/parts/records/1/relatives")
    sleep(1)
    while browser.get("/api/activity").json()["training"]:
        sleep(0.5)
    yield "reviewing", review(browser, server)
    with ThreadPoolExecutor(1) as trainer:
        trainings = [trainer.submit(train) for _ in range(1000)]
        figures = review(browser, server)
        trainer.shutdown(cancel_futures=True)
    trainings[0].result()
    yield "while retraining", figures
    for name, address in [("the queue's page", "/queue"), ("the overview", "/")]:
        yield name, [median(timed(lambda: browser.get(address))[0] for _ in range(5))]  # noqa: B023


if __name__ == "__main__":
    first: dict[str, float] = {}
    for source in sys.argv[1:] or ["1000", "3000"]:
        with TemporaryDirectory() as scratch, signed_in(prepare(source, Path(scratch))) as running:
            total = running[0].get("/api/status").json()["records"]
            headings = "".join(f"{each:>9}" for each in ["growth", "median", "95%", "most", "CPU"])
            print(f"\n{f'{total:,} records, ms':22}{headings}")
            for name, figures in measure(*running):
                growth = figures[0] / first.setdefault(name, figures[0])
                columns = "".join(f"{1000 * each:9.0f}" for each in figures)
                print(f"{name:22}{growth:8.1f}×{columns}", flush=True)
