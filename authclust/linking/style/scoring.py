"""Run the model's rounds over a case."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from authclust.linking.blocks import map_blocks
from authclust.linking.pairs import Floats, Ints
from authclust.linking.style.arrays import stack
from authclust.linking.style.features import Graph, Neighbourhood, features, opening
from authclust.linking.style.model import Model, Network
from authclust.linking.style.survey import Case
from authclust.linking.style.vectors import Singles

FEW_WORDS = 20
FEW_DOCUMENTS = 8
"""Below either, a score is halved: too little was seen to call a link more likely than not."""

_HIGHEST = 0.999


@dataclass(frozen=True)
class Beliefs:
    """What the rounds believed, which later documents are scored against."""

    graph: Graph
    summaries: Singles
    """By round: see `Neighbourhood.summary`."""


def infer(model: Model, case: Case, frozen: Beliefs | None = None) -> tuple[Singles, Beliefs]:
    """The log-odds of the case's pairs, and the beliefs about its near ones.

    With `frozen`, the case's near pairs join that graph, whose own beliefs stay as they are.
    Only its pairs that touch a document of the case's pairs matter.
    """
    near = case.evidence[case.near]
    graph = Graph.of(near, np.zeros((len(near), len(model.rounds) + 1), "f4"))
    earlier = [frozen.graph] if frozen else []
    odds, summaries = opening(case.evidence.closeness), []
    for round_, network in enumerate(model.rounds):
        graph.odds[:, round_] = odds[case.near]
        around = Neighbourhood(stack([*earlier, graph]), len(case.traits), round_=round_)
        summaries.append(frozen.summaries[round_] if frozen else around.summary())
        odds = revise(network, case, odds, around, summaries[-1])
        del around  # building the next one is the peak of an ingest's memory
    graph.odds[:, -1] = odds[case.near]
    return odds, Beliefs(graph, np.array(summaries))


def probabilities(odds: Singles, first: Ints, second: Ints, lengths: Singles, size: int) -> Floats:
    """Scores from log-odds, in a corpus whose statistics came from `size` documents."""
    doubtful = (np.minimum(lengths[first], lengths[second]) < FEW_WORDS) | (size < FEW_DOCUMENTS)
    scores: Floats = special.expit(odds.astype(float)) * np.where(doubtful, 0.5, _HIGHEST)
    return scores.round(6)


def revise(
    network: Network, case: Case, odds: Singles, around: Neighbourhood, summary: Singles
) -> Singles:
    """One round: new log-odds for the case's pairs."""
    context = np.append(case.context, summary)

    def work(block: slice) -> Singles:
        return network(features(case.evidence[block], odds[block], around, case.traits, context))

    parts = map_blocks(work, len(odds), size=16_384, name="Scoring")
    return np.concatenate([odds[:0], *parts])
