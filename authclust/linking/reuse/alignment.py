"""The passages of two texts side by side, for showing to a person."""

from collections.abc import Iterator

import numpy as np

from authclust.linking.reuse.likeness import copied_words
from authclust.linking.reuse.quotations import PASSAGE
from authclust.linking.reuse.words import Hashes, Span, character_spans, locate, shingles


def passages(text_a: str, text_b: str) -> list[tuple[Span, Span]]:
    """Return each passage that both hold, as offsets in each. Copies are one passage, whole."""
    a, b = locate(text_a)[0], locate(text_b)[0]
    if copied_words(a, b):
        found = [((0, len(a)), (0, len(b)))]
    else:
        # Both ways, since either text may hold a passage twice.
        found = sorted({*_aligned(a, b), *((in_a, in_b) for in_b, in_a in _aligned(b, a))})
    spans_a = character_spans(text_a, [in_a for in_a, _ in found])
    spans_b = character_spans(text_b, [in_b for _, in_b in found])
    return list(zip(spans_a, spans_b, strict=True))


def _aligned(text: Hashes, other: Hashes) -> Iterator[tuple[Span, Span]]:
    ours, theirs = shingles(text, PASSAGE), shingles(other, PASSAGE)
    known, first = np.unique(theirs, return_index=True)
    done = 0
    for start in np.flatnonzero(np.isin(ours, known)).tolist():
        if start >= done:
            there = int(first[np.searchsorted(known, ours[start])])
            done, room = start + 1, min(len(ours), len(theirs) - there + start)
            while done < room and ours[done] == theirs[there + done - start]:
                done += 1
            length = done - start + PASSAGE - 1
            yield (start, start + length), (there, there + length)
