"""Rolling attribution (Eder 2016): `identify` on overlapping windows of one text."""

import re
from dataclasses import replace
from typing import NamedTuple

from authclust.analysis.attribution import Case, identify_in, known
from authclust.analysis.attribution.questions import Asked, Questioned
from authclust.analysis.attribution.records import Identification
from authclust.core.errors import AuthclustError, TooLargeError, UsageError
from authclust.graph.view import View
from authclust.linking.groups.case import CaseTrials
from authclust.linking.groups.reading import Reading
from authclust.linking.spec import FEW_WORDS
from authclust.state.case_cache import CaseCache
from authclust.state.grouping import field_name
from authclust.text.scripts import UNSPACED_RANGES

# In a script without spaces, two characters count as a word.
_WORD = re.compile(rf"[{UNSPACED_RANGES}]{{1,2}}|[^\s{UNSPACED_RANGES}]+")
_SHORTEST, _LONGEST, _USUAL_WINDOWS, _MOST_WINDOWS = 100, 2_000, 120, 1_000
_RIGHT = 0.9


class Rolled(NamedTuple):
    id: str
    words: int
    window: int
    starts: list[int]
    """The first word of each window, from 0."""
    found: Identification
    """An answer for each window, with every candidate."""
    first: float | None
    """How often the true writer came first in trials at this length, if there were any."""


def roll(
    view: View, case: Case, text: Questioned, window: int | None = None, step: int | None = None
) -> Rolled:
    """By default a window is as short as trials on the known texts allow."""
    spans = [word.span() for word in _WORD.finditer(text.text.text)]
    if (window is not None and window < FEW_WORDS) or (step is not None and step < 1):
        raise UsageError(f"--window must be {FEW_WORDS} words or more, and --step 1 or more.")
    trials, characters = _trials(view, case, text), len(text.text.text) / max(len(spans), 1)
    window = window or _shortest_window(trials, characters, len(spans))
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
    fit = trials.fit(round(window * characters))
    return Rolled(text.id, len(spans), window, starts, found, fit.first if fit.trials else None)


def _trials(view: View, case: Case, text: Questioned) -> CaseTrials:
    hidden, language = text.stored_ids, text.text.language
    labelled = known.labels(view, field_name(view, case.by or ""), case.without, hidden)
    authors = known.authors_in(view, labelled, language, less=hidden)
    read = Reading.of(*known.texts_of(view, authors.values(), language))
    return CaseTrials(read.texts, CaseCache(view.head.uid))


def _shortest_window(trials: CaseTrials, characters: float, words: int) -> int:
    """Double the window until the trials are mostly right, or it is a third of the text.

    `characters` are those of a word. Without trials, it is a quarter of the text.
    """
    window, longest = _SHORTEST, max(min(words // 150 * 50, _LONGEST), _SHORTEST)
    while window < longest and (fit := trials.fit(round(window * characters))).first < _RIGHT:
        if not fit.trials:
            return max(min(round(words / 200) * 50, _LONGEST), _SHORTEST)
        window *= 2
    return min(window, longest)
