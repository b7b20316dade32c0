"""Turn labelled corpora into `style`'s training examples, by the path that linking takes."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from authclust.linking.pairs import BoolArray, Float32Array, Ints
from authclust.linking.style.features import Graph, Neighbourhood, features, initial_logits
from authclust.linking.style.featuriser import (
    CORPUS_FEATURE_NAMES,
    DOCUMENT_FEATURE_NAMES,
    MEAN_COSINE,
    PairBatch,
    familiarity,
)
from authclust.linking.style.similarities import ENCODER_COSINE, ENCODER_SCORE, candidate_weights
from authclust.tuning.trials import featurised
from training.episodes import Episode
from training.stacking import Features

# Pairs outside the graph are nearly all easy, so this many for each document stand for the rest.
_FAR_PAIRS = 6
_OWN_MEAN = DOCUMENT_FEATURE_NAMES.index("mean cosine of the encoder, less the corpus's")
_DEVIATION = CORPUS_FEATURE_NAMES.index("deviation of the encoder's cosine")


@dataclass(frozen=True)
class CorpusExample:
    episode: Episode
    """What it was made from, without the texts."""
    batch: PairBatch
    authors: Ints
    far_weight: float
    """How many pairs each pair outside the graph stands for."""

    @classmethod
    def of(cls, episode: Episode, random: np.random.Generator) -> Self | None:
        """Featurise an episode. Returns `None` if it has next to nothing to compare."""
        if not (found := featurised(episode.corpus, episode.genres)):
            return None
        batch, authors = found
        share = min(_FAR_PAIRS * len(authors) / max(int(np.sum(~batch.near)), 1), 1)
        kept = batch.near | (random.random(len(batch.near)) < share)
        batch = replace(batch, similarities=batch.similarities[kept], near=batch.near[kept])
        return cls(replace(episode, corpus=(), genres={}), batch, authors, 1 / share)

    @property
    def same(self) -> BoolArray:
        pairs = self.batch.similarities
        return np.asarray(self.authors[pairs.first] == self.authors[pairs.second])

    @property
    def ranks(self) -> bool:
        return self.episode.ranks

    @property
    def counts(self) -> Float32Array:
        return np.where(self.batch.near, np.float32(1), np.float32(self.far_weight))

    @property
    def weights(self) -> Float32Array:
        """Unweighted, the few large and dense corpora would hold nearly all of the loss."""
        size = len(self.authors)
        return self.counts * float(
            self.episode.weight / (size**0.5 * (1 + self.same.sum() / size) ** 0.5)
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
        # What the encoder loses of the author, it makes up with the subject and the genre.
        alike = np.clip(values @ candidate_weights(0) / 2, -3, 3)
        alike = 0.8 * alike / (alike.std() + 0.1) + random.normal(0, 0.6, len(pairs))
        values[:, ENCODER_SCORE] = kept * values[:, ENCODER_SCORE] + (1 - kept**2) ** 0.5 * alike
        values[:, ENCODER_COSINE] *= 1 - shift
        values[:, ENCODER_COSINE] += random.uniform(0.1, 0.5) * shift * alike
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

    def neighbourhood(self, logits: Float32Array) -> Neighbourhood:
        graph = Graph.of(self.batch.similarities, self.batch.near, 0)
        graph.logits[:, 0] = logits[self.batch.near]
        return Neighbourhood(graph, len(self.authors), round_=0)

    def features(self, logits: Float32Array) -> Features:
        batch, around = self.batch, self.neighbourhood(logits)
        shared = around, batch.document_features, np.append(batch.corpus_features, around.summary())
        return lambda chosen: features(batch.similarities[chosen], logits[chosen], *shared)
