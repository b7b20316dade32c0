"""Whether one text is a copy of another. A copy joins a cluster, so doubt says no."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from authclust.linking.pairs import BoolArray
from authclust.linking.reuse.quotations import PASSAGE
from authclust.linking.reuse.words import Hashes, among, covered, runs, shingles

SHORTEST_NEAR_COPY = 20
"""Shorter texts are copies only when all their words are the same."""
COPY_SHARE = 0.8
"""At least this share of each text's words is in the other."""

# This many matched words in a row are common text, not chance.
_SOLID = 10
# Two texts that each have this many words of their own in one place were written apart.
_NOTE_AT_EDGE, _NOTE_INSIDE = 3, 25
_FILLED = 3


def copied_words(text: Hashes, original: Hashes) -> int:
    """Return how many words of `text` are in `original`, or 0 unless the two are copies."""
    if np.array_equal(text, original):
        return len(text)
    shorter, longer = sorted((len(text), len(original)))
    if shorter < max(SHORTEST_NEAR_COPY, COPY_SHARE * longer) or _only_tops_differ(text, original):
        return 0
    # Long texts share short phrases by chance, so they must match in longer ones.
    size = max(3, longer.bit_length() // 2 - 1)
    ours, theirs = matched(text, original, size), matched(original, text, size)
    if ours.sum() < COPY_SHARE * len(ours) or theirs.sum() < COPY_SHARE * len(theirs):
        return 0
    # In a book, a rewritten paragraph is still only an edit.
    edit = longer // 100
    fewer, more = sorted((_longest_own(ours), _longest_own(theirs)))
    if more >= max(PASSAGE, edit) or fewer >= max(_NOTE_INSIDE, edit):
        return 0
    for way in (1, -1):
        skip = _letterhead(text[::way], original[::way])
        first = _opening(text[::way][skip:], ours[::way][skip:])
        second = _opening(original[::way][skip:], theirs[::way][skip:])
        # After a letterhead the opening starts at a difference by design, so it must show more.
        share = 1 / 2 if skip else 1 / 3
        if _is_note(first, second, share) and _is_note(second, first, share):
            return 0
    return int(ours.sum())


def notes_in_template(texts: Sequence[Hashes]) -> list[bytes] | None:
    """Return what each of some near copies has in the gaps of a template, if they fill one in.

    The template is what most of them have. A gap is a place where three have a note of their own,
    which edits of one text seldom do.
    """
    distinct = {text.tobytes(): text for text in texts}
    if len(distinct) < _FILLED:
        return None
    every = np.concatenate([np.unique(shingles(text, 3)) for text in distinct.values()])
    phrases, counts = np.unique(every, return_counts=True)
    template = phrases[2 * counts > len(distinct)]
    own: dict[bytes, dict[bytes, bytes]] = {}
    notes: dict[bytes, set[bytes]] = defaultdict(set)
    for key, text in distinct.items():
        known = covered(np.flatnonzero(among(shingles(text, 3), template)), 3, len(text))
        own[key] = {}
        for start, end in zip(*runs(~known), strict=True):
            place = text[max(start - 3, 0) : start].tobytes()
            own[key][place] = text[start:end].tobytes()
            notes[place].update([own[key][place]] * int(end - start >= _NOTE_AT_EDGE))
    gaps = [place for place, written in notes.items() if len(written) >= _FILLED]
    filled = (b"|".join(own[text.tobytes()].get(gap, b"") for gap in gaps) for text in texts)
    return list(filled) if gaps else None


def matched(text: Hashes, other: Hashes, size: int) -> BoolArray:
    """Return which words of `text` lie in a run of `size` words that `other` has too."""
    found = among(shingles(text, size), np.sort(shingles(other, size)))
    return covered(np.flatnonzero(found), size, len(text))


def _only_tops_differ(text: Hashes, other: Hashes) -> bool:
    """Whether they are two notes, however short, with no word in common above one footer."""
    length = min(len(text), len(other))
    differences = np.flatnonzero(text[-length:] != other[-length:])
    if not len(differences):
        return False
    footer = length - 1 - differences[-1]
    return bool(footer) and set(text[:-footer].tolist()).isdisjoint(other[:-footer].tolist())


def _longest_own(found: BoolArray) -> int:
    """Return the most unmatched words in a mostly unmatched stretch between solid matches."""
    starts, ends = runs(found)
    solid = ends - starts >= _SOLID
    begin, end = np.append(0, ends[solid]), np.append(starts[solid], len(found))
    unmatched = np.append(0, np.cumsum(~found))
    own = unmatched[end] - unmatched[begin]
    return int(own[3 * own >= 2 * (end - begin)].max(initial=0))


def _letterhead(text: Hashes, other: Hashes) -> int:
    """Return how many words both begin with, or 0 if these are enough for a passage."""
    length = min(len(text), len(other), PASSAGE)
    return int(np.argmax(text[:length] != other[:length]))


def _opening(text: Hashes, found: BoolArray) -> list[int]:
    """Return the words before the first solid match."""
    starts, ends = runs(found)
    solid = starts[ends - starts >= _SOLID]
    words: list[int] = text[: solid[0] if len(solid) else len(text)].tolist()
    return words


def _is_note(opening: list[int], other: list[int], share: float) -> bool:
    known = set(other)
    own = sum(word not in known for word in opening)
    return own >= max(_NOTE_AT_EDGE, share * len(opening))
