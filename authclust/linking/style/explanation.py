"""Ask `style`'s model about any pair, and share out its logit among the parts of the evidence.

A part that is not yet revealed stands at what chance would give, and a link to a third text stands
at the prior.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy import special

from authclust.linking.method import State
from authclust.linking.pairs import BoolArray, Float32Array, Floats, Ints, Pairs, grid
from authclust.linking.reuse import inner_state
from authclust.linking.shapley import Shares, shapley
from authclust.linking.style.candidates import distinct_keys
from authclust.linking.style.features import Graph
from authclust.linking.style.featuriser import PairBatch
from authclust.linking.style.model import Model
from authclust.linking.style.scoring import RoundLogits, infer
from authclust.linking.style.similarities import (
    CHANCE,
    VALUE_PARTS,
    Comparer,
    Documents,
    Similarities,
)
from authclust.linking.style.state import FittedState

_PARTS = [*dict.fromkeys(VALUE_PARTS), "links to other texts"]
_PART_OF_VALUE = [_PARTS.index(part) for part in VALUE_PARTS]


class Explainer:
    """`style`'s fitted state for one language.

    A row is a text that it read. A copy has its original's row.
    """

    def __init__(self, model: Model, state: State) -> None:
        inner, self._inner = inner_state(state)
        self._model, self._state = model, inner

    @cached_property
    def fitted(self) -> FittedState:
        return FittedState.load(self._state)

    def copies(self, positions: Ints) -> bool:
        return bool(self._inner[positions[0]] == self._inner[positions[1]])

    def rows(self, positions: Ints) -> Ints:
        """Return each position's row.

        It is -1 for a text with nothing to read, or that is scored through a reference text.
        """
        if not self._state:
            return np.full(len(positions), -1)
        table, rows = self.fitted.table, np.full(len(self._inner), -1)
        rows[table.positions[table.is_target]] = np.flatnonzero(table.is_target)
        found: Ints = rows[self._inner[positions]]
        return found

    def documents(self, rows: Ints) -> Documents:
        """Return the documents at these rows, which must be rising."""
        return self._comparer.documents(rows)

    def scores(self, positions: Ints, others: Ints) -> Floats:
        rows, other_rows = self.rows(positions), self.rows(others)
        own, theirs = np.unique(rows[rows >= 0]), np.unique(other_rows[other_rows >= 0])
        pairs = Pairs.empty()
        if len(own) and len(np.union1d(own, theirs)) > 1:
            similarities = self._similarities(own, theirs)
            graph = self._graph(np.union1d(own, theirs))
            fitted, ends = self.fitted, (similarities.first, similarities.second)
            logits = self._infer(similarities, graph, fitted.table.document_features, near=False)
            # The rounds revised a near pair together with its neighbours, and kept the result.
            near = fitted.as_scored(self._chosen(own))
            kept = np.intersect1d(similarities.keys(), near.keys(), return_indices=True)
            logits[kept[1]] = near.logits[kept[2], -1]
            scores = self._model.calibration.scores(
                logits, fitted.conditions, fitted.doubtful(*ends)
            )
            pairs = Pairs(*ends, scores, np.zeros(len(scores), bool))
        return grid(pairs, rows, other_rows)

    def shares(self, rows: Ints, prior: float | None) -> Shares:
        """Share out the logit of two rising rows."""
        unknown = special.logit(np.clip(prior or 0, 1e-6, 0.9)).astype(np.float32)
        return shapley(_PARTS, lambda trials: self._tried(rows, trials, unknown))

    def _tried(self, rows: Ints, trials: BoolArray, unknown: float) -> Floats:
        """Return the logits with only some parts revealed. Each trial gets a copy of the graph."""
        real, graph = self._similarities(rows[:1], rows[1:]), self._graph(rows)
        itself = graph.keys() == real.keys()[0]
        # For each of the other near pairs: which of the two it touches, and its other end.
        edges = np.flatnonzero(~itself)
        inside = np.isin(graph.first[edges], rows)
        side = np.where(inside, graph.first[edges], graph.second[edges]) == rows[1]
        others, other = np.unique(
            np.where(inside, graph.second[edges], graph.first[edges]), return_inverse=True
        )
        width = 2 + len(others)
        start, linked = width * np.arange(len(trials))[:, None], trials[:, -1, None, None]
        surroundings = Graph(
            (start + side).ravel(),
            (start + 2 + other).ravel(),
            np.tile(graph.candidate_score[edges], len(trials)),
            np.tile(graph.support[edges], (len(trials), 1)),
            np.where(linked, graph.logits[edges], unknown).reshape(-1, graph.logits.shape[1]),
        )
        similarities = replace(
            self._partly(real, trials), first=start[:, 0], second=start[:, 0] + 1
        )
        document_features = self.fitted.table.document_features[
            np.resize(rows, width * len(trials))
        ]
        logits = self._infer(similarities, surroundings, document_features, near=bool(itself.any()))
        return self._model.calibration.log_odds(logits, self.fitted.conditions)

    def _infer(
        self,
        similarities: Similarities,
        graph: Graph,
        document_features: Float32Array,
        *,
        near: bool,
    ) -> Float32Array:
        batch = PairBatch(
            similarities,
            np.full(len(similarities), near),
            document_features,
            self.fitted.featuriser.corpus_features,
        )
        return infer(self._model, batch, RoundLogits(graph, self.fitted.rounds_logits.summaries))[0]

    @cached_property
    def _comparer(self) -> Comparer:
        return self.fitted.featuriser.comparer(self.fitted.added)

    def _similarities(self, own: Ints, theirs: Ints) -> Similarities:
        """Compare every pair of one of `own` and one of `theirs`."""
        return self._comparer.pairs(distinct_keys(own[:, None], theirs))

    def _partly(self, real: Similarities, trials: BoolArray) -> Similarities:
        """Return one pair for each trial, with chance in place of the parts not revealed."""
        values = np.where(trials[:, _PART_OF_VALUE], real.values, CHANCE)
        lost = (real.values - values) @ self.fitted.featuriser.weights
        return replace(real, values=values, candidate_score=real.candidate_score - lost)

    def _graph(self, rows: Ints) -> Graph:
        """The near pairs of these rows, as they stood when the latest of them was scored."""
        return self.fitted.as_of(self._chosen(rows), int(rows.max()))

    def _chosen(self, rows: Ints) -> BoolArray:
        return np.isin(np.arange(len(self.fitted.table.positions)), rows)
