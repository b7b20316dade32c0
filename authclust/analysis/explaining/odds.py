"""Ask `style`'s own model about any pair, and share out its log-odds among the evidence.

The model is a network, so no part has a weight of its own. Each part's share is its Shapley value:
how far the log-odds move when it is taken into account, averaged over orders of taking the parts.
A part not yet taken stands at what chance would give, and a link to a third text at the prior.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy import special

from authclust.analysis.explaining.evidence import Shares
from authclust.analysis.explaining.scored import grid
from authclust.linking.method import State
from authclust.linking.pairs import Flags, Floats, Ints, Pairs
from authclust.linking.reuse import inner_state
from authclust.linking.style import evidence as columns
from authclust.linking.style.arrays import stack
from authclust.linking.style.evidence import Documents, Evidence
from authclust.linking.style.features import Graph
from authclust.linking.style.memory import Memory
from authclust.linking.style.model import Model
from authclust.linking.style.scoring import Beliefs, infer, probabilities
from authclust.linking.style.search import Search
from authclust.linking.style.survey import Case
from authclust.linking.style.views import VIEWS

_PARTS = [*(view.name for view in VIEWS), "likeness to other texts", "links to other texts"]
_LIKENESS, _LINKS = len(VIEWS), len(VIEWS) + 1
# Each order is also taken backwards, which cancels most of the sampling error.
_ORDERS = 12


class Odds:
    """`style`'s memory of one language. A row is a text that it read; a copy has its original's."""

    def __init__(self, model: Model, state: State) -> None:
        inner, self._inner = inner_state(state)
        self._model, self._state = model, inner

    @cached_property
    def memory(self) -> Memory:
        return Memory.load(self._state)

    def copies(self, positions: Ints) -> bool:
        return bool(self._inner[positions[0]] == self._inner[positions[1]])

    def rows(self, positions: Ints) -> Ints:
        """-1 for a text with nothing to read, or that is scored through a reference text."""
        if not self._state:
            return np.full(len(positions), -1)
        roster, rows = self.memory.roster, np.full(len(self._inner), -1)
        rows[roster.positions[roster.findings]] = np.flatnonzero(roster.findings)
        found: Ints = rows[self._inner[positions]]
        return found

    def documents(self, rows: Ints) -> Documents:
        """Of rising rows."""
        surveyed, added = self.memory.survey.documents, self.memory.added
        late = rows >= len(surveyed)
        return Documents.join([surveyed[rows[~late]], added[rows[late] - len(surveyed)]])

    def scores(self, positions: Ints, others: Ints) -> Floats:
        rows, other_rows = self.rows(positions), self.rows(others)
        own, theirs = np.unique(rows[rows >= 0]), np.unique(other_rows[other_rows >= 0])
        pairs = Pairs.empty()
        if len(own) and len(np.union1d(own, theirs)) > 1:
            evidence = self._evidence(own, theirs)
            graph = self._graph(np.union1d(own, theirs))
            memory, ends = self.memory, (evidence.first, evidence.second)
            odds = self._infer(evidence, graph, memory.roster.traits, near=False)
            # The rounds revised a near pair together with its neighbours, and kept the result.
            kept = np.intersect1d(evidence.keys(), _keys(graph), return_indices=True)
            odds[kept[1]] = graph.odds[kept[2], -1]
            scores = probabilities(odds, *ends, memory.roster.lengths, len(memory.survey.documents))
            pairs = Pairs(*ends, scores, np.zeros(len(scores), bool))
        return grid(pairs, rows, other_rows)

    def shares(self, rows: Ints, prior: float | None) -> Shares:
        """Of two rising rows."""
        unknown = special.logit(np.clip(prior or 0, 1e-6, 0.9)).astype(np.float32)
        orders = np.random.default_rng(0).random((_ORDERS, len(_PARTS))).argsort(axis=1)
        turns = np.vstack((orders, len(_PARTS) - 1 - orders))
        taken = turns[:, None, :] < np.arange(len(_PARTS) + 1)[:, None]
        trials, which = np.unique(taken.reshape(-1, len(_PARTS)), axis=0, return_inverse=True)
        odds = self._tried(rows, trials, unknown)[which.reshape(len(turns), -1)]
        shares = np.take_along_axis(np.diff(odds), turns, axis=1).mean(axis=0).tolist()
        return Shares(float(odds[0, 0]), dict(zip(_PARTS, shares, strict=True)))

    def _tried(self, rows: Ints, trials: Flags, unknown: float) -> Floats:
        """The log-odds with only some parts taken. Each trial has its own copy of the graph."""
        real, graph = self._evidence(rows[:1], rows[1:]), self._graph(rows)
        itself = _keys(graph) == real.keys()[0]
        # For each of the other near pairs: which of the two it touches, and its other end.
        edges = np.flatnonzero(~itself)
        inside = np.isin(graph.first[edges], rows)
        side = np.where(inside, graph.first[edges], graph.second[edges]) == rows[1]
        others, other = np.unique(
            np.where(inside, graph.second[edges], graph.first[edges]), return_inverse=True
        )
        width = 2 + len(others)
        start, linked = width * np.arange(len(trials))[:, None], trials[:, _LINKS, None, None]
        surroundings = Graph(
            (start + side).ravel(),
            (start + 2 + other).ravel(),
            np.tile(graph.closeness[edges], len(trials)),
            np.tile(graph.support[edges], (len(trials), 1)),
            np.where(linked, graph.odds[edges], unknown).reshape(-1, graph.odds.shape[1]),
        )
        evidence = replace(_partly(real, trials), first=start[:, 0], second=start[:, 0] + 1)
        traits = self.memory.roster.traits[np.resize(rows, width * len(trials))]
        return self._infer(evidence, surroundings, traits, near=bool(itself.any())).astype(float)

    def _infer(
        self, evidence: Evidence, graph: Graph, traits: np.ndarray, *, near: bool
    ) -> np.ndarray:
        case = Case(evidence, np.full(len(evidence), near), traits, self.memory.survey.context)
        return infer(self._model, case, Beliefs(graph, self.memory.beliefs.summaries))[0]

    def _evidence(self, own: Ints, theirs: Ints) -> Evidence:
        """Of every pair of one of `own` and one of `theirs`."""
        others, survey = np.setdiff1d(theirs, own), self.memory.survey
        parts = [self.documents(rows) for rows in (others, own) if len(rows)]
        rows = np.append(others, own)
        search = Search(parts, survey.space.layout, survey.norms)
        found = search.closest(np.arange(len(rows)), None, since=len(others))
        ends = rows[found.first], rows[found.second]
        return Evidence.union([replace(found, first=np.minimum(*ends), second=np.maximum(*ends))])

    def _graph(self, rows: Ints) -> Graph:
        """The near pairs of these rows, as they stood when the latest of them was scored."""
        memory = self.memory
        chosen = np.zeros(len(memory.roster.positions), bool)
        chosen[rows] = True
        added, last = memory.added_graph, int(rows.max())
        # Each addition appended its pairs in key order, so the new rows of one are interleaved.
        while len(within := np.flatnonzero(added.second <= last)):
            if (reached := int(added.second[: within[-1] + 1].max())) <= last:
                break
            last = reached
        later = added.touching(chosen)
        return stack([memory.beliefs.graph.touching(chosen), later[later.second <= last]])


def _keys(graph: Graph) -> Ints:
    return graph.first << 32 | graph.second


def _partly(real: Evidence, trials: Flags) -> Evidence:
    """One pair's evidence for each trial, with chance in place of the parts not taken."""
    chance = np.zeros_like(real.values[0])
    chance[columns.LEVELS] = 1
    owners = np.empty(len(chance), int)
    owners[columns.SCORES] = range(len(VIEWS))
    owners[columns.LIKENESS] = _LIKENESS
    owners[columns.LEVELS] = columns.LEVEL_VIEWS
    values = np.where(trials[:, owners], real.values, chance)
    lost = (real.values - values)[:, : len(columns.CLOSENESS)] @ columns.CLOSENESS
    return replace(real, values=values, closeness=real.closeness - lost)
