"""Score pairs by stacked networks.

Each round's network sees a pair's features, and the last round's logits on the graph of nearest
neighbours. This is stacked graphical learning (Kou and Cohen 2007): two short texts that say
little about each other can both be close to the same third texts.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from authclust.core.records import SURE
from authclust.linking.blocks import map_tasks, slices
from authclust.linking.network import Network, to_probability
from authclust.linking.pairs import Float32Array, Floats, Ints
from authclust.linking.spec import FEW_DOCUMENTS, FEW_WORDS
from authclust.linking.style.arrays import stack
from authclust.linking.style.features import (
    SHARE_ROOT,
    Graph,
    Neighbourhood,
    features,
    initial_logits,
)
from authclust.linking.style.featuriser import MEAN_COSINE, PairBatch
from authclust.linking.style.model import Model
from authclust.linking.style.similarities import Similarities

_PAIRS_A_TASK = 1 << 14
# At these shares of same-author pairs, a score of 0.5 and one of 0.9 need these logits. With them,
# about one training episode in fifty has too many false links at either score.
_SHARES, _FOR_EVEN, _FOR_SURE = (0.01, 0.13), (0.5, 2.0), (2.7, 5.2)
# These were chosen on essays that answer set questions, which are not among the fitting texts.
_UNFAMILIAR_COSINES, _NEEDED_HABITS, _JUST_UNDER_EVEN = (0.15, 0.25), (1.5, 2.2), -0.3


@dataclass(frozen=True)
class RoundLogits:
    """What the rounds found, which later documents are scored against."""

    graph: Graph
    summaries: Float32Array
    """One row for each round: see `Neighbourhood.summary`."""


def infer(
    model: Model, batch: PairBatch, frozen: RoundLogits | None = None
) -> tuple[Float32Array, RoundLogits]:
    """Return the logits, of shape (n_pairs,), and the graph with every round's logits.

    With `frozen`, the batch's near pairs join that graph, whose own logits stay as they are.
    Only its pairs that touch a document of the batch's pairs matter.
    """
    graph = Graph.of(batch.similarities, batch.near, len(model.rounds))
    logits, summaries = initial_logits(batch.similarities.candidate_score), []
    for round_, network in enumerate(model.rounds):
        graph.logits[:, round_] = logits[batch.near]
        whole = stack([frozen.graph, graph]) if frozen else graph
        around = Neighbourhood(whole, len(batch.document_features), round_=round_)
        summaries.append(frozen.summaries[round_] if frozen else around.summary())
        logits = score_round(network, batch, logits, around, summaries[-1])
        del around  # building the next one is the peak of an ingest's memory
    graph.logits[:, -1] = logits[batch.near]
    return logits, RoundLogits(graph, np.array(summaries))


def cautious(
    logits: Float32Array,
    habits: Floats,
    model: Model,
    rounds: RoundLogits,
    corpus_features: Float32Array,
) -> Float32Array:
    """Lower the high logits, so that scores hold in each corpus and not only on average.

    The networks are right on average over many corpora. Within one, errors come together: two
    writers who are taken for one give hundreds of false links. That is likeliest where a large
    share of the pairs seem to have one author, so such a corpus needs more evidence for a score.

    In a kind of text that the encoder does not know, strangers who share a subject and a genre
    vouch for each other as one writer's texts do. There, a pair scores over about 0.5 only as far
    as its own `habits` agree. A model of feature version 1 keeps the scores that it had.
    """
    if not model.uses_encoder:
        return logits
    share = rounds.summaries[-1][SHARE_ROOT] ** 2
    even, sure = (np.interp(share, _SHARES, needed) for needed in (_FOR_EVEN, _FOR_SURE))
    knots = (-30, -2, even, sure, 30), (-30, -2, 0, special.logit(SURE), 20)
    lowered = np.interp(logits, *knots)
    unfamiliar = np.interp(corpus_features[MEAN_COSINE], _UNFAMILIAR_COSINES, (0, 1))
    doubt = unfamiliar * np.interp(habits, _NEEDED_HABITS, (0.95, 0))
    return np.asarray(lowered - doubt * np.maximum(lowered - _JUST_UNDER_EVEN, 0), np.float32)


def probabilities(
    logits: Float32Array, first: Ints, second: Ints, lengths: Float32Array, size: int
) -> Floats:
    """Turn logits into scores, in a corpus whose statistics came from `size` documents."""
    doubtful = (np.minimum(lengths[first], lengths[second]) < FEW_WORDS) | (size < FEW_DOCUMENTS)
    return to_probability(logits, doubtful)


def score_round(
    network: Network,
    batch: PairBatch,
    logits: Float32Array,
    around: Neighbourhood,
    summary: Float32Array,
) -> Float32Array:
    """Run one round, and return new logits for the batch's pairs."""
    blocks = slices(len(logits), _PAIRS_A_TASK)
    tasks = ((batch.similarities[block], logits[block]) for block in blocks)
    shared = network, around, batch.document_features, np.append(batch.corpus_features, summary)
    parts = map_tasks(_score_block, tasks, *shared, name="Scoring", total=len(blocks))
    return np.concatenate([logits[:0], *parts])


def _score_block(
    task: tuple[Similarities, Float32Array],
    network: Network,
    around: Neighbourhood,
    document_features: Float32Array,
    corpus_features: Float32Array,
) -> Float32Array:
    return network(features(*task, around, document_features, corpus_features))
