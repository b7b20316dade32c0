"""Run the model's rounds over a case."""

from dataclasses import dataclass

import numpy as np

from authclust.linking.blocks import map_blocks
from authclust.linking.network import Network, to_probability
from authclust.linking.pairs import Float32Array, Floats, Ints
from authclust.linking.style.arrays import stack
from authclust.linking.style.features import Graph, Neighbourhood, features, initial_logits
from authclust.linking.style.featuriser import PairBatch
from authclust.linking.style.model import Model

FEW_WORDS = 20
FEW_DOCUMENTS = 8
"""Below either, a score is halved: too little was seen to call a link more likely than not."""


@dataclass(frozen=True)
class RoundLogits:
    """What the rounds believed, which later documents are scored against."""

    graph: Graph
    summaries: Float32Array
    """By round: see `Neighbourhood.summary`."""


def infer(
    model: Model, batch: PairBatch, frozen: RoundLogits | None = None
) -> tuple[Float32Array, RoundLogits]:
    """The log-odds of the case's pairs, and the beliefs about its near ones.

    With `frozen`, the case's near pairs join that graph, whose own beliefs stay as they are.
    Only its pairs that touch a document of the case's pairs matter.
    """
    near = batch.similarities[batch.near]
    graph = Graph.of(near, np.zeros((len(near), len(model.rounds) + 1), "f4"))
    earlier = [frozen.graph] if frozen else []
    logits, summaries = initial_logits(batch.similarities.candidate_score), []
    for round_, network in enumerate(model.rounds):
        graph.logits[:, round_] = logits[batch.near]
        around = Neighbourhood(
            stack([*earlier, graph]), len(batch.document_features), round_=round_
        )
        summaries.append(frozen.summaries[round_] if frozen else around.summary())
        logits = score_round(network, batch, logits, around, summaries[-1])
        del around  # building the next one is the peak of an ingest's memory
    graph.logits[:, -1] = logits[batch.near]
    return logits, RoundLogits(graph, np.array(summaries))


def probabilities(
    logits: Float32Array, first: Ints, second: Ints, lengths: Float32Array, size: int
) -> Floats:
    """Scores from log-odds, in a corpus whose statistics came from `size` documents."""
    doubtful = (np.minimum(lengths[first], lengths[second]) < FEW_WORDS) | (size < FEW_DOCUMENTS)
    return to_probability(logits, doubtful)


def score_round(
    network: Network,
    batch: PairBatch,
    logits: Float32Array,
    around: Neighbourhood,
    summary: Float32Array,
) -> Float32Array:
    """One round: new log-odds for the case's pairs."""
    corpus_features = np.append(batch.corpus_features, summary)

    def work(block: slice) -> Float32Array:
        return network(
            features(
                batch.similarities[block],
                logits[block],
                around,
                batch.document_features,
                corpus_features,
            )
        )

    parts = map_blocks(work, len(logits), size=16_384, name="Scoring")
    return np.concatenate([logits[:0], *parts])
