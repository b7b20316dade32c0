"""A PDF page's lines in reading order, from where its words stand.

PDFium gives text in the order in which it was drawn. That is the reading order in most files, so
it is kept, except for columns that were drawn row by row. Line numbers, and words that run in
another direction than the text, are left out.
"""

import math
import re
import unicodedata
from collections import Counter
from contextlib import closing
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from authclust.core.document import Omission
from authclust.reading.prose.printed import Line

_WORD = re.compile(r"[^\s\ufffe]+\ufffe?")  # PDFium puts U+FFFE for a hyphen that ends a line
_RIGHT_TO_LEFT = re.compile(
    r"[\u05d0-\u05ea\u0620-\u065f\u066e-\u06d3\ufb50-\ufdfb\ufe70-\ufefc]{2,}"
)
_COMBINING = dict(
    zip(
        "`´ˆ^˜~¯˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_ACCENT = re.compile(f"[{re.escape(''.join(_COMBINING))}]")
_NOTE_MARK = re.compile(r"(?<=[^\W\d]{2})[.,;:?!”’\")]*(\d{1,3})$")
_FEWEST_ROWS = 3


class Span(NamedTuple):
    """Words that stand together, in points on a page turned so that the text is upright."""

    text: str
    left: float
    right: float
    bottom: float
    height: float


Row = list[Span]


def lines_of(page: Any, omitted: list[Omission], *, verbatim: bool) -> list[Line]:
    with closing(page.get_textpage()) as layer:
        text = layer.get_text_range(errors="surrogatepass")
        words, end, units = [], 0, 0
        for found in _WORD.finditer(text):
            units += _units(text[end : found.start()])
            end = found.start()
            angle = pdfium.FPDFText_GetCharAngle(layer, _index(layer, units))
            words.append((found[0], units, round(math.degrees(angle) / 15) * 15 % 360))
        if not words:
            return []
        # Slanted text, which stands in for italics, seems to be at a small angle.
        angles = Counter(round(angle / 90) % 4 for _, _, angle in words if not _is_diagonal(angle))
        turns = angles.most_common(1)[0][0] if angles else 0
        rows: list[Row] = []
        astray = []
        for word, start, angle in words:
            if angles and (_is_diagonal(angle) or round(angle / 90) % 4 != turns):
                astray.append(word)
            else:
                _add(rows, _span(word, layer, start, turns))
    omitted.append(Omission("watermark or stamp", " ".join(astray)))
    if not verbatim:
        rows = _without_line_numbers(rows, omitted)
    _, bottom, _, top = _turned(page.get_bbox(), turns)
    return [
        Line(
            " ".join(span.text for span in row),
            (top - (main := max(row, key=lambda span: len(span.text))).bottom) / (top - bottom),
            main.height / (top - bottom),
        )
        for row in _in_columns(rows)
    ]


def _is_diagonal(angle: int) -> bool:
    return 30 <= angle % 90 <= 60


def _span(word: str, layer: Any, start: int, turns: int) -> Span:
    first = _turned(_box(layer, start), turns)
    last = _turned(_box(layer, start + _units(word[:-1])), turns)
    if (mark := _NOTE_MARK.search(word)) and last[1] - first[1] > 0.25 * (first[3] - first[1]):
        word = word[: mark.start(1)]  # the raised number of a footnote
    if not word.isascii() or _ACCENT.search(word):
        word = _with_accents(_in_reading_order(word, layer, start), layer, start)
    left, right = min(first[0], last[0]), max(first[2], last[2])
    return Span(word.replace("\ufffe", "-"), left, right, first[1], first[3] - first[1])


def _add(rows: list[Row], word: Span) -> None:
    """A word goes on the current span, starts one after a wide gap, or starts a row."""
    last = rows[-1][-1] if rows else None
    if not last or abs(word.bottom - last.bottom) > 0.6 * max(word.height, last.height):
        rows.append([word])
    elif max(word.left - last.right, last.left - word.right) > 0.7 * word.height:
        rows[-1].append(word)
    else:
        main = last if len(last.text) > 2 else word  # not a footnote's number
        left, right = min(last.left, word.left), max(last.right, word.right)
        rows[-1][-1] = Span(f"{last.text} {word.text}", left, right, main.bottom, main.height)


def _without_line_numbers(rows: list[Row], omitted: list[Omission]) -> list[Row]:
    """Numbers that stand alone beside the text, and rise in even steps down the page."""
    spans = [span for row in rows for span in row]
    numbers = {span for span in spans if len(span.text) < 6 and span.text.isdecimal()}
    prose = [span for span in spans if span not in numbers and span.text.count(" ") > 2]
    if len(numbers) < _FEWEST_ROWS or not prose:
        return rows
    # A header may reach into the margin, so the outermost tenth of the lines does not count.
    left = sorted(span.left for span in prose)[len(prose) // 10]
    right = sorted(span.right for span in prose)[-1 - len(prose) // 10]
    for margin in ({s for s in numbers if s.right < left}, {s for s in numbers if s.left > right}):
        values = [int(span.text) for span in sorted(margin, key=lambda span: -span.bottom)]
        steps = Counter(after - before for before, after in pairwise(values))
        if any(steps[step] >= max(2, 0.8 * (len(values) - 1)) for step in (1, 2, 5, 10)):
            omitted.append(Omission("line numbers", " ".join(map(str, values))))
            rows = [kept for row in rows if (kept := [s for s in row if s not in margin])]
    return rows


def _in_columns(rows: list[Row], depth: int = 0) -> list[Row]:
    """Where rows of prose have a gap at one place, all that is left of it is read first."""
    starts = Counter(round(span.left) for row in rows for span in row[1:])
    if not starts or depth > 3:
        return rows
    gutter = starts.most_common(1)[0][0] - 2
    ordered: list[Row] = []
    for crosses, group in groupby(rows, lambda row: any(s.left < gutter < s.right for s in row)):
        run = list(group)
        left = [part for row in run if (part := [s for s in row if s.left < gutter])]
        right = [part for row in run if (part := [s for s in row if s.left >= gutter])]
        shared = len(left) + len(right) - len(run)
        if not crosses and shared >= _FEWEST_ROWS and _is_prose(left) and _is_prose(right):
            run = _in_columns(left, depth + 1) + _in_columns(right, depth + 1)
        ordered += run
    return ordered


def _is_prose(rows: list[Row]) -> bool:
    """The cells of a table or form are shorter than the lines of a column."""
    return sum(len(span.text) for row in rows for span in row) > 20 * len(rows)


def _in_reading_order(text: str, layer: Any, start: int) -> str:
    """PDFium gives some right-to-left words backwards. Where their letters stand tells which."""

    def mend(word: re.Match[str]) -> str:
        first = start + _units(text[: word.start()])
        backwards = _box(layer, first)[0] < _box(layer, first + len(word[0]) - 1)[0]
        return word[0][::-1] if backwards else word[0]

    return _RIGHT_TO_LEFT.sub(mend, text)


def _with_accents(word: str, layer: Any, start: int) -> str:
    """TeX draws an accent as a mark of its own. One that stands over no letter was typed so."""
    letters = list(word)
    for accent in _ACCENT.finditer(word[:200]):
        at = accent.start()
        left, _, right, _ = _box(layer, start + _units(word[:at]))
        for other in (at + 1, at - 1):
            if 0 <= other < len(word) and word[other].isalpha():
                box = _box(layer, start + _units(word[:other]))
                if box[0] < (left + right) / 2 < box[2]:
                    letter = letters[other].replace("ı", "i") + _COMBINING[accent[0]]
                    letters[other], letters[at] = unicodedata.normalize("NFC", letter), ""
                    break
    return "".join(letters)


def _turned(box: tuple[float, ...], turns: int) -> tuple[float, ...]:
    left, bottom, right, top = box
    for _ in range(turns):
        left, bottom, right, top = -top, left, -bottom, right
    return left, bottom, right, top


def _units(text: str) -> int:
    """A length as PDFium counts it."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def _index(layer: Any, position: int) -> int:
    return max(int(pdfium.FPDFText_GetCharIndexFromTextIndex(layer, position)), 0)


def _box(layer: Any, position: int) -> tuple[float, ...]:
    return tuple(layer.get_charbox(_index(layer, position), loose=True))
