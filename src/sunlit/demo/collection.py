"""Writing the fictional collection out as the files that a department would hand over."""

import csv
import tomllib
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from email.utils import format_datetime
from io import BytesIO
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

_FIRST_DAY = datetime(2003, 2, 3, 9, 15, tzinfo=UTC)
_PROPERTIES = {"Author": "F. Strachan", "Creator": None, "Producer": None, "CreationDate": None}


@dataclass(frozen=True, slots=True)
class Transfer:
    records: Path
    public: Path
    labels: Path


def write_transfer(folder: Path) -> Transfer:
    source = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    transfer = Transfer(folder / "records", folder / "public", folder / "labels.csv")
    earlier, waiting = source["mail"]["earlier"], source["mail"]["waiting"]
    messages = [_message(source, n, *row[-4:]) for n, row in enumerate(earlier + waiting)]
    separator = b"From archive@harbours.example Mon Feb  3 09:15:00 2003\n"
    files = {
        "2003.mbox": b"".join(separator + each + b"\n" for each in messages[: len(earlier)]),
        "memos/budget.wk1": bytes(range(256)),
        **{name: text.encode() for name, text in source["files"].items()},
        **{name: _pdf(text) for name, text in source["pdfs"].items()},
    }
    for (_, _, subject, _), message in zip(waiting, messages[len(earlier) :], strict=True):
        files[f"2004/{subject.replace(':', '')}.eml"] = message
    _write(transfer.records, files)
    _write(transfer.public, {name: text.encode() for name, text in source["public"].items()})
    with transfer.labels.open("w", newline="") as table:
        rows = ((f"2003.mbox#{n}", int(bool(row[0])), row[0]) for n, row in enumerate(earlier, 1))
        csv.writer(table).writerows([("ref", "sensitive", "code"), *rows])
    return transfer


def _message(
    source: dict[str, Any], number: int, sender: str, recipient: str, subject: str, body: str
) -> bytes:
    message = EmailMessage()
    message["From"], message["To"] = source["people"][sender], source["people"][recipient]
    message["Date"] = format_datetime(
        _FIRST_DAY + timedelta(days=7 * (number * 4 // 3), hours=number % 7)
    )
    message["Subject"] = subject
    message["Message-ID"] = f"<{number}@harbours.example>"
    message.set_content(body)
    for name, text in source["attachments"].get(subject, {}).items():
        message.add_attachment(text, filename=name)
        message.set_boundary("part")
    return message.as_bytes()


def _pdf(text: str) -> bytes:
    """One A4 page, on which a line in square brackets is painted over and not removed."""
    page = Figure((8.27, 11.69))
    for number, line in enumerate(text.splitlines()):
        place, words = (0.12, 0.88 - 0.024 * number), line.strip("[]")
        drawn = page.text(*place, words, size=11 if number else 15)
        if words != line:
            box = drawn.get_window_extent().padded(2).transformed(page.transFigure.inverted())
            page.add_artist(
                Rectangle((box.x0, box.y0), box.width, box.height, color="black", zorder=4)
            )
    with rc_context({"pdf.fonttype": 42}):
        page.savefig(output := BytesIO(), format="pdf", metadata=_PROPERTIES)
    return output.getvalue()


def _write(folder: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
