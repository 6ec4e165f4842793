"""The optional programs that reading uses."""

import os
import shutil
import subprocess


def tesseract() -> str | None:
    return shutil.which("tesseract")


def libreoffice() -> str | None:
    return shutil.which("soffice") or shutil.which("libreoffice")


def languages() -> str:
    """What tesseract is to read, such as `eng+cym`."""
    return os.environ.get("SUNLIT_OCR_LANGUAGES") or "eng"


def ask(program: str, question: str) -> list[str]:
    """The lines that a program prints for an option such as `--version`; none if it fails."""
    try:
        answer = subprocess.run([program, question], capture_output=True, check=True, timeout=60)
    except (OSError, subprocess.SubprocessError):
        return []
    return (answer.stdout or answer.stderr).decode(errors="replace").splitlines()
