"""Undoes what setting a text on pages adds: headers, page numbers, hyphenation and ligatures."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, zip_longest
from statistics import median
from typing import Any, NamedTuple

from authclust.core.document import Document, Omission
from authclust.reading.drafts import drafted
from authclust.reading.prose import plain, whole
from authclust.reading.source import Source


class Line(NamedTuple):
    text: str
    depth: float
    """From the top of the page, as a share of its height."""
    height: float


_MARGIN = 0.15
_WIDE_MARGIN = 0.25  # LaTeX's, in which a gap must also set a line off from the text
_NOTE_MARK = re.compile(r"[\d*†‡§¹²³⁴-⁹]|\[\d")
_MOST_HEADER_LINES = 3
_PAGE_NUMBER = re.compile(
    r"[-–—\[( ]*\d{1,4}(?: ?(?:/|of) ?\d{1,4})?[-–—\]) ]*"
    r"|(?:.{0,80}\s)?(?:page|pagina|página|seite|σελίδα) \d{1,4}(?: ?(?:/|\w{2,3}) ?\d{1,4})?",
    re.IGNORECASE,
)
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_BULLET = re.compile(r"^[•◦▪‣\uf0a7\uf0b7] *", re.MULTILINE)
_UNSPACED_BREAK = re.compile(r"(?<=[\u3000-\u9fff\uff00-\uffef])\n(?=[\u3000-\u9fff\uff00-\uffef])")
_BROKEN_WORD = re.compile(r"(?<!\w)(\w+)[-\u2010]\n+(?=(\w+))")
_COMPOUND_START = re.compile(r"self|non|well|half|ill|anti|semi|(?:twen|thir|for|fif|six)ty|e|x")


def document(
    source: Source,
    pages: list[list[Line]],
    metadata: dict[str, Any],
    omitted: list[Omission] | None = None,
) -> Document:
    """The document on these pages. A printed e-mail is cleaned as its file would be."""
    omitted = list(omitted or ())
    if source.options.verbatim:
        text = "\n\n".join("\n".join(line.text for line in lines) for lines in pages)
        return source.document(text, omitted=omitted, metadata=metadata)
    text, furniture = running_text(pages)
    omitted += furniture
    found = whole.document(source, plain.without_licence(text, omitted), omitted, metadata)
    margins = _margins(pages)
    return drafted(found, margins=margins) if margins else found


def _margins(pages: list[list[Line]]) -> tuple[str, ...]:
    """The lines that would be a header or footer if they repeated, as other files may show."""
    found = []
    for lines in (pages[0], pages[-1]):
        downwards = sorted(lines, key=lambda line: line.depth)
        size = median(line.height for line in lines)
        for inwards in (downwards, downwards[::-1]):
            found += _furniture(inwards, set(lines), size)
    # A greeting or a sign-off may stand there too.
    return tuple(dict.fromkeys(line.text for line in found if line.text[-1:] not in ",:!"))


def running_text(pages: list[list[Line]]) -> tuple[str, list[Omission]]:
    """The body as one text, followed by the footnotes, and the lines that were left out."""
    sizes: Counter[float] = Counter()
    for line in (line for lines in pages for line in lines):
        sizes[round(line.height, 4)] += len(line.text)
    size = sizes.most_common(1)[0][0]
    places = Counter(
        place
        for page, lines in enumerate(pages)
        for place in {place for line in lines for place in _places(line, page)}
    )
    omitted: dict[Omission, None] = {}
    kept: list[Line] = []
    notes: list[Line] = []
    for page, lines in enumerate(pages):
        counts = {line: max(places[each] for each in _places(line, page)) for line in lines}
        repeated = {line for line in lines if counts[line] >= max(2, min(len(pages) / 3, 5))}
        downwards = sorted(lines, key=lambda line: line.depth)
        furniture = {
            line: reason
            for reason, inwards in (("page header", downwards), ("page footer", downwards[::-1]))
            for line in _furniture(inwards, repeated, size)
        }
        furniture |= {line: "watermark" for line in repeated if line.height > 2 * size}
        omitted.update({Omission(reason, line.text): None for line, reason in furniture.items()})
        body = [line for line in lines if line not in furniture]
        footnotes = _footnotes(body, size)
        kept += [line for line in body if line not in footnotes]
        notes += [line for line in body if line in footnotes]
    return "\n\n".join(filter(None, map(_joined, (kept, notes)))), list(omitted)


def _joined(kept: list[Line]) -> str:
    steps = [after.depth - line.depth for line, after in pairwise(kept)]
    leading = median([step for step in steps if step > 0] or [0])
    text = "".join(
        line.text + ("\n\n" if step > 1.3 * leading else "\n")
        for line, step in zip(kept, [*steps, 0], strict=False)
    )
    text = _BULLET.sub("", re.sub("\xad\n*", "", text.translate(_LIGATURES)))
    return _unhyphenated(_UNSPACED_BREAK.sub("", text)).strip()


def _footnotes(lines: list[Line], size: float) -> set[Line]:
    """The small print below the last line of the body, if a note's mark opens a line of it."""
    lowest = max((line.depth for line in lines if line.height > 0.93 * size), default=1)
    below = {line for line in lines if line.depth > lowest}
    return below if any(_NOTE_MARK.match(line.text) for line in below) else set()


def _places(line: Line, page: int) -> Iterator[tuple[str, int]]:
    """The line at its height: as it is, and with a number in it counted from this page."""
    text, level = line.text[:200], round(line.depth * 50)
    yield text, level
    for number in re.finditer(r"\d+", text):
        yield f"{text[: number.start()]}\0{int(number[0]) - page}{text[number.end() :]}", level


def _furniture(inwards: list[Line], repeated: set[Line], size: float) -> list[Line]:
    """The lines at one edge of a page that repeat on others, number it, or are small print.

    Where the body repeats too, only a gap can tell where the header ends.
    """
    before_gap = 0
    for taken, (line, after) in enumerate(zip_longest(inwards, inwards[1:])):
        gap = after is not None and abs(after.depth - line.depth) > 2 * size
        edge = min(line.depth, 1 - line.depth)
        numbered = bool(_PAGE_NUMBER.fullmatch(line.text)) and (gap or after is None)
        small_print = gap and edge < _MARGIN / 2 and line.height < 0.95 * size
        if line not in repeated and not numbered and not small_print:
            return inwards[:taken]
        counted = numbered and (line in repeated or edge < _WIDE_MARGIN)
        is_outside = (
            edge <= _MARGIN or counted or (gap and edge < _WIDE_MARGIN and len(line.text) < 60)
        )
        if not is_outside or taken == _MOST_HEADER_LINES:
            break
        if gap or numbered:
            before_gap = taken + 1
    return inwards[:before_gap]


def _unhyphenated(text: str) -> str:
    """A hyphen that ends a line is the typesetter's, unless the text shows otherwise."""
    unbroken = re.sub(r"(?<!\w)\w+[-\u2010]\n+\w+", " ", text).lower()
    words = set(re.findall(r"\w+", unbroken))
    compounds = set(re.findall(r"(?<!\w)(\w+)-(?=(\w+))", unbroken))
    # Browsers and word processors break lines only at the author's hyphens, and so do it rarely.
    breaks = [(start + end).lower() for start, end in _BROKEN_WORD.findall(text)]
    hyphenates = len(breaks) > 0.03 * text.count("\n") or not words.isdisjoint(breaks)

    def mend(found: re.Match[str]) -> str:
        start, end = found[1].lower(), found[2].lower()
        if end in ("and", "or") and start + end not in words:  # as in "pre- and post-war"
            return found[0]
        is_compound = (start, end) in compounds or (
            start + end not in words
            and (
                not hyphenates
                or not (start + end).isalpha()
                or (found[2][0].isupper() and not found[1].isupper())
                or _COMPOUND_START.fullmatch(start)
                or (start in words and end in words)
            )
        )
        return found[1] + "-" if is_compound else found[1]

    return _BROKEN_WORD.sub(mend, text)
