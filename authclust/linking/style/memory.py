"""What `style` keeps of a corpus, so that more texts can be scored against it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from authclust.linking.method import State
from authclust.linking.pairs import Flags, Ints
from authclust.linking.style.arrays import flatten, restore
from authclust.linking.style.evidence import Documents
from authclust.linking.style.features import Graph
from authclust.linking.style.scoring import Beliefs
from authclust.linking.style.survey import Survey
from authclust.linking.style.vectors import Singles


@dataclass(frozen=True)
class Roster:
    """One row for each text that had anything to read: the surveyed ones, then those added."""

    positions: Ints
    findings: Flags
    """Whether it is no reference text."""
    lengths: Singles
    traits: Singles
    labels: Ints
    """Its cluster, or -1 once it is removed."""


@dataclass(frozen=True)
class Memory:
    survey: Survey
    beliefs: Beliefs
    roster: Roster
    added: Documents
    added_graph: Graph

    def state(self) -> State:
        return flatten(self, "style")

    @classmethod
    def load(cls, state: State) -> Self:
        return restore(cls, state, "style")

    @classmethod
    def fresh(cls, survey: Survey, beliefs: Beliefs, roster: Roster) -> Self:
        nobody = survey.documents[np.zeros(0, np.int64)]
        no_pairs = beliefs.graph.touching(np.zeros(len(roster.positions), bool))
        return cls(survey, beliefs, roster, nobody, no_pairs)
