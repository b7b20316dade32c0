"""What a list of texts share: copies first, then passages among the texts that are left."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np

from authclust.linking.method import Text
from authclust.linking.pairs import BoolArray, Floats, Ints, Pairs
from authclust.linking.reuse.copies import find_copies, sketch
from authclust.linking.reuse.quotations import Held, find_quotations, is_opening_phrase
from authclust.linking.reuse.words import Hashes, Span, Words, character_spans


@dataclass(frozen=True)
class Reuse:
    """The copies and shared passages among some texts."""

    spans: list[tuple[Span, ...]]
    """Each text's shared passages, as offsets. A copy has none: it is left out whole."""
    representative: Ints
    """The text that each one is a copy of, or else its own position."""
    edges: Pairs
    """The score is the share of the holder's words, and `proposed` marks a copy. The details are
    `words`, and `first_holds`: 1 if `second` is the representative, 0 if `first` is."""
    held: Mapping[int, Held]


def find_shared_text(texts: Sequence[Text]) -> Reuse:
    """Find the copies and passages among `texts`. Reference texts are in no edge."""
    words = Words.read([text.text for text in texts])
    return compare(texts, words, sketch(words))


def compare(texts: Sequence[Text], words: Words, sketches: Hashes, *, dated: bool = False) -> Reuse:
    """A text that is quoted whole keeps its words, unless it is the later one.

    With `dated`, it must be known to be the earlier.
    """
    reference = references(texts)
    rank = ranks(reference, seniority(words.counts))
    representative, copied = find_copies(words, sketches, np.argsort(rank))
    original = representative == np.arange(len(texts))

    def may_be_source(quoted: int, quoting: int) -> bool:
        first, second = times([texts[quoted], texts[quoting]])
        return bool(first < second if dated else not first > second)

    held = find_quotations(words, np.where(original, rank, -1), may_be_source)
    return Reuse(
        spans(texts, held, offset=0),
        representative,
        edges(representative, copied, held, words.counts, reference),
        held,
    )


def times(texts: Sequence[Text]) -> Floats:
    """Return when each was written, in seconds, or NaN. A time with no zone is taken as UTC."""
    seconds = np.full(len(texts), np.nan)
    for at, text in enumerate(texts):
        with suppress(ValueError):
            if text.date:
                moment = datetime.fromisoformat(text.date.partition("[")[0])
                seconds[at] = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return seconds


def hidden(
    held: Mapping[int, Held], found: Sequence[Sequence[Span]], start: int, offset: int
) -> Ints:
    """Return a row for each span: its text's position, its words and its characters.

    The texts of `found` are in `held` from `start` on, and have the positions from `offset` on.
    """
    rows = []
    for at, own in enumerate(found):
        ranges = held[start + at].ranges if start + at in held else []
        # An opening phrase is shared, and yet none of its characters are ignored.
        characters = [(0, 0)] * (len(ranges) - len(own)) + list(own)
        rows += [(offset + at, *a, *b) for a, b in zip(ranges, characters, strict=True)]
    return np.array(rows, np.int64).reshape(-1, 5)


def references(texts: Sequence[Text]) -> BoolArray:
    return np.array([text.reference for text in texts], bool)


def seniority(counts: Ints) -> Ints:
    """Rank texts for representing their copies. The longest is first, as the likeliest source."""
    return np.argsort(np.argsort(-counts, kind="stable"))


def ranks(reference: BoolArray, senior: Ints) -> Ints:
    """Rank by seniority, with reference texts last so that they represent no others."""
    return np.argsort(np.lexsort((senior, reference)))


def spans(texts: Sequence[Text], held: Mapping[int, Held], offset: int) -> list[tuple[Span, ...]]:
    """Return the characters to ignore in each text. Its `held` are numbered from `offset` on."""
    found: list[tuple[Span, ...]] = [()] * len(texts)
    for at, (ranges, _) in held.items():
        if ranges and 0 <= at - offset < len(texts):
            own = character_spans(text := texts[at - offset].text, ranges)
            found[at - offset] = tuple(own[is_opening_phrase(text, ranges[0], own[0]) :])
    return found


def edges(
    representative: Ints, copied: Ints, held: Mapping[int, Held], counts: Ints, reference: BoolArray
) -> Pairs:
    copies = np.flatnonzero(copied).tolist()
    rows = [(copy, representative[copy], copied[copy], 1) for copy in copies]
    rows += [(text, *credit, 0) for text in held for credit in held[text].credited.items()]
    table = np.array(rows, np.int64).reshape(-1, 4)
    holder, source, words, copy = table[~reference[table[:, 0]]].T
    pairs = Pairs(
        np.minimum(holder, source),
        np.maximum(holder, source),
        words / counts[holder],
        copy.astype(bool),
        {"words": words.astype(float), "first_holds": (holder < source).astype(float)},
    )
    return pairs[np.argsort(pairs.keys())]
