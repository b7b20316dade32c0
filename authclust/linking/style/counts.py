"""Count every view's n-grams in batches of texts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from authclust.linking.blocks import map_blocks
from authclust.linking.pairs import Ints
from authclust.linking.style.families import FAMILIES, Keys, Sequences, grams
from authclust.linking.style.tokens import Hashes, tokenise

BATCH = 128
_COMMON_WORDS = 250


@dataclass(frozen=True)
class BatchCounts:
    """A batch's counts, key by key. The types are narrow, since a corpus holds all its batches."""

    keys: Keys
    frequencies: NDArray[np.uint8]
    """For each key, how many texts have it: so many entries of `owners` and `counts` are its."""
    owners: NDArray[np.uint8]
    counts: NDArray[np.uint16]
    lengths: NDArray[np.float32]


def common_words(texts: Sequence[str]) -> Hashes:
    """The words that most texts use. They stand in for a list of function words."""
    found = []
    for start in range(0, len(texts), BATCH):
        tokens = tokenise(texts[start : start + BATCH])
        words, owners = tokens.words[tokens.is_word], tokens.owners[tokens.starts[tokens.is_word]]
        order = np.argsort(words, kind="stable")
        words, owners = words[order], owners[order]
        news = np.ones(len(words), bool)
        news[1:] = (words[1:] != words[:-1]) | (owners[1:] != owners[:-1])
        # Further uses in one text only break ties, of which a few long texts have many.
        found.append((words, np.where(news, 1, 1e-6)))
    words, which = np.unique(np.concatenate([words for words, _ in found]), return_inverse=True)
    spread = np.bincount(which, np.concatenate([worth for _, worth in found]))
    best = np.argsort(-spread, kind="stable")[:_COMMON_WORDS]
    return np.sort(words[best[spread[best] >= 3]])


def count(texts: Sequence[str], common: Hashes) -> list[BatchCounts]:
    """The counts of normalised texts, `BATCH` at a time."""
    return list(
        map_blocks(
            lambda block: _count_batch(texts[block], common),
            len(texts),
            size=BATCH,
            name="Counting habits",
        )
    )


def _count_batch(texts: Sequence[str], common: Hashes) -> BatchCounts:
    sequences = Sequences(tokenise(texts), common)
    entries, counts = [], []
    for family in FAMILIES:
        # Sorting key and owner as one number counts them. The owner -1 sorts first.
        packed = [
            found.keys.astype(np.int64) << 8 | found.owners for found in grams(sequences, family)
        ]
        ordered = np.sort(np.concatenate(packed))
        ordered = ordered[np.searchsorted(ordered, 0) :]
        starts, sizes = _runs(ordered)
        entries.append(ordered[starts])
        counts.append(np.minimum(sizes, 0xFFFF).astype(np.uint16))
    joined = np.concatenate(entries)
    keys = (joined >> 8).astype(np.uint32)
    starts, frequencies = _runs(keys)
    return BatchCounts(
        keys[starts],
        frequencies.astype(np.uint8),
        joined.astype(np.uint8),
        np.concatenate(counts),
        sequences.tokens.lengths(),
    )


def vocabulary(batches: Sequence[BatchCounts]) -> tuple[Keys, NDArray[np.int32]]:
    """Every key in order, and how many texts have it."""
    keys, frequencies = np.zeros(0, np.uint32), np.zeros(0, np.int32)
    for start in range(0, len(batches), 32):
        parts = [(batch.keys, batch.frequencies) for batch in batches[start : start + 32]]
        keys, frequencies = _merge([(keys, frequencies), *parts])
    return keys, frequencies


def _merge(parts: Iterable[tuple[Keys, NDArray[np.integer]]]) -> tuple[Keys, NDArray[np.int32]]:
    packed = np.concatenate(
        [keys.astype(np.int64) << 31 | frequencies for keys, frequencies in parts]
    )
    packed.sort()
    keys = (packed >> 31).astype(np.uint32)
    starts, _ = _runs(keys)
    packed &= 0x7FFFFFFF
    return keys[starts], np.add.reduceat(packed, starts).astype(np.int32)


def _runs(ordered: NDArray[np.integer]) -> tuple[Ints, Ints]:
    """The start and the size of each run of equal values."""
    changes = np.ones(len(ordered) + 1, bool)
    np.not_equal(ordered[1:], ordered[:-1], out=changes[1:-1])
    edges = np.flatnonzero(changes)
    return edges[:-1], np.diff(edges)
