"""What `style` keeps of a corpus, so that more texts can be scored against it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from authclust.linking.method import State
from authclust.linking.pairs import BoolArray, Float32Array, Floats, Ints
from authclust.linking.style.arrays import flatten, restore, stack
from authclust.linking.style.features import Graph
from authclust.linking.style.featuriser import Featuriser
from authclust.linking.style.scoring import RoundLogits, is_doubtful
from authclust.linking.style.similarities import Documents


@dataclass(frozen=True)
class DocumentTable:
    """One row for each text that had anything to read: the fitted ones, then those added."""

    positions: Ints
    is_target: BoolArray
    """Whether it is no reference text."""
    lengths: Float32Array
    document_features: Float32Array
    labels: Ints
    """Its cluster, or -1 once it is removed."""


@dataclass(frozen=True)
class FittedState:
    featuriser: Featuriser
    rounds_logits: RoundLogits
    table: DocumentTable
    added: Documents
    added_graph: Graph
    """Each addition's near pairs, and the earlier ones that it scored again. The logits of a
    removed text's pairs are NaN."""
    added_since: Ints
    """For each of those pairs, the first row of its addition."""

    def state(self) -> State:
        return flatten(self, "style")

    @classmethod
    def load(cls, state: State) -> Self:
        return restore(cls, state, "style")

    @classmethod
    def fresh(
        cls, featuriser: Featuriser, rounds_logits: RoundLogits, table: DocumentTable
    ) -> Self:
        nobody = featuriser.documents[np.zeros(0, np.int64)]
        no_pairs = rounds_logits.graph.touching(np.zeros(len(table.positions), bool))
        return cls(featuriser, rounds_logits, table, nobody, no_pairs, no_pairs.first)

    @property
    def conditions(self) -> Floats:
        return self.rounds_logits.conditions(self.featuriser.corpus_features)

    def doubtful(self, first: Ints, second: Ints) -> BoolArray:
        return is_doubtful(first, second, self.table.lengths, len(self.featuriser.documents))

    def scored_graphs(self) -> tuple[Graph, Graph]:
        """Return every near pair once, with the logits that gave it its score."""
        added = self.added_graph
        return self.rounds_logits.graph, added[added.second >= self.added_since]

    def as_scored(self, documents: BoolArray) -> Graph:
        return stack([graph.touching(documents) for graph in self.scored_graphs()])

    def as_of(self, documents: BoolArray, row: int) -> Graph:
        """Return these documents' near pairs, as the addition of `row` left them."""
        added = self.added_graph[np.flatnonzero(self.added_since <= row)[::-1]]
        whole = stack([graph.touching(documents) for graph in (added, self.rounds_logits.graph)])
        latest = whole[np.unique(whole.keys(), return_index=True)[1]]
        return latest[~np.isnan(latest.logits[:, -1])]
