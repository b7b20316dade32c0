"""Count every family's n-grams in batches of texts, and run the encoder on them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from authclust.linking.blocks import map_tasks, slices
from authclust.linking.pairs import Float32Array, Int8Array, Ints
from authclust.linking.style.encoder import Encoder, shipped_encoder
from authclust.linking.style.families import FAMILIES, Keys, Sequences, keys_and_owners
from authclust.linking.style.kernels import LABEL_BITS
from authclust.linking.style.tokens import Hashes, tokenise

BATCH = 128
_COMMON_WORDS = 250


@dataclass(frozen=True)
class BatchCounts:
    """A batch's counts, key by key. The types are narrow, since a corpus holds all its batches."""

    keys: Keys
    frequencies: NDArray[np.uint8]
    """Each key's document frequency. So many entries of `owners` and `counts` belong to it."""
    owners: NDArray[np.uint8]
    """For each entry, its text's place in the batch."""
    counts: NDArray[np.uint16]
    lengths: Float32Array
    embeddings: Int8Array
    coverage: Float32Array


def common_words(texts: Sequence[str]) -> Hashes:
    """Return the words that most texts use. They stand in for a list of function words."""
    found = []
    for block in slices(len(texts), BATCH):
        tokens = tokenise(texts[block])
        words, owners = tokens.words[tokens.is_word], tokens.owners[tokens.starts[tokens.is_word]]
        order = np.argsort(words, kind="stable")
        words, owners = words[order], owners[order]
        is_first = np.ones(len(words), bool)
        is_first[1:] = (words[1:] != words[:-1]) | (owners[1:] != owners[:-1])
        # Further uses in one text only break ties, of which a few long texts have many.
        found.append((words, np.where(is_first, 1, 1e-6)))
    words, which = np.unique(np.concatenate([words for words, _ in found]), return_inverse=True)
    frequencies = np.bincount(which, np.concatenate([worth for _, worth in found]))
    best = np.argsort(-frequencies, kind="stable")[:_COMMON_WORDS]
    return np.sort(words[best[frequencies[best] >= 3]])


def count(texts: Sequence[str], common: Hashes, encoder: Encoder | None) -> list[BatchCounts]:
    """Count normalised texts, `BATCH` at a time. With no `encoder`, the shipped one is used."""
    tasks = [texts[block] for block in slices(len(texts), BATCH)]
    return list(map_tasks(_count_batch, tasks, common, encoder, name="Counting", total=len(tasks)))


def _count_batch(texts: Sequence[str], common: Hashes, encoder: Encoder | None) -> BatchCounts:
    sequences = Sequences(tokenise(texts), common)
    entries, counts = [], []
    for family in FAMILIES:
        ordered = keys_and_owners(sequences, family)
        ordered.sort()
        starts, sizes = _runs(ordered)
        entries.append(ordered[starts])
        counts.append(np.minimum(sizes, 0xFFFF).astype(np.uint16))
    joined = np.concatenate(entries)
    keys = (joined >> LABEL_BITS).astype(np.uint32)
    starts, frequencies = _runs(keys)
    embeddings, coverage = (encoder or shipped_encoder()).encode(sequences)
    embeddings *= 127 / np.maximum(np.abs(embeddings).max(axis=1, keepdims=True), 1e-9)
    return BatchCounts(
        keys[starts],
        frequencies.astype(np.uint8),
        joined.astype(np.uint8),
        np.concatenate(counts),
        sequences.tokens.lengths(),
        np.rint(embeddings).astype(np.int8),
        coverage,
    )


def vocabulary(batches: Sequence[BatchCounts]) -> tuple[Keys, NDArray[np.int32]]:
    """Return every key in order, and its document frequency."""
    parts: list[tuple[Keys, NDArray[np.integer]]] = [(b.keys, b.frequencies) for b in batches]
    while len(parts) > 16:
        parts = [_merge(parts[block]) for block in slices(len(parts), 16)]
    return _merge(parts)


def _merge(parts: Iterable[tuple[Keys, NDArray[np.integer]]]) -> tuple[Keys, NDArray[np.int32]]:
    packed = np.concatenate([keys.astype(np.int64) << 31 | counts for keys, counts in parts])
    packed.sort()
    keys = (packed >> 31).astype(np.uint32)
    starts, _ = _runs(keys)
    packed &= 0x7FFFFFFF
    return keys[starts], np.add.reduceat(packed, starts).astype(np.int32)


def _runs(ordered: NDArray[np.integer]) -> tuple[Ints, Ints]:
    """Return the start and the size of each run of equal values."""
    changes = np.ones(len(ordered) + 1, bool)
    np.not_equal(ordered[1:], ordered[:-1], out=changes[1:-1])
    edges = np.flatnonzero(changes)
    return edges[:-1], np.diff(edges)
