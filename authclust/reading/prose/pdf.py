"""PDF files: the words of the text layer, or by OCR those of a page that is only a picture."""

import math
import re
import zlib
from contextlib import closing, suppress
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from authclust.core.document import Omission
from authclust.core.errors import AuthclustError
from authclust.reading import limits
from authclust.reading.prose import layout, ocr, printed
from authclust.reading.prose.printed import Line
from authclust.reading.source import Results, Source

_PACKED_STREAM = re.compile(rb"stream\r?\n(?=[\x48\x58\x68\x78])")
_UNMAPPED = re.compile(r"[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_STAMP = 300  # characters; a court's or scanner's line on a picture of a page
_OCR_DPI = 300


def read(source: Source) -> Results:
    data = source.open().read()
    _check_unpacked_size(data)
    try:
        file = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise AuthclustError("the PDF is encrypted; save a copy with no password") from error
        raise
    pages: list[list[Line]] = []
    unread: list[int] = []
    omitted: list[Omission] = []
    metadata: dict[str, Any] = {}
    characters = 0
    with closing(file):
        count = len(file)
        limits.require(count, limits.PDF_PAGES, "the PDF has {} pages", "split it")
        for number in range(count):
            with closing(file[number]) as page:
                lines = layout.lines_of(page, omitted, verbatim=source.options.verbatim)
                text = "".join(line.text for line in lines)
                is_picture, is_hidden = _picture(page, has_text=bool(lines))
                is_garbled = len(_UNMAPPED.findall(text)) > len(text) / 10
                if is_garbled or (is_picture and not is_hidden and len(text) < _STAMP):
                    omitted.append(Omission("stamp on a scan", "" if is_garbled else text))
                    lines = _by_ocr(page, source, stamp=lines)
                    unread += [] if lines else [number + 1]
                    is_hidden = True
                if lines and is_hidden:
                    metadata["ocr"] = True
            pages += [lines] if lines else []
            characters += len(text)
            limits.require(
                characters, limits.TEXT_CHARACTERS, "it has {} characters or more", "split it"
            )
        for name, key in (("title", "Title"), ("file_author", "Author")):
            with suppress(UnicodeError):  # half of a surrogate pair spoils only this field
                metadata[name] = file.get_metadata_value(key)
    remedy = "OCR could read none" if ocr.is_available() else ocr.HOW_TO_INSTALL
    if not pages:
        raise AuthclustError(f"the PDF has no usable text, so it is probably scanned; {remedy}")
    if unread:
        source.warn(
            f"{len(unread):,} of {count:,} pages are pictures or scans and were not read, "
            f"first page {unread[0]}; {remedy}"
        )
    yield printed.document(source, pages, metadata, list(dict.fromkeys(omitted)))


def _picture(page: Any, *, has_text: bool) -> tuple[bool, bool]:
    """Whether pictures fill the page, and whether it also has the invisible text of earlier OCR."""
    width, height = page.get_size()
    boxes = [each.get_bounds() for each in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE])]
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    if not boxes or (has_text and area < width * height / 2):
        return False, False
    modes = map(pdfium.FPDFTextObj_GetTextRenderMode, page.get_objects([pdfium.FPDF_PAGEOBJ_TEXT]))
    return True, pdfium.FPDF_TEXTRENDERMODE_INVISIBLE in modes


def _by_ocr(page: Any, source: Source, stamp: list[Line]) -> list[Line]:
    if not ocr.is_available():
        return []
    width, height = page.get_size()
    scale = min(_OCR_DPI / 72, math.sqrt(limits.PICTURE_PIXELS / 4 / (width * height)))
    lines = ocr.lines_in(page.render(scale=scale, grayscale=True).to_pil(), source)
    if any(_UNMAPPED.search(line.text) for line in stamp):
        return lines
    return [each for each in lines if all(abs(each.depth - s.depth) > s.height for s in stamp)]


def _check_unpacked_size(data: bytes) -> None:
    """PDFium unpacks a stream whole, however large. Pictures are not read, so do not count."""
    size = 0
    for found in _PACKED_STREAM.finditer(data):
        if b"/Image" in data[max(found.start() - 1000, 0) : found.start()].rpartition(b" obj")[2]:
            continue
        unpacker = zlib.decompressobj()
        for start in range(found.end(), len(data), 4096):
            try:
                size += len(unpacker.decompress(data[start : start + 4096]))
            except zlib.error:
                break
            limits.require(size, limits.UNPACKED_BYTES, "it unpacks to over {} bytes", "split it")
            if unpacker.eof:
                break
