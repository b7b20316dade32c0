"""What a corpus teaches about n-grams: which are common, and what sharing each is worth."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from authclust.linking.blocks import map_blocks
from authclust.linking.pairs import Float32Array, Ints
from authclust.linking.style.counts import BATCH, BatchCounts, common_words, count, vocabulary
from authclust.linking.style.families import FAMILIES, FAMILY_SHIFT, Keys
from authclust.linking.style.tokens import Hashes
from authclust.linking.style.vectors import Layout, Vectors

COHORT = 1024
"""The first so many documents, a fair sample since they come in hash order, stand for all."""

# Above this share of the documents, an n-gram is cheaper to multiply as a dense column.
_DENSE_SHARE = 0.05
_UNSEEN_BITS = 15
_FIRST_KEYS = np.arange(len(FAMILIES) + 1, dtype=np.uint32) << FAMILY_SHIFT
_IDF_POWERS = np.array([family.idf_power for family in FAMILIES], np.float32)
_FIRST_DELTA = int(np.count_nonzero(_IDF_POWERS))


@dataclass(frozen=True)
class Vectoriser:
    size: Ints
    common: Hashes
    keys: Keys
    frequencies: NDArray[np.int32]
    dense_keys: Keys
    trend: Float32Array
    """For each Delta column: its usual value as a line in log length, and its deviation."""

    @classmethod
    def fit(cls, texts: Sequence[str]) -> tuple[Self, Vectors]:
        """The space of some normalised texts, none of them empty, and their vectors in it."""
        common = common_words(texts[:COHORT])
        batches = count(texts, common)
        keys, frequencies = vocabulary(batches)
        chosen = []
        for family, (start, end) in zip(
            FAMILIES, pairwise(keys.searchsorted(_FIRST_KEYS)), strict=True
        ):
            least = 2 if family.commonest else max(4, _DENSE_SHARE * len(texts))
            often = start + np.flatnonzero(frequencies[start:end] >= least)
            chosen.append(
                often[np.argsort(-frequencies[often], kind="stable")][: family.commonest or None]
            )
        dense_keys = np.sort(keys[np.concatenate(chosen)])
        vectoriser = cls(
            np.array([len(texts)]), common, keys, frequencies, dense_keys, np.zeros(0, "f4")
        )
        vectoriser = replace(vectoriser, trend=vectoriser._trend(batches[: COHORT // BATCH]))
        return vectoriser, vectoriser._weigh_all(batches)

    def transform(self, texts: Sequence[str]) -> Vectors:
        """The vectors of further normalised texts."""
        return self._weigh_all(count(texts, self.common))

    @cached_property
    def layout(self) -> Layout:
        unseen = len(self.keys) + (np.arange(1, len(FAMILIES) + 1) << _UNSEEN_BITS)
        rare = np.append(self.keys.searchsorted(_FIRST_KEYS), unseen)
        return Layout(self.dense_keys.searchsorted(_FIRST_KEYS), rare)

    def columns(self, keys: Keys) -> tuple[Ints, Ints]:
        """Each key's dense column, or -1, and the sparse column that it has otherwise."""
        known = _find(self.keys, keys)
        unseen = len(self.keys) + (keys >> (FAMILY_SHIFT - _UNSEEN_BITS))
        return _find(self.dense_keys, keys), np.where(known < 0, unseen, known)

    def _weigh_all(self, batches: list[BatchCounts]) -> Vectors:
        """Empties `batches` on the way, to free their memory."""
        rows = sum(len(batch.lengths) for batch in batches)
        entries = sum(len(batch.owners) for batch in batches)
        waiting = dict(enumerate(batches))
        batches.clear()
        parts = map_blocks(
            lambda block: self._weigh(waiting.pop(block.start)),
            len(waiting),
            size=1,
            name="Weighing habits",
        )
        return Vectors.join(parts, rows=rows, entries=entries, width=len(self.dense_keys))

    def _weigh(self, batch: BatchCounts) -> Vectors:
        size, keys = (
            len(batch.lengths),
            batch.keys[: batch.keys.searchsorted(_FIRST_KEYS[_FIRST_DELTA])],
        )
        frequencies = batch.frequencies[: len(keys)]
        places, columns = self.columns(keys)
        seen = columns < len(self.keys)
        # An n-gram matters only once it is shared, so none is rarer than one that two texts hold.
        spread = np.maximum(self.frequencies[columns * seen] * seen, 2).astype(np.float32)
        total = np.float32(self.size[0] + 1)
        idf_power = (np.log(total / spread) + 0.5) / (np.log(total / 2) + 0.5)
        worth = np.repeat(127 * idf_power ** _IDF_POWERS[keys >> FAMILY_SHIFT], frequencies)
        counts, owners = batch.counts[: len(worth)].astype(np.float32), batch.owners[: len(worth)]
        weights = np.rint(worth * counts / (counts + 1))

        squares = np.zeros((size, len(FAMILIES)), np.float32)
        offsets = np.append(0, np.cumsum(frequencies, dtype=np.int64))
        bounds = offsets[keys.searchsorted(_FIRST_KEYS[: _FIRST_DELTA + 1])]
        for family, (start, end) in enumerate(pairwise(bounds)):
            squares[:, family] = np.bincount(owners[start:end], weights[start:end] ** 2, size)
        by_key = sparse.csc_array(
            (weights.astype(np.int8), owners.astype(np.int32), offsets.astype(np.int32)),
            shape=(size, len(keys)),
        )
        dense = np.zeros((size, len(self.dense_keys)), np.int8)
        dense[:, places[places >= 0]] = by_key[:, places >= 0].toarray()
        rare = by_key[:, places < 0].tocsr()

        usual = self.trend[0] + self.trend[1] * np.log1p(batch.lengths)[:, None]
        deltas = np.clip((self._frequencies(batch) - usual) / self.trend[2], -4, 4)
        # Roots keep one outlying frequency from deciding a cosine.
        roots = np.copysign(np.sqrt(np.abs(deltas)), deltas)
        dense[:, self.layout.dense[_FIRST_DELTA] :] = np.rint(roots * 63)
        for family in range(_FIRST_DELTA, len(FAMILIES)):
            values = dense[:, self.layout.dense[family] : self.layout.dense[family + 1]]
            squares[:, family] = np.square(values, dtype=np.float32).sum(axis=1)
        scales = np.reciprocal(np.sqrt(np.maximum(squares, 1)))
        rare_columns = columns[places < 0].astype(np.int32)[rare.indices]
        return Vectors(
            dense, rare.indptr.astype(np.int64), rare_columns, rare.data, scales, batch.lengths
        )

    def _frequencies(self, batch: BatchCounts) -> Float32Array:
        """The Delta columns before standardising: roots of uses per word."""
        keys = self.dense_keys[self.layout.dense[_FIRST_DELTA] :]
        skipped = batch.keys.searchsorted(_FIRST_KEYS[_FIRST_DELTA])
        places = np.repeat(_find(keys, batch.keys[skipped:]), batch.frequencies[skipped:])
        entries = slice(len(batch.owners) - len(places), None)
        # The spare last column takes the n-grams that are not among the commonest.
        uses = np.zeros((len(batch.lengths), len(keys) + 1), np.float32)
        uses[batch.owners[entries], places] = batch.counts[entries]
        roots: Float32Array = np.sqrt(uses[:, :-1] / (batch.lengths[:, None] + 1))
        return roots

    def _trend(self, batches: Sequence[BatchCounts]) -> Float32Array:
        """Short texts lack most n-grams, which must not pass for something they have in common."""
        values = np.concatenate([self._frequencies(batch) for batch in batches])
        lengths = np.log1p(np.concatenate([batch.lengths for batch in batches]))
        centred = lengths - lengths.mean()
        slope = centred @ values / (centred @ centred + 4)
        level = values.mean(axis=0) - slope * lengths.mean()
        deviation = (values - level - slope * lengths[:, None]).std(axis=0)
        return np.array([level, slope, deviation + 1e-3], np.float32)


def _find(known: Keys, keys: Keys) -> Ints:
    """Each key's place among the sorted `known`, or -1."""
    if not len(known):
        return np.full(len(keys), -1)
    places = np.minimum(known.searchsorted(keys), len(known) - 1)
    return np.where(known[places] == keys, places, -1)
