"""The passages of two texts side by side, for showing to a person."""

import numpy as np

from authclust.linking.reuse.likeness import copied_words
from authclust.linking.reuse.quotations import is_opening_phrase, windows
from authclust.linking.reuse.words import Hashes, Span, Words, character_spans, locate


def passages(text_a: str, text_b: str) -> list[tuple[Span, Span]]:
    """Return each passage that both hold, as offsets in each. Copies are one passage, whole."""
    a, b = locate(text_a)[0], locate(text_b)[0]
    if is_copy := bool(copied_words(a, b)):
        found = [((0, len(a)), (0, len(b)))]
    else:
        # Both ways, since either text may hold a passage twice.
        found = sorted({*_aligned(a, b), *((in_a, in_b) for in_b, in_a in _aligned(b, a))})
    spans_a = character_spans(text_a, [in_a for in_a, _ in found])
    spans_b = character_spans(text_b, [in_b for _, in_b in found])
    return [
        (one, other)
        for (in_a, in_b), one, other in zip(found, spans_a, spans_b, strict=True)
        if is_copy
        or not (is_opening_phrase(text_a, in_a, one) or is_opening_phrase(text_b, in_b, other))
    ]


def _aligned(text: Hashes, other: Hashes) -> list[tuple[Span, Span]]:
    """Return the stretches of `text` whose windows follow one another in `other` too."""
    theirs: dict[int, int] = {}
    for hashes, _, place, _ in windows(Words.of([other])):
        theirs = dict(zip(hashes[::-1].tolist(), place[::-1].tolist(), strict=True)) | theirs
    found = sorted(
        (start, -(start + size), theirs[key] - start)
        for hashes, _, place, size in windows(Words.of([text]))
        for key, start in zip(hashes.tolist(), place.tolist(), strict=True)
        if key in theirs
    )
    stretches: list[tuple[int, int, int]] = []
    for start, negated, shift in found:
        end, (first, done, last_shift) = -negated, stretches[-1] if stretches else (0, -1, 0)
        if end <= done:
            continue
        there = other[start + last_shift : end + last_shift]
        if start <= done and np.array_equal(text[start:end], there):
            stretches[-1] = first, end, last_shift
        else:
            stretches.append((start, end, shift))
    return [((start, end), (start + shift, end + shift)) for start, end, shift in stretches]
