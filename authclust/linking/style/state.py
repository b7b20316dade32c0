"""What `style` keeps of a corpus, so that more texts can be scored against it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from authclust.linking.method import State
from authclust.linking.pairs import BoolArray, Float32Array, Ints
from authclust.linking.style.arrays import flatten, restore
from authclust.linking.style.features import Graph
from authclust.linking.style.featuriser import Featuriser
from authclust.linking.style.scoring import RoundLogits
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
        return cls(featuriser, rounds_logits, table, nobody, no_pairs)
