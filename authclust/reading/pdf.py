"""PDF files that have a text layer."""

import re
import zlib
from contextlib import closing
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from authclust.core.errors import AuthclustError
from authclust.reading import limits
from authclust.reading.source import Results, Source
from authclust.reading.typesetting import Line, running_text

_PACKED_STREAM = re.compile(rb"stream\r?\n(?=[\x48\x58\x68\x78])")
_UNMAPPED = re.compile(r"[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_RIGHT_TO_LEFT = re.compile(
    r"[\u05d0-\u05ea\u0620-\u065f\u066e-\u06d3\ufb50-\ufdfb\ufe70-\ufefc]{2,}"
)
_LINE = re.compile(r"\S[^\r\n\ufffe]*\ufffe?")  # PDFium puts U+FFFE for a hyphen that ends a line


def read(source: Source) -> Results:
    _check_unpacked_size(source.data)
    try:
        file = pypdfium2.PdfDocument(source.data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise AuthclustError("the PDF is encrypted; save a copy with no password") from error
        raise
    pages, scanned = [], []
    with closing(file):
        limits.require(len(file), limits.PDF_PAGES, "the PDF has {} pages", "split it")
        for number in range(len(file)):
            with closing(file[number]) as page:
                lines = _lines(page)
                if _is_scan(page, lines):
                    scanned.append(number + 1)
                elif lines:
                    pages.append(lines)
        count = len(file)
        metadata = {
            "title": file.get_metadata_value("Title"),
            "file_author": file.get_metadata_value("Author"),
        }
    if not pages:
        raise AuthclustError("the PDF has no text layer, so it is probably scanned; run OCR on it")
    if scanned:
        source.warn(
            f"{len(scanned):,} of {count:,} pages are pictures or scans and were not read, "
            f"first page {scanned[0]}"
        )
    text, omitted = running_text(pages)
    if len(_UNMAPPED.findall(text)) > len(text) / 10:
        raise AuthclustError("the PDF's fonts do not say which letters they draw; run OCR on it")
    yield source.document(text, omitted=omitted, metadata=metadata)


def _lines(page: Any) -> list[Line]:
    _, bottom, _, top = page.get_bbox()
    lines = []
    with closing(page.get_textpage()) as layer:
        text = layer.get_text_range()
        end = units = 0
        for found in _LINE.finditer(text):
            units += _units(text[end : found.start()])
            end = found.start()
            _, low, _, high = _box(layer, units)
            content = _in_reading_order(found[0], layer, units).rstrip().replace("\ufffe", "-")
            lines.append(Line(content, (top - low) / (top - bottom), (high - low) / (top - bottom)))
    return lines


def _in_reading_order(line: str, layer: Any, start: int) -> str:
    """PDFium gives some right-to-left words backwards. Where their letters stand tells which."""

    def mend(word: re.Match[str]) -> str:
        first = start + _units(line[: word.start()])
        backwards = _box(layer, first)[0] < _box(layer, first + len(word[0]) - 1)[0]
        return word[0][::-1] if backwards else word[0]

    return _RIGHT_TO_LEFT.sub(mend, line)


def _units(text: str) -> int:
    """A length as PDFium counts it."""
    return len(text.encode("utf-16-le")) // 2


def _box(layer: Any, position: int) -> tuple[float, ...]:
    index = pdfium.FPDFText_GetCharIndexFromTextIndex(layer, position)
    return tuple(layer.get_charbox(max(index, 0), loose=True))


def _is_scan(page: Any, lines: list[Line]) -> bool:
    """A picture that fills the page, with at most a scanner's stamp or an exhibit number."""
    if sum(len(line.text) for line in lines) > 80:
        return False
    width, height = page.get_size()
    for picture in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]):
        left, bottom, right, top = picture.get_bounds()
        if not lines or (right - left) * (top - bottom) > width * height / 2:
            return True
    return False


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
