"""Train the style encoder with the InfoNCE loss (van den Oord et al. 2018).

Each step takes two samples of each of many authors, from different texts, and draws them together
and away from the other authors of the same source. Negatives from other sources would only teach
the genre. Row-wise Adagrad updates the sparse embedding table.
"""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special
from threadpoolctl import threadpool_limits

from authclust.core.progress import stage
from authclust.linking.compiled import Array, compiled
from authclust.linking.method import Text
from authclust.linking.pairs import Float32Array, Ints
from authclust.linking.style.encoder import SLOT_BITS, Encoder, columns_by_slot, slots
from authclust.linking.style.families import Sequences
from authclust.linking.style.kernels import LABEL_BITS, Sparse, count_slots
from authclust.linking.style.tokens import normalise, tokenise
from authclust.tuning.sampling import Pool

_AUTHORS = 512
"""So many are in a step, and at most half of them are of one source."""
_CHUNK = 160
"""A sample is a run of chunks of so many characters, so that its counts are a sum of rows."""
_MOST_CHARACTERS = 2400
_SAMPLE_CHUNKS = (1.5, 12)
_DROPOUT = 0.5
_SCALE = 14
_LEARNING_RATE = 0.03


@dataclass(frozen=True)
class _Source:
    """One source's authors, as n-gram counts by chunk."""

    counts: Any
    texts: list[Ints]
    """For each author, the first chunk of each of their texts, and then the end of the last."""

    @classmethod
    def of(cls, pool: Pool, columns: NDArray[np.int32]) -> Self:
        parts, texts, start, width = [], [], 0, int(columns.max()) + 1
        for author in pool:
            tokens = tokenise(author)
            sizes = np.array([len(text) + 1 for text in author])
            chunks = np.maximum(np.rint(sizes / _CHUNK), 1).astype(np.int64)
            firsts = np.append(0, np.cumsum(chunks))
            owners = tokens.owners
            places = np.arange(len(owners)) - (np.cumsum(sizes) - sizes)[owners]
            labels = firsts[owners] + places * chunks[owners] // sizes[owners]
            counts, _ = count_slots(slots(Sequences(tokens), labels), columns, firsts[-1], width)
            parts.append(sparse.csr_array(counts[::-1], (firsts[-1], width), copy=True))
            texts.append(start + firsts)
            start += firsts[-1]
        return cls(sparse.vstack(parts, format="csr"), texts)

    def samples(self, authors: Ints, random: np.random.Generator) -> Any:
        """Return the counts of two samples of each author. Short texts are joined, and a random
        share of each sample's n-grams is dropped."""
        least, most = np.log(_SAMPLE_CHUNKS)
        lengths = np.exp(random.uniform(least, most, (len(authors), 2))).round()
        chosen: list[int] = []
        offsets = [0]
        for author, wanted in zip(authors.tolist(), lengths.astype(int).tolist(), strict=True):
            firsts = self.texts[author].tolist()
            order, where = random.permutation(len(firsts) - 1).tolist(), random.random()
            for side, length in enumerate(wanted):
                for text in order[side::2]:
                    size = min(firsts[text + 1] - firsts[text], length)
                    start = firsts[text] + int(where * (firsts[text + 1] - firsts[text] - size + 1))
                    chosen += range(start, start + size)
                    if len(chosen) - offsets[-1] > length / 3:
                        break
                offsets.append(len(chosen))
        width = self.counts.shape[1]
        # Each sample reads the mask from another place, so that each loses other n-grams.
        kept = random.random(2 * width, np.float32) > _DROPOUT
        shifts = random.integers(width, size=len(offsets))
        chunks = self.counts.indptr, self.counts.indices, self.counts.data
        sums = _sum_rows(chunks, np.array(chosen), np.array(offsets), kept, shifts)
        return sparse.csr_array(sums[::-1], (len(offsets) - 1, width))


def train_encoder(
    pools: Mapping[str, Pool],
    *,
    seed: int,
    steps: int,
    size: int = 98_304,
    dimensions: int = 192,
) -> Encoder:
    """Train on the authors of each source. The vocabulary is the `size` commonest n-grams."""
    random = np.random.default_rng(seed)
    read = [_readable(pool) for pool in pools.values()]
    vocabulary, idf = _vocabulary(read, size)
    columns = columns_by_slot(vocabulary)
    sources = [_Source.of(pool, columns) for pool in read]
    return _trained(sources, vocabulary, idf, random, steps, dimensions)


def _trained(
    sources: list[_Source],
    vocabulary: NDArray[np.int32],
    idf: Float32Array,
    random: np.random.Generator,
    steps: int,
    dimensions: int,
) -> Encoder:
    table = random.standard_normal((len(vocabulary), dimensions), np.float32) * 0.02
    squares, roots = np.full(len(table), 1e-12, np.float32), np.sqrt(idf)
    # One thread draws the next step's samples while the other learns from this step's.
    with (
        stage("Training the encoder", steps) as advance,
        threadpool_limits(1),
        ThreadPoolExecutor(1) as thread,
    ):
        coming = thread.submit(_batch, sources, random)
        for step in range(steps):
            counts, origins = coming.result()
            coming = thread.submit(_batch, sources, random)
            values = np.log1p(counts.data) * np.repeat(roots, np.diff(counts.indptr))
            arrays = counts.indptr, counts.indices, values, table
            slopes = loss_gradient(_embed(*arrays, counts.shape[0]), origins)
            _adagrad(*arrays, squares, slopes, _LEARNING_RATE * min(1, 3 * (1 - step / steps)))
            advance(1)
    scales = np.abs(table).max(axis=1) / 127
    return Encoder(vocabulary, np.rint(table / scales[:, None]).astype("i1"), scales * roots)


def _readable(pool: Pool) -> Pool:
    """Normalise the texts, and keep the authors who have two."""
    read = ({normalise(Text(text))[:_MOST_CHARACTERS] for text in texts} - {""} for texts in pool)
    return [sorted(texts) for texts in read if len(texts) > 1]


def _vocabulary(pools: list[Pool], size: int) -> tuple[NDArray[np.int32], Float32Array]:
    """Return the slots that most authors use, and the inverse of their author frequency."""
    authors = [texts[:4] for pool in pools for texts in pool]
    frequencies = np.zeros(1 << SLOT_BITS, np.int32)
    for texts in authors:
        tokens = tokenise(texts)
        # A repeated index is counted once.
        frequencies[slots(Sequences(tokens), tokens.owners) >> LABEL_BITS] += 1
    best = np.argsort(-frequencies, kind="stable")[: min(size, np.count_nonzero(frequencies))]
    return best.astype(np.int32), (np.log(len(authors) / frequencies[best]) + 1).astype(np.float32)


def _batch(sources: list[_Source], random: np.random.Generator) -> tuple[Any, Ints]:
    """Return the counts of a step's samples in CSC form, and the source of each."""
    sizes = np.array([len(source.texts) for source in sources])
    # A large source is drawn more often, though not in proportion, and a small one only in part.
    chances = np.maximum(sizes, 600) ** 0.8
    parts, origins = [], list[int]()
    for at in random.choice(len(sizes), len(sizes), replace=False, p=chances / chances.sum()):
        if count := min(-(-sizes[at] // 2), _AUTHORS // 2, _AUTHORS - len(origins) // 2):
            authors = random.choice(sizes[at], count, replace=False)
            parts.append(sources[at].samples(authors, random))
            origins += [at] * 2 * count
    return sparse.vstack(parts, format="csr").tocsc(), np.array(origins)


def loss_gradient(embeddings: Float32Array, origins: Ints) -> Float32Array:
    """Return the gradient of the cross-entropy in the embeddings.

    Rows 2k and 2k + 1 are by one author, and each must pick the other among its source's.
    """
    norms = np.sqrt(np.square(embeddings).sum(axis=1, keepdims=True) + 1e-9)
    units, slopes = embeddings / norms, np.empty_like(embeddings)
    for origin in np.unique(origins):
        own = units[origins == origin]
        logits, rows = _SCALE * own @ own.T, np.arange(len(own))
        logits[rows, rows] = -50
        errors = special.softmax(logits, axis=1)
        errors[rows, rows ^ 1] -= 1
        slopes[origins == origin] = _SCALE * (errors + errors.T) @ own
    return np.asarray((slopes - units * (slopes * units).sum(axis=1, keepdims=True)) / norms)


@compiled
def _sum_rows(matrix: Sparse, rows: Array, bounds: Array, kept: Array, shifts: Array) -> Sparse:
    """Add up each range of `rows`, in the columns that `kept` has from that range's shift on."""
    starts, columns, values = matrix
    room = (starts[rows + 1] - starts[rows]).sum()
    found, sums = np.empty(room + 1, np.int32), np.empty(room, np.float32)
    offsets, totals = np.zeros(len(bounds), np.int32), np.zeros(len(kept) // 2, np.float32)
    for sample in range(len(bounds) - 1):
        used, own = offsets[sample], kept[shifts[sample] :]
        for row in rows[bounds[sample] : bounds[sample + 1]]:
            for entry in range(starts[row], starts[row + 1]):
                found[used] = column = np.uint32(columns[entry])
                used += own[column] & (totals[column] == 0)
                totals[column] += own[column] * values[entry]
        for at in range(offsets[sample], used):
            sums[at], totals[found[at]] = totals[found[at]], 0
        offsets[sample + 1] = used
    return offsets, found[: offsets[-1]], sums[: offsets[-1]]


@compiled
def _embed(offsets: Array, rows: Array, values: Array, table: Array, size: int) -> Float32Array:
    """Multiply a matrix in CSC form by the table, which reads each of the table's rows once."""
    embeddings = np.zeros((size, table.shape[1]), np.float32)
    for slot in range(len(table)):
        vector = table[slot]
        for entry in range(offsets[slot], offsets[slot + 1]):
            value, total = values[entry], embeddings[rows[entry]]
            for at in range(len(vector)):
                total[at] += value * vector[at]
    return embeddings


@compiled
def _adagrad(
    offsets: Array,
    rows: Array,
    values: Array,
    table: Array,
    squares: Array,
    slopes: Array,
    rate: float,
) -> None:
    """Carry the embeddings' gradient back to the table's rows, and update those in place."""
    gradient = np.zeros(table.shape[1], np.float32)
    for slot in np.flatnonzero(np.diff(offsets)):
        gradient[:] = 0
        for entry in range(offsets[slot], offsets[slot + 1]):
            value, slope = values[entry], slopes[rows[entry]]
            for at in range(len(gradient)):
                gradient[at] += value * slope[at]
        square, vector = np.float32(0), table[slot]
        for at in range(len(gradient)):
            square += gradient[at] * gradient[at]
        squares[slot] += square / len(gradient)
        size = np.float32(rate / np.sqrt(squares[slot]))
        for at in range(len(gradient)):
            vector[at] -= size * gradient[at]
