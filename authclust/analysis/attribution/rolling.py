"""Rolling attribution (Eder 2016): `identify` on overlapping windows of one text."""

import re
from dataclasses import replace
from typing import NamedTuple

from authclust.analysis.attribution import Case, identify_in
from authclust.analysis.attribution.questions import Asked, Questioned
from authclust.analysis.attribution.records import Identification
from authclust.core.errors import AuthclustError, TooLargeError, UsageError
from authclust.graph.view import View
from authclust.linking.spec import FEW_WORDS
from authclust.text.scripts import UNSPACED_RANGES

# In a script without spaces, two characters count as a word.
_WORD = re.compile(rf"[{UNSPACED_RANGES}]{{1,2}}|[^\s{UNSPACED_RANGES}]+")
_SHORTEST, _LONGEST, _USUAL_WINDOWS, _MOST_WINDOWS = 100, 1_000, 120, 1_000


class Rolled(NamedTuple):
    id: str
    words: int
    window: int
    starts: list[int]
    """The first word of each window, from 0."""
    found: Identification
    """An answer for each window, with every candidate."""


def roll(
    view: View, case: Case, text: Questioned, window: int | None = None, step: int | None = None
) -> Rolled:
    """By default a window is a quarter of the text, from 100 to 1,000 words."""
    spans = [word.span() for word in _WORD.finditer(text.text.text)]
    if (window is not None and window < FEW_WORDS) or (step is not None and step < 1):
        raise UsageError(f"--window must be {FEW_WORDS} words or more, and --step 1 or more.")
    window = window or min(max(round(len(spans) / 4 / 50) * 50, _SHORTEST), _LONGEST)
    if (last := len(spans) - window) < 1:
        raise AuthclustError(
            f"{text.id} has {len(spans):,} words, too few for windows of {window:,}; give a "
            "smaller --window, or use `identify`."
        )
    starts = [*range(0, last, step or max(window // 8, last // _USUAL_WINDOWS)), last]
    if len(starts) > _MOST_WINDOWS:
        raise TooLargeError(
            f"That makes {len(starts):,} windows, and the limit is {_MOST_WINDOWS:,}; give a "
            "larger --step."
        )
    pieces = (text.text.text[spans[start][0] : spans[start + window - 1][1]] for start in starts)
    # Each window has the text's parts, so that a stored text is hidden from its own author.
    windows = [
        Questioned(str(start), replace(text.text, text=piece), False, parts=text.parts or (text,))
        for start, piece in zip(starts, pieces, strict=True)
    ]
    found = identify_in(view, case, Asked(windows), top=len(view.index))
    if not any(answer.candidates for answer in found.texts):
        raise AuthclustError(f"{text.id}: {found.texts[0].cautions[0]}")
    return Rolled(text.id, len(spans), window, starts, found)
