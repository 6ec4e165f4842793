"""PDF: pages with a box for each character, and all that the file holds besides."""

import re
from contextlib import suppress
from ctypes import c_ulong, create_string_buffer
from datetime import UTC, datetime

import pypdfium2 as pdfium
from pypdfium2 import raw

from sunlit.errors import Unreadable
from sunlit.formats.items import LOCKED, Draft, Item, Reading
from sunlit.formats.pdf.annotations import embed
from sunlit.formats.pdf.pages import lay_out


def read(item: Item) -> Reading:
    draft = Draft("pdf")
    with _open(item.data) as document:
        properties = document.get_metadata_dict(skip_empty=True)
        for name, value in properties.items():
            draft.hidden("Document properties", f"{name}: {value}")
        with suppress(ValueError):
            created = properties.get("CreationDate", "").removeprefix("D:")[:8]
            draft.date = datetime.strptime(created, "%Y%m%d").replace(tzinfo=UTC)
        for bookmark in document.get_toc():
            draft.hidden("Bookmarks", bookmark.get_title())
        for index in range(document.count_attachments()):
            embed(document.get_attachment(index), draft)
        _form_data(document, draft)
        lay_out(document, item.data, draft)
    return draft.reading()


def paginate(draft: Draft, data: bytes) -> None:
    """Give a record of another format the pages that it was converted to."""
    with _open(data) as document:
        lay_out(document, data, draft)


def _open(data: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in {raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY}:
            raise Unreadable(LOCKED) from None
        raise Unreadable("The PDF is damaged or cut short. Ask for another copy.") from None


def _form_data(document: pdfium.PdfDocument, draft: Draft) -> None:
    """Keep as hidden text the values of an XFA form, which are XML apart from its pages."""
    document.init_forms()
    if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
        draft.gaps.append("It is a form that only Adobe's reader can draw. Print it to PDF there.")
    for index in range(raw.FPDF_GetXFAPacketCount(document)):
        raw.FPDF_GetXFAPacketContent(document, index, None, 0, size := c_ulong())
        packet = create_string_buffer(size.value + 1)
        raw.FPDF_GetXFAPacketContent(document, index, packet, size.value, size)
        if data := re.search(rb"(?s)<xfa:data[\s>].*</xfa:data\s*>", packet.value):
            from sunlit.formats import xml

            for element in xml.parse(b"<data xmlns:xfa='xfa'>%b</data>" % data[0]).iter("*"):
                if (element.text or "").strip():
                    draft.hidden("Form values", f"{xml.name(element)}: {element.text}")
