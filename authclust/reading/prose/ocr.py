"""Scans and pictures, through Tesseract. Its errors are not style, so its texts are marked."""

import io
import os
import shutil
import subprocess
from importlib.util import find_spec
from itertools import groupby
from statistics import fmean, median, median_low
from typing import Any

from authclust.core.errors import AuthclustError, UnavailableError
from authclust.reading import limits
from authclust.reading.prose.printed import Line, document
from authclust.reading.source import Results, Source

HOW_TO_INSTALL = (
    "to read it, install Tesseract (apt install tesseract-ocr, brew install tesseract or winget "
    "install UB-Mannheim.TesseractOCR) and pip install 'authclust[ocr]'"
)
_SECONDS_A_PAGE = 300
# Tesseract's mean confidence in a page's words, out of 100.
_ILLEGIBLE, _DOUBTFUL = 50, 85


def is_available() -> bool:
    return bool(shutil.which("tesseract") and find_spec("PIL"))


def read_picture(source: Source) -> Results:
    if not is_available():
        raise UnavailableError(f"it is a picture; {HOW_TO_INSTALL}")
    from PIL import Image, ImageOps, ImageSequence

    pages: list[list[Line]] = []
    with Image.open(source.open()) as file:
        for frame in ImageSequence.Iterator(file) if file.format == "TIFF" else [file]:
            limits.require(len(pages) + 1, limits.PDF_PAGES, "it has {} pages or more", "split it")
            pixels = frame.width * frame.height
            limits.require(pixels, limits.PICTURE_PIXELS, "it has {} pixels", "scale it down")
            upright = _in_8_bits(ImageOps.exif_transpose(frame)).convert("LA")
            paper = Image.new("L", upright.size, 255)
            paper.paste(upright, mask=upright)
            pages.append(lines_in(paper, source))
    if not any(pages):
        raise AuthclustError("it is a picture in which no text could be read")
    if not all(pages):
        source.warn(f"no text could be read on page {pages.index([]) + 1}")
    yield document(source, list(filter(None, pages)), {"ocr": True})


def _in_8_bits(picture: Any) -> Any:
    """Pillow would cut off every grey above 255, and leave a white page."""
    if not picture.mode.startswith(("I", "F")):
        return picture
    greys = picture.convert("I").convert("F") if picture.mode != "F" else picture
    scale = 255 / (greys.getextrema()[1] or 1)
    return greys.point(lambda grey: grey * scale).convert("L")


def lines_in(picture: Any, source: Source) -> list[Line]:
    """The lines on one page, or none if it is illegible. Nothing is written to disk."""
    language = source.options.ocr_language or "eng"
    _require(language)
    data = io.BytesIO()
    picture.save(data, "PPM")
    # Mode 1 also finds which way up the page is.
    table = _tesseract("stdin", "stdout", "-l", language, "--psm", "1", "tsv", data=data.getvalue())
    # The columns are level, page, block, paragraph, line, word, left, top, width, height,
    # confidence and text.
    cells = (row.split("\t") for row in table.split("\n")[1:])
    words = [row for row in cells if len(row) == 12 and row[11].strip()]
    confidence = fmean([float(word[10]) for word in words] or [0])
    if confidence < _ILLEGIBLE:
        return []
    source.warn("read by OCR and given the field ocr, since a misread letter can pass for style")
    if confidence < _DOUBTFUL:
        source.warn(
            f"OCR was unsure of many words; if they are not {language}, give --ocr-language"
        )
    rows = [list(row) for _, row in groupby(words, key=lambda word: word[2:5])]
    # A line's box depends on which letters it has, so every line is given the usual height.
    height = median(max(int(word[9]) for word in row) for row in rows) / picture.height
    baselines = [median_low(int(word[7]) + int(word[9]) for word in row) for row in rows]
    return [
        Line(" ".join(word[11] for word in row), baseline / picture.height, height)
        for row, baseline in zip(rows, baselines, strict=True)
    ]


def _require(language: str) -> None:
    installed = _tesseract("--list-langs").split("\n")[1:]
    if absent := set(language.split("+")) - set(map(str.strip, installed)):
        raise UnavailableError(
            f"Tesseract has no language {min(absent)!r}, "
            f"only {', '.join(filter(None, installed))}; install it, or give another --ocr-language"
        )


def _tesseract(*arguments: str, data: bytes = b"") -> str:
    try:
        done = subprocess.run(
            ["tesseract", *arguments],
            input=data,
            capture_output=True,
            check=True,
            timeout=_SECONDS_A_PAGE,
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},  # its threads cost more than they save
        )
    except subprocess.SubprocessError as error:
        raise AuthclustError("Tesseract failed on it, or took too long") from error
    return done.stdout.decode(errors="replace").replace("\r", "")
