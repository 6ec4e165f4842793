"""What lies on a page without being part of it: comments, links and form values."""

from collections.abc import Callable
from ctypes import cast, create_string_buffer
from typing import Any

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from sunlit.formats.items import Draft
from sunlit.formats.pdf.surface import Surface, around, crop, middle
from sunlit.formats.pdf.visibility import DARK, FAINT

_NEVER_COVER = {raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_FILEATTACHMENT}


def lift(surface: Surface, draft: Draft) -> bool:
    """Move a page's annotations into hidden parts. Says whether the page has changed.

    One that blots something out leaves a box behind, so that what it covered stays covered.
    """
    page, count = surface.page, raw.FPDFPage_GetAnnotCount(surface.page)
    marked: list[Any] = []
    suspects: list[Any] = []
    for index in range(count):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        _describe(page.pdf, annotation, kind, draft)
        if kind == raw.FPDF_ANNOT_REDACT:
            marked += _areas(annotation)
        elif kind not in _NEVER_COVER | {raw.FPDF_ANNOT_LINK}:
            suspects += _areas(annotation)
        raw.FPDFPage_CloseAnnot(annotation)
    blots = [(box, 0) for box in surface.displayed(np.reshape(marked, (-1, 4)))]
    if suspects:
        boxes, bare, annotated = surface.displayed(np.array(suspects)), *map(surface.canvas, (2, 2))
        for area in around(boxes):
            surface.draw(bare, crop(bare, area))
            surface.draw(annotated, crop(annotated, area), raw.FPDF_ANNOT)
        for box in boxes:
            covered = crop(annotated, box)
            if _blots(crop(bare, box), covered):
                blots.append((box, middle(covered)))
    for box, shade in blots:
        surface.paint(box.tolist(), shade)
    if blots:
        page.gen_content()
    if any(shade < DARK for _, shade in blots):
        draft.warnings.append("An earlier redaction is only an annotation, which can be lifted.")
    for index in reversed(range(count)):
        raw.FPDFPage_RemoveAnnot(page, index)
    return bool(count)


def _blots(bare: Any, annotated: Any) -> bool:
    """Whether most of the ink in an area no longer stands out from what is around it."""
    inner = tuple(slice(side // 8, side - side // 8) for side in bare.shape)
    bare, annotated = bare[inner], annotated[inner]
    if (bare == annotated).all():
        return False
    ink = np.abs(bare - np.int16(middle(bare))) > DARK
    if ink.mean() < 0.01:
        return False
    return bool(np.mean(np.abs(annotated[ink] - np.int16(middle(annotated))) < FAINT) > 0.7)


def _areas(annotation: Any) -> list[tuple[float, ...]]:
    areas: list[tuple[float, ...]] = []
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad := raw.FS_QUADPOINTSF())
        x, y = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        areas.append((min(x), min(y), max(x), max(y)))
    raw.FPDFAnnot_GetRect(annotation, whole := raw.FS_RECTF())
    return areas or [(whole.left, whole.bottom, whole.right, whole.top)]


def _describe(document: pdfium.PdfDocument, annotation: Any, kind: int, draft: Draft) -> None:
    if kind == raw.FPDF_ANNOT_WIDGET and document.formenv:
        name = _wide(raw.FPDFAnnot_GetFormFieldName, document.formenv, annotation)
        value = _wide(raw.FPDFAnnot_GetFormFieldValue, document.formenv, annotation)
    else:
        key = b"V" if kind == raw.FPDF_ANNOT_WIDGET else b"Contents"
        name, value = (_wide(raw.FPDFAnnot_GetStringValue, annotation, k) for k in (b"T", key))
    if kind == raw.FPDF_ANNOT_STAMP and not value:
        value = "[stamp not reproduced]"
    if value.strip() and value != "Off" and kind != raw.FPDF_ANNOT_LINK:
        label = "Form values" if kind == raw.FPDF_ANNOT_WIDGET else "Annotations"
        draft.hidden(label, f"{name}: {value}" if name else value)
    if kind == raw.FPDF_ANNOT_LINK:
        action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(annotation))
        target = create_string_buffer(raw.FPDFAction_GetURIPath(document, action, None, 0) + 1)
        raw.FPDFAction_GetURIPath(document, action, target, len(target))
        draft.hidden("Link targets", target.value.decode(errors="replace"))
    elif kind == raw.FPDF_ANNOT_FILEATTACHMENT and (
        file := raw.FPDFAnnot_GetFileAttachment(annotation)
    ):
        embed(pdfium.PdfAttachment(file, document), draft)


def embed(attachment: pdfium.PdfAttachment, draft: Draft) -> None:
    try:
        draft.embed(attachment.get_name(), bytes(attachment.get_data()))
    except pdfium.PdfiumError:
        draft.gaps.append("An embedded file is damaged or absent.")


def _wide(function: Callable[..., int], *arguments: object) -> str:
    """A string that pdfium writes as UTF-16, once it has been asked for the length."""
    buffer = create_string_buffer(function(*arguments, None, 0) + 2)
    function(*arguments, cast(buffer, raw.FPDF_WIDESTRING), len(buffer))
    return buffer.raw.decode("utf-16-le", "replace").rstrip("\0")
