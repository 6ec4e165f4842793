"""Builders and skips that tests share."""

import os
import shutil
from email.message import EmailMessage
from pathlib import Path

import pypdfium2
import pytest

from sunlit import fonts

DATA = Path(os.environ.get("SUNLIT_DATA", Path(__file__).parents[2] / "shared" / "data"))


def public_data(*parts):
    if not (path := DATA.joinpath(*parts)).exists():
        pytest.skip(f"the public data set {'/'.join(parts)} is absent")
    return path


def program(name):
    """The path of a system program. Its absence skips a test, except in CI, where it fails."""
    if path := shutil.which(name):
        return path
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")


def mail(body, subject="A subject", attachments=None, **headers):
    message = EmailMessage()
    defaults = {"From": "ann@example.org", "To": "bob@example.org", "Subject": subject}
    for name, value in (defaults | {"Date": "Mon, 2 Mar 1998 09:30:00 +0000"} | headers).items():
        message[name] = value
    message.set_content(body)
    for name, data in (attachments or {}).items():
        content = data.encode() if isinstance(data, str) else data
        message.add_attachment(content, "application", "octet-stream", filename=name)
    return message.as_bytes()


def mailbox(*messages):
    return b"".join(b"From x@example.org Mon Mar  2 09:30:00 1998\n%b\n" % m for m in messages)


def write(folder, files):
    for name, content in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def text_of(path):
    if path.suffix != ".pdf":
        return path.read_bytes().decode("utf-8", "replace")
    with pypdfium2.PdfDocument(path) as document:
        return "\n".join(page.get_textpage().get_text_range() for page in document)


def public_text(out):
    """Every name and every word in a release's public folder."""
    public = Path(out, "public")
    files = sorted(path for path in public.rglob("*") if path.is_file())
    return "\n".join(f"{path.relative_to(public)}\n{text_of(path)}" for path in files)


def east_asian_font():
    """Its absence skips a test, except in CI, where it fails."""
    if not fonts.east_asian():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no East Asian font is installed")
