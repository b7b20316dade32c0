"""Score pairs by stacked networks.

Each round's network sees a pair's features, and the last round's logits on the graph of nearest
neighbours. This is stacked graphical learning (Kou and Cohen 2007): two short texts that say
little about each other can both be close to the same third texts.
"""

from dataclasses import dataclass

import numpy as np

from authclust.linking.blocks import slices
from authclust.linking.network import Ensemble
from authclust.linking.pairs import BoolArray, Float32Array, Floats, Ints
from authclust.linking.shards import map_shards
from authclust.linking.spec import FEW_DOCUMENTS, FEW_WORDS
from authclust.linking.style.arrays import stack
from authclust.linking.style.calibration import conditions
from authclust.linking.style.features import Graph, Neighbourhood, features, initial_logits
from authclust.linking.style.featuriser import PairBatch
from authclust.linking.style.model import Model
from authclust.linking.style.similarities import Similarities

_PAIRS_A_TASK = 1 << 14


@dataclass(frozen=True)
class RoundLogits:
    """What the rounds found, which later documents are scored against."""

    graph: Graph
    summaries: Float32Array
    """One row for each round: see `Neighbourhood.summary`."""

    def conditions(self, corpus_features: Float32Array) -> Floats:
        """Return what the calibration is told of the corpus."""
        return conditions(corpus_features, self.summaries[-1])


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
        del around  # or two would be held while the next is built
    graph.logits[:, -1] = logits[batch.near]
    return logits, RoundLogits(graph, np.array(summaries))


def is_doubtful(first: Ints, second: Ints, lengths: Float32Array, size: int) -> BoolArray:
    """Which pairs have too little text, in a corpus whose statistics came from `size` documents."""
    return (np.minimum(lengths[first], lengths[second]) < FEW_WORDS) | (size < FEW_DOCUMENTS)


def score_round(
    network: Ensemble,
    batch: PairBatch,
    logits: Float32Array,
    around: Neighbourhood,
    summary: Float32Array,
) -> Float32Array:
    """Run one round, and return new logits for the batch's pairs."""
    blocks = slices(len(logits), _PAIRS_A_TASK) or [slice(0)]
    tasks = ((batch.similarities[block], logits[block]) for block in blocks)
    shared = network, around, batch.document_features, np.append(batch.corpus_features, summary)
    return map_shards(_score_block, tasks, *shared, name="Scoring", total=len(blocks)).columns[0]


def _score_block(
    task: tuple[Similarities, Float32Array],
    network: Ensemble,
    around: Neighbourhood,
    document_features: Float32Array,
    corpus_features: Float32Array,
) -> tuple[Float32Array]:
    return (network(features(*task, around, document_features, corpus_features)),)
