"""Turn labelled corpora into `style`'s training examples, by the path that linking takes."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from authclust.linking.method import Text
from authclust.linking.pairs import BoolArray, Float32Array, Ints
from authclust.linking.reuse import find_shared_text
from authclust.linking.style.encoder import Encoder
from authclust.linking.style.features import (
    CORPUS_FEATURES,
    Graph,
    Neighbourhood,
    features,
    initial_logits,
)
from authclust.linking.style.featuriser import Featuriser, PairBatch
from authclust.linking.style.model import Model
from authclust.linking.style.tokens import normalise
from authclust.training.sampling import Pool
from authclust.training.stacking import Features, fit_rounds

ROUNDS = 3
# Pairs outside the graph are nearly all easy, so this many for each document stand for the rest.
_FAR_PAIRS = 10


@dataclass(frozen=True)
class CorpusExample:
    batch: PairBatch
    same: BoolArray
    weights: Float32Array

    @classmethod
    def of(
        cls,
        corpus: Pool,
        weight: float,
        random: np.random.Generator,
        encoder: Encoder | None = None,
    ) -> Self | None:
        """Featurise a corpus. Returns `None` if it has next to nothing to compare."""
        texts, authors = in_order(corpus)
        read = _unshared(texts)
        if len(read) < 3:
            return None
        _, batch = Featuriser.fit_transform(list(read.values()), encoder=encoder)
        pairs, authors, size = batch.similarities, authors[list(read)], len(read)
        same = authors[pairs.first] == authors[pairs.second]
        share = min(_FAR_PAIRS * size / max(int(np.sum(~batch.near)), 1), 1)
        kept = batch.near | (random.random(len(same)) < share)
        # Unweighted, the few large and dense corpora would hold nearly all of the loss.
        weight /= size**0.75 * np.sqrt(1 + same.sum() / size)
        weights = np.where(batch.near[kept], weight, weight / share).astype(np.float32)
        return cls(
            replace(batch, similarities=pairs[kept], near=batch.near[kept]), same[kept], weights
        )

    def initial_logits(self) -> Float32Array:
        return initial_logits(self.batch.similarities.candidate_score)

    def features(self, logits: Float32Array) -> Features:
        batch = self.batch
        graph = Graph.of(batch.similarities, batch.near, 0)
        graph.logits[:, 0] = logits[batch.near]
        around = Neighbourhood(graph, len(batch.document_features), round_=0)
        shared = around, batch.document_features, np.append(batch.corpus_features, around.summary())
        return lambda chosen: features(batch.similarities[chosen], logits[chosen], *shared)


def fit(
    folds: Sequence[Sequence[CorpusExample]],
    random: np.random.Generator,
    *,
    rows: int = 1_600_000,
    steps: int = 12_000,
    start: Model | None = None,
) -> Model:
    """Fit `style`'s networks, anew or by adjusting `start`. See `fit_rounds`."""
    starts = start.rounds if start else (None,) * ROUNDS
    rounds = fit_rounds(
        folds, random, starts=starts, corpus_features=CORPUS_FEATURES, rows=rows, steps=steps
    )
    # What is measured must be what is saved, and saving rounds the numbers.
    return Model.from_json(Model(rounds).to_json())


def in_order(corpus: Pool) -> tuple[list[Text], Ints]:
    """Return a corpus in the order in which a method is given it, and each text's author."""
    rows = [(text, author) for author, texts in enumerate(corpus) for text in texts]
    rows.sort(key=lambda row: hashlib.sha256(row[0].encode()).digest())
    return [Text(text) for text, _ in rows], np.array([author for _, author in rows], np.int64)


def _unshared(texts: Sequence[Text]) -> dict[int, str]:
    found = find_shared_text(texts)
    originals = np.flatnonzero(found.representative == np.arange(len(texts))).tolist()
    read = {at: normalise(replace(texts[at], ignored=found.spans[at])) for at in originals}
    return {at: text for at, text in read.items() if text}
