"""Reading and ingesting, beside pdfminer.six, bare tesseract and the standard library.

    python benchmarks/reading.py [pdf] [scans] [formats] [handbook] [mail] [--full]

`--full` takes the mail up to 100,000 messages.
"""

import email.policy
import io
import logging
import mailbox
import os
import shutil
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from unittest.mock import patch

import pypdfium2
from common import DATA, timed
from generated import write_mail
from loky import cpu_count, get_reusable_executor

from sunlit import Workspace, workers
from sunlit.formats import Item, ocr, pdf, unpack
from sunlit.formats.office.package import Package

FILES, ENRON = DATA / "files", DATA / "enron" / "mail"
HANDBOOK = FILES / "unstructured" / "handbook-872p.docx"


def cpu(work: Callable[[], object]) -> float:
    """The CPU seconds of this process, and of the programs that end meanwhile."""
    before = process_time() + sum(os.times()[2:4])
    work()
    return process_time() + sum(os.times()[2:4]) - before


def pages_in(name: str, data: bytes) -> int:
    return sum(len(each.reading.record.pages) for each in unpack(Item(name, data)) if each.reading)


def born_digital() -> Iterator[tuple[bytes, int]]:
    """The PDFs that have text on every page and no page that is a picture, with their lengths."""

    def is_scan(page: pypdfium2.PdfPage) -> bool:
        pictures = page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
        area = sum((r - x) * (t - y) for x, y, r, t in (each.get_bounds() for each in pictures))
        width, height = page.get_size()
        return area > 0.8 * width * height or not page.get_textpage().count_chars()

    for path in sorted(FILES.rglob("*.pdf")):
        with suppress(pypdfium2.PdfiumError), pypdfium2.PdfDocument(path) as document:
            if not any(map(is_scan, document)):
                yield path.read_bytes(), len(document)


@patch.dict(os.environ, PATH="")  # pdfminer.six does not read figures, so neither does tesseract.
def pdfs(folder: Path) -> None:
    files, lengths = zip(*born_digital(), strict=True)
    pages = sum(lengths)
    print(f"{len(files)} born-digital PDFs, {pages} pages")
    rate = pages / min(cpu(lambda: [pdf.read(Item("", f)) for f in files]) for _ in range(3))
    copies = 16
    for copy in range(copies):
        for number, data in enumerate(files):
            (folder / f"{copy}-{number}.pdf").write_bytes(data + b"\n" * copy)

    def ingest() -> None:
        with Workspace(folder / "case") as workspace:
            workspace.ingest(folder)
        get_reusable_executor().shutdown()  # So that the workers' time is counted, and only here.

    wall, seconds = timed(lambda: cpu(ingest))
    overall = copies * pages / wall
    print(f"  reading, one core        {rate:7.1f} pages a CPU second")
    print(f"  all of ingest, {cpu_count():2} cores  {overall:7.1f} pages a second", end=", ")
    print(f"{copies * pages / seconds:.1f} a CPU second")
    if not find_spec("pdfminer"):
        return print("  pdfminer.six is not installed")
    from pdfminer.high_level import extract_text

    peer = pages / cpu(lambda: [extract_text(io.BytesIO(data)) for data in files])
    print(f"  pdfminer.six             {peer:7.1f} pages a CPU second")
    return print(f"  {rate / peer:.1f}x on one core, {overall / peer:.1f}x for ingest")


def scans(folder: Path) -> None:
    if not shutil.which("tesseract"):
        return print("Scans: tesseract is not installed")
    pages, scan = 2 * cpu_count(), pypdfium2.PdfDocument(FILES / "ocrmypdf" / "linn.pdf")
    (document := pypdfium2.PdfDocument.new()).import_pages(scan, [0] * pages)
    document.save(data := io.BytesIO())
    scan[0].render(ocr.DPI / 72, grayscale=True).to_pil().save(picture := folder / "page.png")
    bare = ["tesseract", picture, "stdout", "--dpi", str(ocr.DPI)]
    run = partial(subprocess.run, bare, capture_output=True, check=True)
    contenders = {
        "Sunlit": (pages, partial(pdf.read, Item("", data.getvalue()))),
        "bare tesseract": (1, run),
        "on one thread": (1, partial(run, env=os.environ | {"OMP_THREAD_LIMIT": "1"})),
    }
    print("Scans of a dense page")
    for name, (count, work) in contenders.items():
        wall, seconds = timed(lambda work=work: cpu(work))
        print(
            f"  {name:<15} {count / wall:5.2f} pages a second, {count / seconds:5.2f} a CPU second,"
            f" {seconds / wall:.1f} of {cpu_count()} cores busy"
        )
    return None


def formats(folder: Path) -> None:
    kinds = defaultdict(list)
    for path in sorted(FILES.glob("*/*")):
        if path.suffix not in {"", ".pdf"} and path != HANDBOOK and "passtika" not in path.name:
            kinds[path.suffix].append((path.name, path.read_bytes()))
    print("Other formats, up to three files of each, one at a time, once LibreOffice has started")
    for suffix, found in sorted(kinds.items()):
        files = found[:: -(-len(found) // 3)]
        pages_in(*files[0])
        seconds, pages = timed(lambda files=files: sum(pages_in(*file) for file in files))
        paged = f", {pages / seconds:.1f} pages" if pages else ""
        print(f"  {suffix:<6} {len(files) / seconds:7.1f} files{paged} a second")


def handbook(folder: Path) -> None:
    print("The handbook, whole and cut short")
    pages_in("", HANDBOOK.with_stem("handbook-1p").read_bytes())
    for share in (0.25, 1):
        package = Package(HANDBOOK.read_bytes())
        body = package[package.main].find("{*}body")
        del body[int(share * len(body)) : -1]
        seconds, [found] = timed(lambda package=package: unpack(Item("", package.save())))
        words, pages = len(found.reading.record.body.split()), len(found.reading.record.pages)
        pace = f"{1e6 * seconds / words:.0f} microseconds a word"
        print(f"  {words:7,} words, {pages} pages: {seconds:5.1f} s, {pace}")


def standard_library(folder: Path) -> None:
    for path in folder.iterdir():
        box = mailbox.mbox(path) if path.suffix == ".mbox" else None
        for data in map(box.get_bytes, box.keys()) if box else [path.read_bytes()]:
            message = email.message_from_bytes(data, policy=email.policy.default)
            for name in ("From", "To", "Cc", "Date", "Subject"):
                str(message[name])
            message.get_body().get_content()


@patch.object(workers, "_PATIENCE", float("inf"))  # On one core.
def mail(folder: Path) -> None:
    def add(workspace: Workspace, seed: int) -> float:
        more, _ = write_mail(folder / f"{workspace.path.name}{seed}", 100, seed)
        return cpu(lambda: (workspace.ingest(more), workspace.related(f"{seed}-000.mbox#1")))

    print("Mail on one core, in CPU seconds")
    most = 100_000 if "--full" in sys.argv else 5000
    sources = {f"{n:,} generated": write_mail(folder / str(n), n)[0] for n in (1000, most)}
    for name, source in (({"Enron": ENRON} if ENRON.exists() else {}) | sources).items():
        with Workspace(folder / name) as workspace:
            workspace.create()
            own = cpu(lambda source=source: workspace.ingest(source))
            peer = cpu(lambda source=source: standard_library(source))
            print(f"  {name:<18} ingest {own:.2f}, standard library {peer:.2f}: {own / peer:.2f}x")
            if name in sources:
                first = cpu(lambda: workspace.related("0-000.mbox#1"))
                added = sorted(add(workspace, seed) for seed in (1, 2, 3))[1]
                print(f"{'':21}threads and near-duplicates {first:.2f}; 100 more, both {added:.2f}")


def main() -> None:
    logging.disable(logging.WARNING)
    parts = {"pdf": pdfs, "scans": scans, "formats": formats, "handbook": handbook, "mail": mail}
    for name in [each for each in sys.argv[1:] if each in parts] or parts:
        if name != "mail" and not FILES.exists():
            print(f"{name}: {FILES} is missing. Set SUNLIT_DATA to the folder of public data sets.")
            continue
        with TemporaryDirectory() as folder:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
