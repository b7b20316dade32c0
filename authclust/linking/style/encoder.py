"""The learned style encoder, which maps a text to a vector that is close to its author's.

It is a linear map of hashed n-gram counts, as in fastText (Joulin et al. 2017), trained with a
contrastive loss on English texts by `authclust.training.encoder`. It holds hashes and no words.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from safetensors import numpy as safetensors

from authclust.linking.pairs import Float32Array, Int8Array, Ints
from authclust.linking.style.families import Sequences, ngram_hashes
from authclust.linking.style.kernels import count_slots, weighted_sums

WEIGHTS = Path(__file__).with_name("encoder.safetensors")
SLOT_BITS = 23
"""An n-gram is known by so many bits of its hash, which are called its slot."""

_READ = (
    (Sequences.characters, (1, 2, 3, 4)),
    (Sequences.words, (1, 2)),
    (Sequences.cased_words, (1,)),
    (Sequences.word_shapes, (2, 3, 4)),
    (Sequences.punctuation, (2, 3)),
    (Sequences.openers, (1,)),
    (Sequences.edges, (1,)),
)


def slots(sequences: Sequences) -> tuple[Ints, Ints]:
    """Return the slot of each n-gram in a batch of texts, and the character where it starts."""
    found, starts = [], []
    for seed, (read, sizes) in enumerate(_READ, 2):
        for hashes, owners, first, _ in ngram_hashes(sequences, read, sizes, seed=seed):
            found.append((hashes[owners >= 0] >> (64 - SLOT_BITS)).view(np.int64))
            starts.append(first[owners >= 0])
    return np.concatenate(found), np.concatenate(starts)


def columns_by_slot(vocabulary: NDArray[np.int32]) -> NDArray[np.int32]:
    """Return a table from every slot to its place in the vocabulary, or to -1."""
    table = np.full(1 << SLOT_BITS, -1, np.int32)
    table[vocabulary] = np.arange(len(vocabulary))
    return table


@dataclass(frozen=True, eq=False)
class Encoder:
    vocabulary: NDArray[np.int32]
    """The slots that have weights, of shape (n_slots,)."""
    weights: Int8Array
    scales: Float32Array
    """A slot's vector is its row of `weights`, of shape (n_slots, n_dimensions), times this."""

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**safetensors.load_file(path))

    def save(self, path: Path) -> None:
        arrays = {name: getattr(self, name) for name in ("vocabulary", "weights", "scales")}
        path.write_bytes(safetensors.save(arrays))

    def encode(self, sequences: Sequences) -> tuple[Float32Array, Float32Array]:
        """Return each text's embedding, of shape (n_texts, n_dimensions), and its coverage.

        Coverage is the share of a text's n-grams that the encoder knows. It is low in other
        languages, and so tells the scorer when to ignore the embedding.
        """
        found, starts = slots(sequences)
        rows, size = sequences.tokens.owners[starts], sequences.tokens.owners[-1] + 1
        offsets, columns, counts = count_slots(rows, self._columns[found], size, len(self.scales))
        known = np.diff(np.append(0, np.cumsum(counts, dtype=float))[offsets])
        matrix = offsets, columns, np.log1p(counts) * self.scales[columns]
        return weighted_sums(matrix, self.weights), (known / np.bincount(rows)).astype(np.float32)

    @cached_property
    def _columns(self) -> NDArray[np.int32]:
        return columns_by_slot(self.vocabulary)


@cache
def shipped_encoder() -> Encoder:
    return Encoder.load(WEIGHTS)
