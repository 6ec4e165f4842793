"""The whole loop on generated mail of several sizes: `python benchmarks/scale.py 10000 100000`."""

import csv
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from time import perf_counter

from generated import write_mail


def loop(folder: Path, messages: int) -> Iterator[tuple[str, float, float, float]]:
    """Each step with its seconds, its CPU seconds and its largest process's peak memory in GB."""
    mail, labels = write_mail(folder, messages)
    more, _ = write_mail(folder / "more", 100, seed=1)
    with labels.open() as table:
        sensitive = [row["ref"] for row in csv.DictReader(table) if row["sensitive"] == "1"]
    answer = {}

    def run(step: str, command: str, *arguments: object) -> tuple[str, float, float, float]:
        line = [sys.executable, "-m", "sunlit", command, folder / "case", *arguments, "--json"]
        with TemporaryFile() as output:
            started = perf_counter()
            _, status, usage = os.wait4(subprocess.Popen(map(str, line), stdout=output).pid, 0)
            seconds = perf_counter() - started
            if status:
                sys.exit(f"{step} failed")
            output.seek(0)
            answer.update(json.load(output))
        return step, seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20

    yield run("ingest", "ingest", mail)
    yield run("label", "label", labels)
    yield run("assess", "assess")
    yield run("queue", "queue")
    yield run("search", "search", "grievance hospital", "--limit", 25)
    yield run("show", "show", sensitive[0])
    yield run("redact everywhere", "redact", "--text", "divorce", "--code", 40, "--everywhere")
    yield run("decide 10", "decide", "close", *sensitive[:10], "--code", 40)
    yield run("ingest 100 more", "ingest", more)
    yield run("assess again", "assess")
    yield run("open all", "decide", "open", "--all")
    yield run("close the rest", "decide", "close", "--all", "--code", 40)
    yield run("conflicts", "conflicts")
    yield run(
        "accept", "accept", *(each["id"] for each in answer["blocked"]), "--reason", "A trial"
    )
    yield run("release", "release", folder / "out")
    yield run("status", "status")
    yield run("check", "check")
    yield run("backup", "backup", folder / "backup")


if __name__ == "__main__":
    first: dict[str, float] = {}
    for size in map(int, sys.argv[1:] or ["1000", "10000"]):
        print(f"\n{size:,} messages\n{'':18}{'seconds':>9}{'CPU':>9}{'peak GB':>9}{'growth':>9}")
        with TemporaryDirectory() as scratch:
            for step, seconds, cpu, memory in loop(Path(scratch), size):
                growth = seconds / first.setdefault(step, seconds)
                print(f"{step:18}{seconds:9.1f}{cpu:9.1f}{memory:9.2f}{growth:8.1f}×", flush=True)
