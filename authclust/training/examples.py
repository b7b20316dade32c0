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
from authclust.linking.style.featuriser import (
    CORPUS_FEATURE_NAMES,
    DOCUMENT_FEATURE_NAMES,
    MEAN_COSINE,
    Featuriser,
    PairBatch,
    familiarity,
)
from authclust.linking.style.model import Model
from authclust.linking.style.similarities import ENCODER_COSINE, ENCODER_SCORE, candidate_weights
from authclust.linking.style.tokens import normalise
from authclust.training.sampling import Pool
from authclust.training.stacking import Features, fit_rounds

ROUNDS = 3
# Pairs outside the graph are nearly all easy, so this many for each document stand for the rest.
_FAR_PAIRS = 10
_OWN_MEAN = DOCUMENT_FEATURE_NAMES.index("mean cosine of the encoder, less the corpus's")
_DEVIATION = CORPUS_FEATURE_NAMES.index("deviation of the encoder's cosine")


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

    def in_unfamiliar_genre(self, shift: float, random: np.random.Generator) -> Self:
        """Change the encoder's features as a kind of text that it has never seen would.

        There, all embeddings lean one way by `shift`, some more than others, and what is left
        of them says less about the author. A model that never saw this would take such a corpus
        for one writer's, since all its texts are close.
        """
        batch, pairs = self.batch, self.batch.similarities
        kept = random.uniform(1 - shift, 1)
        leaning = random.normal(
            0, random.uniform(0.04, 0.16) * shift**0.5, len(batch.document_features)
        )
        values, documents = pairs.values.copy(), batch.document_features.copy()
        noise = random.normal(0, (1 - kept**2) ** 0.5, len(pairs))
        values[:, ENCODER_SCORE] = kept * values[:, ENCODER_SCORE] + noise
        values[:, ENCODER_COSINE] *= 1 - shift
        values[:, ENCODER_COSINE] += leaning[pairs.first] + leaning[pairs.second]
        documents[:, _OWN_MEAN] = (1 - shift) * documents[:, _OWN_MEAN] + leaning
        corpus = batch.corpus_features.copy()
        corpus[MEAN_COSINE] = shift + (1 - shift) * corpus[MEAN_COSINE]
        deviation = (1 - shift) * (np.exp(corpus[_DEVIATION]) - 0.01)
        corpus[_DEVIATION] = np.log(np.hypot(deviation, 2**0.5 * leaning.std()) + 0.01)
        pairs = replace(
            pairs, values=values, candidate_score=values @ candidate_weights(familiarity(corpus))
        )
        return replace(self, batch=PairBatch(pairs, batch.near, documents, corpus))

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
    learning_rate: float | None = None,
) -> Model:
    """Fit `style`'s networks, anew or by adjusting `start`. See `fit_rounds`."""
    starts = start.rounds if start else (None,) * ROUNDS
    rounds = fit_rounds(
        folds,
        random,
        starts=starts,
        corpus_features=CORPUS_FEATURES,
        rows=rows,
        steps=steps,
        learning_rate=learning_rate,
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
