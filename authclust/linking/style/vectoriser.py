"""Turn n-gram counts into vectors, with weights that are learnt from the corpus.

Most families are weighted by TF-IDF, with a saturating term frequency. Three use Cosine Delta
(Smith and Aldridge 2011; Evert et al. 2017): the standardised frequencies of the commonest n-grams.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from authclust.linking.pairs import Float32Array, Ints
from authclust.linking.shards import Columns, map_shards
from authclust.linking.style import kernels
from authclust.linking.style.counts import BATCH, BatchCounts, common_words, count, vocabulary
from authclust.linking.style.families import FAMILIES, FAMILY_SHIFT, Keys
from authclust.linking.style.tokens import Hashes
from authclust.linking.style.vectors import ENCODER, FIRST_DELTA, Layout, Vectors

# Above this share of the documents, an n-gram is cheaper to multiply as a dense column.
_DENSE_SHARE = 0.05
_UNSEEN_BITS = 15
_FIRST_KEYS = np.arange(len(FAMILIES) + 1, dtype=np.uint32) << FAMILY_SHIFT
_IDF_POWERS = np.array([family.idf_power for family in FAMILIES], np.float32)


@dataclass(frozen=True)
class Vectoriser:
    size: Ints
    """The number of documents, and then the number of the encoder's dimensions."""
    common: Hashes
    """The corpus's commonest words."""
    keys: Keys
    frequencies: NDArray[np.int32]
    """Each key's document frequency."""
    dense_keys: Keys
    trend: Float32Array
    """For each Delta column: its usual value as a line in log length, and its deviation."""

    @classmethod
    def fit(cls, texts: Sequence[str], *, sample: int) -> tuple[Self, Vectors]:
        """Learn from normalised texts, none of them empty, and also return their vectors.

        The common words and the Delta statistics come from the first `sample` texts.
        """
        common = common_words(texts[:sample])
        batches = count(texts, common)
        keys, frequencies = vocabulary(batches)
        chosen, bounds = [], pairwise(keys.searchsorted(_FIRST_KEYS))
        for family, (start, end) in zip(FAMILIES, bounds, strict=True):
            least = 2 if family.commonest else max(4, _DENSE_SHARE * len(texts))
            often = start + np.flatnonzero(frequencies[start:end] >= least)
            order = np.argsort(-frequencies[often], kind="stable")
            chosen.append(often[order][: family.commonest or None])
        size = np.array([len(texts), batches[0].embeddings.shape[1]])
        dense_keys = np.sort(keys[np.concatenate(chosen)])
        vectoriser = cls(size, common, keys, frequencies, dense_keys, np.zeros(0, np.float32))
        vectoriser = replace(vectoriser, trend=vectoriser._trend(batches[: -(-sample // BATCH)]))
        return vectoriser, vectoriser._weigh_all(batches)

    def transform(self, texts: Sequence[str]) -> Vectors:
        """Return the vectors of further normalised texts."""
        return self._weigh_all(count(texts, self.common))

    @cached_property
    def layout(self) -> Layout:
        unseen = len(self.keys) + (np.arange(1, len(FAMILIES) + 1) << _UNSEEN_BITS)
        dense = self.dense_keys.searchsorted(_FIRST_KEYS)
        rare = np.append(self.keys.searchsorted(_FIRST_KEYS), unseen)
        return Layout(np.append(dense, dense[-1] + self.size[1]), rare)

    def columns(self, keys: Keys) -> tuple[Ints, Ints]:
        """Return each key's dense column, or -1, and the sparse column that it has otherwise."""
        known = kernels.find(self.keys, keys)
        unseen = len(self.keys) + (keys >> (FAMILY_SHIFT - _UNSEEN_BITS))
        return kernels.find(self.dense_keys, keys), np.where(known < 0, unseen, known)

    def _weigh_all(self, batches: Sequence[BatchCounts]) -> Vectors:
        found = map_shards(_weigh, batches, self, name="Weighing", total=len(batches))
        return Vectors.of(found.columns)

    def delta_frequencies(self, batch: BatchCounts) -> Float32Array:
        """Return the Delta columns before they are standardised: the roots of uses per word."""
        keys = self.dense_keys[self.layout.dense[FIRST_DELTA] :]
        skipped = batch.keys.searchsorted(_FIRST_KEYS[FIRST_DELTA])
        places = np.repeat(kernels.find(keys, batch.keys[skipped:]), batch.frequencies[skipped:])
        entries = slice(len(batch.owners) - len(places), None)
        # The spare last column takes the n-grams that are not among the commonest.
        uses = np.zeros((len(batch.lengths), len(keys) + 1), np.float32)
        uses[batch.owners[entries], places] = batch.counts[entries]
        roots: Float32Array = np.sqrt(uses[:, :-1] / (batch.lengths[:, None] + 1))
        return roots

    def _trend(self, batches: Sequence[BatchCounts]) -> Float32Array:
        """Short texts lack most n-grams, which must not pass for something they have in common."""
        values = np.concatenate([self.delta_frequencies(batch) for batch in batches])
        lengths = np.log1p(np.concatenate([batch.lengths for batch in batches]))
        centred = lengths - lengths.mean()
        slope = centred @ values / (centred @ centred + 4)
        level = values.mean(axis=0) - slope * lengths.mean()
        deviation = (values - level - slope * lengths[:, None]).std(axis=0)
        return np.array([level, slope, deviation + 1e-3], np.float32)


def _weigh(batch: BatchCounts, vectoriser: Vectoriser) -> Columns:
    keys = batch.keys[: batch.keys.searchsorted(_FIRST_KEYS[FIRST_DELTA])]
    families, bounds = keys >> FAMILY_SHIFT, vectoriser.layout.dense
    places, columns = vectoriser.columns(keys)
    seen = columns < len(vectoriser.keys)
    # An n-gram matters only once it is shared, so none is rarer than one that two texts hold.
    frequencies = np.maximum(vectoriser.frequencies[columns * seen] * seen, 2).astype(np.float32)
    total = np.float32(vectoriser.size[0] + 1)
    idf = (np.log(total / frequencies) + 0.5) / (np.log(total / 2) + 0.5)
    dense = np.zeros((len(batch.lengths), bounds[-1]), np.int8)
    squares = np.zeros((len(dense), ENCODER + 1), np.float32)
    by_key = batch.frequencies, families, places, columns, 127 * idf ** _IDF_POWERS[families]
    rare = kernels.weigh(by_key, batch.owners, batch.counts, dense, squares)

    level, slope, deviation = vectoriser.trend
    usual = level + slope * np.log1p(batch.lengths)[:, None]
    deltas = np.clip((vectoriser.delta_frequencies(batch) - usual) / deviation, -4, 4)
    # Roots keep one outlying frequency from deciding a cosine.
    roots = np.copysign(np.sqrt(np.abs(deltas)), deltas)
    dense[:, bounds[FIRST_DELTA] :] = np.hstack((np.rint(roots * 63), batch.embeddings))
    for at in range(FIRST_DELTA, ENCODER + 1):
        squares[:, at] = np.square(dense[:, bounds[at] : bounds[at + 1]], dtype="f4").sum(axis=1)
    scales = np.reciprocal(np.sqrt(np.maximum(squares, 1)))
    return Vectors(dense, *rare, scales, batch.lengths, batch.coverage).as_shard()
