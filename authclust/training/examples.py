"""Turn a labelled corpus into what the model is fitted on, by the path that linking takes."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from authclust.linking.method import Text
from authclust.linking.pairs import BoolArray, Float32Array, Ints
from authclust.linking.reuse import find_shared_text
from authclust.linking.style.featuriser import Featuriser, PairBatch
from authclust.linking.style.tokens import normalise
from authclust.training.sampling import Pool

# Pairs outside the graph are nearly all easy, so this many a document stand for the rest.
_FAR_PAIRS = 10


@dataclass(frozen=True)
class Example:
    batch: PairBatch
    same: BoolArray
    weights: Float32Array
    """What each pair counts for in the loss."""


def in_order(corpus: Pool) -> tuple[list[Text], Ints]:
    """A corpus as a method is given it, and each text's author."""
    rows = [(text, author) for author, texts in enumerate(corpus) for text in texts]
    rows.sort(key=lambda row: hashlib.sha256(row[0].encode()).digest())
    return [Text(text) for text, _ in rows], np.array([author for _, author in rows], np.int64)


def survey(corpus: Pool) -> tuple[PairBatch, Ints] | None:
    """The model's input and each row's author; `None` if there is next to nothing to compare."""
    texts, authors = in_order(corpus)
    read = _unshared(texts)
    if len(read) < 3:
        return None
    return Featuriser.of(list(read.values()))[1], authors[list(read)]


def example(batch: PairBatch, authors: Ints, weight: float, random: np.random.Generator) -> Example:
    size, same = (
        len(authors),
        authors[batch.similarities.first] == authors[batch.similarities.second],
    )
    share = min(_FAR_PAIRS * size / max(int(np.sum(~batch.near)), 1), 1)
    kept = batch.near | (random.random(len(same)) < share)
    # Unweighted, the few large and dense corpora would hold nearly all of the loss.
    weight /= size**0.75 * np.sqrt(1 + same.sum() / size)
    weights = np.where(batch.near[kept], weight, weight / share).astype(np.float32)
    return Example(
        replace(batch, similarities=batch.similarities[kept], near=batch.near[kept]),
        same[kept],
        weights,
    )


def _unshared(texts: Sequence[Text]) -> dict[int, str]:
    found = find_shared_text(texts)
    originals = np.flatnonzero(found.representative == np.arange(len(texts))).tolist()
    read = {at: normalise(replace(texts[at], ignored=found.spans[at])) for at in originals}
    return {at: text for at, text in read.items() if text}
