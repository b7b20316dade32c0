"""The learned style encoder, which maps a text to a vector that is close to its author's.

It is a linear map of hashed n-gram counts, as in fastText (Joulin et al. 2017), trained with a
contrastive loss on English texts by `training/encoder.py`. It holds hashes and no words.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from safetensors import numpy as safetensors

from authclust.linking import models
from authclust.linking.pairs import Float32Array, Int8Array, Ints
from authclust.linking.style.families import Sequences
from authclust.linking.style.kernels import count_slots, ngram_keys, weighted_sums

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


def slots(sequences: Sequences, labels: Ints) -> Ints:
    """Return a number for each n-gram of a batch of texts: its slot above `LABEL_BITS`, and below
    that the label of its first character."""
    found = []
    for number, (read, sizes) in enumerate(_READ, 1):
        values, starts, _ = read(sequences)
        owners, seed = sequences.tokens.owners[starts], 1 + (number << 40)
        found.append(ngram_keys(values, owners, labels[starts], np.array(sizes), seed, SLOT_BITS))
    return np.concatenate(found)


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
        owners, width = sequences.tokens.owners, len(self.vocabulary)
        found = count_slots(slots(sequences, owners), self._columns, owners[-1] + 1, width)
        (offsets, columns, counts), coverage = found
        matrix = offsets, columns, np.log1p(counts) * self.scales[columns]
        return weighted_sums(matrix, self.weights), coverage

    @cached_property
    def _columns(self) -> NDArray[np.int32]:
        return columns_by_slot(self.vocabulary)


@cache
def shipped_encoder() -> Encoder:
    return Encoder.load(models.folder / models.ENCODER)
