"""Score more texts as a relink would, against a corpus whose statistics stay frozen.

They are searched for as any text is. An earlier text that may be theirs gains a neighbour, so its
own near pairs go through the rounds again with them. The scores of earlier pairs stay as they are.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from authclust.linking.pairs import BoolArray, Float32Array, Ints, Pairs
from authclust.linking.shards import collect
from authclust.linking.style.arrays import stack
from authclust.linking.style.candidates import Earlier
from authclust.linking.style.clusters import cluster
from authclust.linking.style.cohort import Genres
from authclust.linking.style.features import Graph
from authclust.linking.style.featuriser import PairBatch
from authclust.linking.style.kernels import find
from authclust.linking.style.limits import NEAR, Limits
from authclust.linking.style.model import Model
from authclust.linking.style.ranking import Ranking
from authclust.linking.style.scoring import RoundLogits, infer
from authclust.linking.style.similarities import Documents, Similarities
from authclust.linking.style.state import DocumentTable, FittedState

# A new pair this likely has its texts' near pairs and their clusters reconsidered.
_MATERIAL = 0.05


@dataclass(frozen=True)
class Revision:
    """What a change did, by row."""

    fitted: FittedState
    pairs: Pairs
    """The new pairs, none of them proposed."""
    touched: BoolArray
    """The documents that were clustered anew."""
    joins: Pairs
    """The proposed pairs that join their clusters."""


def add(
    model: Model,
    fitted: FittedState,
    texts: Sequence[str],
    *,
    genres: Genres,
    positions: Ints,
    is_target: BoolArray,
    present: BoolArray,
    prior: float,
    neighbours: int | None,
    limits: Limits,
) -> Revision:
    """Add normalised texts, none empty. `present` says which earlier rows still count."""
    featuriser, since = fitted.featuriser, len(present)
    new = featuriser.transform(texts, genres=genres, absent=np.flatnonzero(~present))
    own = DocumentTable(
        positions,
        is_target,
        new.vectors.lengths,
        featuriser.document_features(new),
        since + np.arange(len(new)),
    )
    table, present = stack([fitted.table, own]), np.append(present, np.ones(len(new), bool))
    removed = fitted.as_of(~present & (table.labels >= 0), since)
    removed = replace(removed, logits=np.full_like(removed.logits, np.nan))
    grown = replace(
        _with_graph(fitted, removed, since), table=table, added=Documents.join([fitted.added, new])
    )

    earlier = Earlier(since, *_columns(*fitted.scored_graphs()))
    rows, targets = np.flatnonzero(present), np.flatnonzero(present & table.is_target)
    similarities = featuriser.candidates(
        rows, neighbours, limits, grown.added, targets=targets, earlier=earlier
    )
    similarities, logits, graph = _inferred(model, grown, similarities, since)

    wanted = table.is_target[similarities.first] & table.is_target[similarities.second]
    wanted &= similarities.second >= since
    pairs = _scored(model, grown, similarities[wanted], logits[wanted])
    return _recluster(model, _with_graph(grown, graph, since), pairs, present, prior)


def _columns(*parts: Similarities | Graph) -> tuple[Ints, Ints, Float32Array]:
    """Return the two ends and the candidate score of all these pairs."""
    columns = collect((own.first, own.second, own.candidate_score) for own in parts).columns
    first, second, scores = columns
    return first, second, scores


def _with_graph(fitted: FittedState, more: Graph, since: int) -> FittedState:
    added_since = np.append(fitted.added_since, np.full(len(more.first), since))
    return replace(fitted, added_graph=stack([fitted.added_graph, more]), added_since=added_since)


def _inferred(
    model: Model, fitted: FittedState, new: Similarities, since: int
) -> tuple[Similarities, Float32Array, Graph]:
    """Return the pairs that the graph lacked, their logits, and all the near pairs that were run.

    Two earlier texts can be such a pair, if they are both close to a new one.
    """
    featuriser, table = fitted.featuriser, fitted.table

    def ends(*pairs: Similarities | Graph) -> BoolArray:
        rows = np.concatenate([end for own in pairs for end in (own.first, own.second)])
        return np.bincount(rows, minlength=len(table.labels)) > 0

    def run(pairs: Similarities, near: BoolArray, frozen: Graph) -> tuple[Float32Array, Graph]:
        batch = PairBatch(pairs, near, table.document_features, featuriser.corpus_features)
        logits, found = infer(model, batch, RoundLogits(frozen, fitted.rounds_logits.summaries))
        return logits[: len(new)], found.graph

    around = fitted.as_of(ends(new), since)
    new = new[find(around.keys(), new.keys()) < 0]
    near = Ranking.of(*_columns(new, around)).among_best(NEAR)[: len(new)]
    _, tried = run(new, near, around)

    moved = ends(tried[special.expit(tried.logits[:, 1:].max(axis=1)) >= _MATERIAL])
    again = featuriser.comparer(fitted.added).pairs(around.touching(moved).keys())
    around = fitted.as_of(ends(new, again), since)
    frozen = around[~(moved[around.first] | moved[around.second])]
    return new, *run(stack([new, again]), np.append(near, np.ones(len(again), bool)), frozen)


def _scored(
    model: Model, fitted: FittedState, pairs: Similarities | Graph, logits: Float32Array
) -> Pairs:
    doubtful = fitted.doubtful(pairs.first, pairs.second)
    scores = model.calibration.scores(logits, fitted.conditions, doubtful)
    return Pairs(pairs.first, pairs.second, scores, np.zeros(len(scores), bool))


def _recluster(
    model: Model, fitted: FittedState, new: Pairs, present: BoolArray, prior: float
) -> Revision:
    """Cut again the clusters that lost a document, or that a new one may belong with."""
    table, likely = fitted.table, new[new.score >= _MATERIAL]
    affected = np.concatenate((likely.first, likely.second, np.flatnonzero(~present)))
    counted = present & table.is_target
    touched = np.isin(table.labels, table.labels[affected]) & counted

    graph = fitted.as_scored(touched)
    pairs = Pairs.union([_scored(model, fitted, graph, graph.logits[:, -1]), new])
    pairs = pairs[counted[pairs.first] & counted[pairs.second]]
    sharpened = model.cut.sharpened(pairs.score, prior)
    found = cluster(pairs.first, pairs.second, sharpened, len(present), among=touched)

    labels = np.where(touched, found, np.where(present, table.labels, -1))
    joins = pairs[touched[pairs.first] & (labels[pairs.first] == labels[pairs.second])]
    joins = replace(joins, proposed=np.ones(len(joins), bool))
    return Revision(replace(fitted, table=replace(table, labels=labels)), new, touched, joins)
