"""Count every family's n-grams in batches of texts, and run the encoder on them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from authclust.core.spool import Lazy
from authclust.linking import shards
from authclust.linking.blocks import map_blocks, slices
from authclust.linking.pairs import Float32Array, Int8Array, Ints
from authclust.linking.style.encoder import shipped_encoder
from authclust.linking.style.families import FAMILIES, Keys, Sequences, keys_and_owners
from authclust.linking.style.kernels import LABEL_BITS
from authclust.linking.style.tokens import Hashes, tokenise

BATCH = 128
_COMMON_WORDS = 250
_MERGED_AT_ONCE = 16


class BatchCounts(NamedTuple):
    """A batch's counts, key by key. The types are narrow, since all batches go to disk."""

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


def count(texts: Sequence[str], common: Hashes) -> Sequence[BatchCounts]:
    """Count normalised texts, `BATCH` at a time."""
    tasks = Lazy(texts.__getitem__, slices(len(texts), BATCH))
    found = shards.map_shards(_count_batch, tasks, common, name="Counting", total=len(tasks))
    return Lazy(lambda at: BatchCounts(*found[at]), range(len(found)))


def _count_batch(texts: Sequence[str], common: Hashes) -> BatchCounts:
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
    embeddings, coverage = shipped_encoder().encode(sequences)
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

    def merged(block: slice) -> tuple[Keys, NDArray[np.int32]]:
        packed = np.concatenate(
            [b.keys.astype(np.int64) << 8 | b.frequencies for b in batches[block]]
        )
        packed.sort()
        keys = (packed >> 8).astype(np.uint32)
        starts, _ = _runs(keys)
        return keys[starts], np.add.reduceat(packed & 0xFF, starts).astype(np.int32)

    keys, frequencies = shards.summed(
        map_blocks(merged, len(batches), size=_MERGED_AT_ONCE, name="Listing n-grams")
    )
    return keys, frequencies


def _runs(ordered: NDArray[np.integer]) -> tuple[Ints, Ints]:
    """Return the start and the size of each run of equal values."""
    changes = np.ones(len(ordered) + 1, bool)
    np.not_equal(ordered[1:], ordered[:-1], out=changes[1:-1])
    edges = np.flatnonzero(changes)
    return edges[:-1], np.diff(edges)
