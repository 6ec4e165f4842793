"""Reading a public folder back, with other parsers than wrote it.

The conflict check has cleared the approved text. What is left to show is that the files hold that
text and nothing else, which also catches leaks that no search would think of.
"""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import pypdfium2

from sunlit.errors import Leak
from sunlit.language.folding import skeleton
from sunlit.release.copies import Copy
from sunlit.release.pdf import footer, printable


def verify_bytes(path: Path, approved: bytes) -> None:
    if path.read_bytes() != approved:
        raise _leak(path, "differs from what was approved")


def verify_pdf(path: Path, copy: Copy) -> None:
    try:
        document = pypdfium2.PdfDocument(path)
    except pypdfium2.PdfiumError:
        raise _leak(path, "cannot be read back") from None
    with document:
        pages = len(document)
        found = "".join(page.get_textpage().get_text_range() for page in document)
        metadata = document.get_metadata_dict(skip_empty=True)
        extras = document.count_attachments() + len(list(document.get_toc()))
        extras += sum(pypdfium2.raw.FPDFPage_GetAnnotCount(page) for page in document)
    approved = [printable(str(piece)) for piece in copy.pieces]
    approved += [footer(copy.number, page + 1, pages) for page in range(pages)]
    # Counted rather than compared in order, since the parser reorders right-to-left scripts.
    if Counter(skeleton(found)) != Counter(skeleton("".join(approved))):
        raise _leak(path, "does not hold exactly the approved text")
    described = {key: value for key, value in metadata.items() if not key.endswith("Date")}
    if extras or described != {"Title": f"Record {copy.number}", "Producer": "Sunlit"}:
        raise _leak(path, "holds metadata, annotations or attachments")


def verify_listing(public: Path, approved: Iterable[Path]) -> None:
    if stray := {path for path in public.rglob("*") if not path.is_dir()} ^ set(approved):
        raise Leak(
            f"The public folder has {len(stray)} files too many or too few. Nothing was released."
        )


def _leak(path: Path, problem: str) -> Leak:
    return Leak(f"Verification failed: {path.name} {problem}. Nothing was released.")
