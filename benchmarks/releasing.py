"""Releasing: `python benchmarks/releasing.py [handbook | scans [NAME] | mail SIZE...]`.

With no argument, pages per second for each format, beside the usual recipe. `handbook` and `mail`
show how the cost grows with one record's length and with their number. `scans` redacts a name
everywhere, and has tesseract look for it on every released page, which takes minutes.
"""

import os
import re
import resource
import shutil
import subprocess
import sys
import textwrap
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import pypdfium2
from common import DATA, data, timed
from generated import write_mail
from PIL import Image

from sunlit import Workspace
from sunlit.release import shaping
from sunlit.workspace.review.previews import layouts_of
from sunlit.workspace.store.catalogue import entries

FORMATS = {
    "born-digital PDF": ("Boeing", ["files/pdfplumber/federal-register-2020-17221.pdf"]),
    "scanned PDF": ("Kagan", ["foia/scans/File.10.JRB.pdf", "foia/scans/File.3.JRB.pdf"]),
    "Office": (
        "Total",
        [
            "files/unstructured/2023-half-year-analyses-by-segment.xlsx",
            "files/docxodus/RP001-Tracked-Revisions-01.docx",
            "files/tika/testPPT.pptx",
        ],
    ),
}
"""A word to redact everywhere, and the files."""


def cpu(work: Callable[[], object]) -> float:
    before = process_time()
    work()
    return process_time() - before


def reviewed(folder: Path, files: Iterable[Path], name: str) -> Workspace:
    """A workspace in which `name` is redacted everywhere, and every record is opened."""
    workspace = Workspace(folder / "case")
    workspace.ingest(list(files))
    workspace.redact(None, name, "40", everywhere=True)
    if passed_over := workspace.decide("open", all=True).passed_over:
        workspace.decide("open", [each.ref for each in passed_over])
    if blocked := workspace.conflicts().blocked:
        workspace.accept([each.id for each in blocked], reason="A benchmark.")
    return workspace


def on_one_core(workspace: Workspace, out: Path) -> float:
    """The CPU seconds of a whole release: its checks, its verification and all three folders."""
    workspace.spread = lambda work, items, weigh=None, into=None: map(work, items)
    return cpu(lambda: workspace.release(out))


def pages_in(out: Path) -> int:
    return len((out / "public" / "production.opt").read_bytes().splitlines())


def layouts(workspace: Workspace) -> list[Path]:
    """The PDFs that paged records are drawn from."""
    with workspace.reading() as connection:
        paged = [entry for entry in entries(connection) if entry.record.pages]
        return [source.pdf for source in layouts_of(workspace, connection, paged).values()]


def typeset_with_reportlab(texts: list[str], folder: Path) -> None:
    from reportlab.pdfbase import pdfmetrics, ttfonts
    from reportlab.pdfgen.canvas import Canvas

    pdfmetrics.registerFont(ttfonts.TTFont("DejaVu", shaping.MAIN))
    for number, text in enumerate(texts):
        canvas = Canvas(str(folder / f"{number}.pdf"))
        lines = [line for each in text.split("\n") for line in textwrap.wrap(each, 95) or [""]]
        for first in range(0, len(lines), 54):
            page = canvas.beginText(56, 780)
            page.setFont("DejaVu", 9.5, 13.5)
            page.textLines(lines[first : first + 54])
            canvas.drawText(page)
            canvas.showPage()
        canvas.save()


def flatten_with_poppler(documents: list[Path], folder: Path) -> float:
    """Gives the CPU seconds, the program's included."""
    seconds = -process_time()
    for number, document in enumerate(documents):
        drawing = subprocess.Popen(["pdftoppm", "-r", "200", document, folder / f"p{number}"])
        seconds += sum(os.wait4(drawing.pid, 0)[2][:2])
        first, *rest = map(Image.open, sorted(folder.glob(f"p{number}-*")))
        first.save(folder / f"{number}.pdf", save_all=True, append_images=rest, resolution=200)
    return seconds + process_time()


def recipe(workspace: Workspace, out: Path, folder: Path) -> tuple[float, float]:
    """The CPU seconds to make bare PDFs, and for pdfminer.six to read the released ones back."""
    from pdfminer.high_level import extract_text

    folder.mkdir()
    records = out / "public" / "records"
    if paged := layouts(workspace):
        making = flatten_with_poppler(paged, folder)
    else:
        texts = [path.read_text() for path in records.glob("*.txt")]
        making = cpu(lambda: typeset_with_reportlab(texts, folder))
    return making, cpu(lambda: list(map(extract_text, records.glob("*.pdf"))))


def formats(scratch: Path) -> None:
    jobs = {"mail": ("divorce", [write_mail(scratch, 300)[0]])}
    if DATA.is_dir():
        jobs |= {kind: (name, list(map(data, files))) for kind, (name, files) in FORMATS.items()}
    else:
        print(f"{DATA} is missing, so only mail is measured.")
    has_peer = shutil.which("pdftoppm") and find_spec("reportlab") and find_spec("pdfminer")
    if not has_peer:
        print("The usual recipe needs pdftoppm, reportlab and pdfminer.six, and is left out.")
    print("Pages per CPU second. The recipe makes PDFs with reportlab, or pdftoppm and Pillow.")
    print(f"{'':18}{'pages':>7}{'Sunlit':>9}{'recipe':>9}{'and pdfminer reads them back':>30}")
    for kind, (name, files) in jobs.items():
        with reviewed(folder := scratch / kind, files, name) as workspace:
            on_one_core(workspace, folder / "warm")
            seconds, pages = on_one_core(workspace, out := folder / "out"), pages_in(out)
            line = f"{kind:18}{pages:7}{pages / seconds:9.1f}"
            if has_peer:
                making, reading = recipe(workspace, out, folder / "recipe")
                line += f"{pages / making:9.1f}{pages / (making + reading):30.1f}"
        print(line, flush=True)


def handbook(scratch: Path) -> None:
    """All of it, then every 4th and every 16th of the pages that it was converted to."""
    book = data("files", "unstructured", "handbook-872p.docx")
    print(f"{'pages':>7}{'CPU s':>9}{'pages/s':>9}")

    def measure(folder: Path, file: Path) -> Workspace:
        workspace = reviewed(folder, [file], "debtor")
        on_one_core(workspace, folder / "warm")
        seconds, pages = on_one_core(workspace, folder / "out"), pages_in(folder / "out")
        print(f"{pages:7}{seconds:9.1f}{pages / seconds:9.1f}", flush=True)
        return workspace

    with measure(scratch / "whole", book) as workspace:
        [converted] = layouts(workspace)
    for share in (4, 16):
        with pypdfium2.PdfDocument(converted) as whole, pypdfium2.PdfDocument.new() as part:
            part.import_pages(whole, list(range(0, len(whole), share)))
            part.save(path := scratch / f"{share}.pdf")
        measure(scratch / str(share), path).close()


def mail(scratch: Path, *sizes: str) -> None:
    """Give the sizes from the smallest up, since the peak is that of the whole run so far."""
    print(f"{'messages':>9}{'CPU s':>9}{'again':>9}{'peak GB':>9}")
    for size in map(int, sizes or (1000, 4000)):
        folder = scratch / str(size)
        with reviewed(folder, [write_mail(folder, size)[0]], "divorce") as workspace:
            first, again = (on_one_core(workspace, folder / name) for name in ("first", "again"))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        print(f"{size:9,}{first:9.1f}{again:9.1f}{peak:9.2f}", flush=True)


def scans(scratch: Path, name: str = "Kagan", control: str = "Reed") -> None:
    """Other programs draw and read the pages. `control` is left in, and must still be found."""
    if not (shutil.which("pdftoppm") and shutil.which("tesseract")):
        sys.exit("This needs pdftoppm and tesseract.")
    with reviewed(scratch, [data("foia", "scans")], name) as workspace:
        places = len(workspace.occurrences(name).whole)
        seconds, _ = timed(lambda: workspace.release(scratch / "out"))
    print(f"Withheld {name} in {places} places, and released them in {seconds:.0f} s.", flush=True)
    look_for(scratch / "out", name, control)


def look_for(out: Path, *names: str) -> None:
    def read(page: tuple[Path, int]) -> str:
        path, number = page[0], str(page[1] + 1)
        draw = ["pdftoppm", "-r", "200", "-gray", "-f", number, "-l", number, path]
        pixels = subprocess.check_output(draw)
        one_thread = os.environ | {"OMP_THREAD_LIMIT": "1"}
        command = ["tesseract", "stdin", "stdout", "--dpi", "200", "-c", "tessedit_do_invert=0"]
        return subprocess.check_output(command, input=pixels, env=one_thread).decode()

    paths = sorted((out / "public" / "records").glob("*.pdf"))
    pages = [(path, n) for path in paths for n in range(len(pypdfium2.PdfDocument(path)))]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as threads:
        texts = dict(zip(pages, threads.map(read, pages), strict=True))
    for name in names:
        where = [
            f"{path.stem} page {number + 1}"
            for (path, number), text in texts.items()
            for _ in re.findall(re.escape(name), text, re.IGNORECASE)
        ]
        print(f"OCR of {len(pages)} pages finds {name} {len(where)} times.", *where[:5])


if __name__ == "__main__":
    protocol, *arguments = sys.argv[1:] or ["formats"]
    protocols = {each.__name__: each for each in (formats, handbook, mail, scans)}
    with TemporaryDirectory() as scratch:
        protocols[protocol](Path(scratch), *arguments)
