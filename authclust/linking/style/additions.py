"""Score more texts against a corpus whose statistics and logits stay frozen."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from authclust.linking.pairs import BoolArray, Float32Array, Floats, Ints, Pairs
from authclust.linking.style.arrays import stack
from authclust.linking.style.candidates import exact_candidates
from authclust.linking.style.clusters import cluster
from authclust.linking.style.cohort import Genres
from authclust.linking.style.features import Graph, habit_margins, habit_scores, supports
from authclust.linking.style.featuriser import PairBatch, candidate_count
from authclust.linking.style.limits import NEAR
from authclust.linking.style.model import Model
from authclust.linking.style.scoring import RoundLogits, cautious, infer, probabilities
from authclust.linking.style.similarities import Comparer, Documents, Similarities
from authclust.linking.style.state import DocumentTable, FittedState

# A new pair this likely has its two clusters reconsidered.
_RECLUSTERING = 0.05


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
    neighbours: int | None,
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
    similarities = _candidates(featuriser.comparer(fitted.added, new), table, present, neighbours)
    near = similarities.nearest(NEAR, since=since)
    batch = PairBatch(similarities, near, table.document_features, featuriser.corpus_features)

    graphs = fitted.rounds_logits.graph, fitted.added_graph
    involved = np.zeros(len(present), bool)
    involved[similarities.first] = involved[similarities.second] = True
    frozen = RoundLogits(
        stack([graph.touching(involved) for graph in graphs]), fitted.rounds_logits.summaries
    )
    logits, rounds_logits = infer(model, batch, frozen)
    wanted = table.is_target[similarities.first] & table.is_target[similarities.second]
    pairs = _with_logits(similarities[wanted], logits[wanted], supports(similarities, wanted))

    grown = replace(
        fitted,
        table=table,
        added=Documents.join([fitted.added, new]),
        added_graph=stack([fitted.added_graph, rounds_logits.graph]),
    )
    return _recluster(model, grown, pairs, present)


def _candidates(
    comparer: Comparer, table: DocumentTable, present: BoolArray, neighbours: int | None
) -> Similarities:
    """Compare each new text with every stored one, which is linear in the size of the corpus."""
    since = len(present) - len(comparer.parts[-1])
    wanted = np.flatnonzero(present & table.is_target)
    count = candidate_count(len(wanted), neighbours) or len(wanted)
    keys = exact_candidates(comparer, wanted, count, since=since)
    if len(wanted) < present.sum():
        near = exact_candidates(comparer, np.flatnonzero(present), NEAR, since=since)
        keys = np.union1d(keys, near)
    return comparer.pairs(keys)


def _with_logits(pairs: Similarities | Graph, logits: Float32Array, support: Float32Array) -> Pairs:
    habits = habit_scores(support)
    details = {"habits": habits, "margin": habit_margins(habits, pairs.candidate_score)}
    proposed = np.zeros(len(logits), bool)
    return Pairs(pairs.first, pairs.second, logits.astype(float), proposed, details)


def _recluster(model: Model, fitted: FittedState, new: Pairs, present: BoolArray) -> Revision:
    """Cut again the clusters that lost a document, or that a new one may belong with.

    The scores of `new` are still logits.
    """
    table, size = fitted.table, len(fitted.featuriser.documents)

    def expected(pairs: Pairs) -> Floats:
        logits = pairs.score.astype(np.float32)
        return probabilities(logits, pairs.first, pairs.second, table.lengths, size)

    def scored(pairs: Pairs, *, proposed: bool) -> Pairs:
        logits = cautious(
            pairs.score.astype(np.float32),
            pairs.details.get("habits", pairs.score),  # an empty union has no details
            model,
            fitted.rounds_logits,
            fitted.featuriser.corpus_features,
        )
        scores = probabilities(logits, pairs.first, pairs.second, table.lengths, size)
        return Pairs(pairs.first, pairs.second, scores, np.full(len(pairs), proposed))

    likely = new[expected(new) >= _RECLUSTERING]
    affected = np.concatenate((likely.first, likely.second, np.flatnonzero(~present)))
    counted = present & table.is_target
    touched = np.isin(table.labels, table.labels[affected]) & counted

    graphs = fitted.rounds_logits.graph, fitted.added_graph
    graph = stack([part.touching(touched) for part in graphs])
    pairs = Pairs.union([_with_logits(graph, graph.logits[:, -1], graph.support), new])
    pairs = pairs[counted[pairs.first] & counted[pairs.second]]
    ends, shown = (pairs.first, pairs.second), scored(pairs, proposed=False).score
    margins = pairs.details.get("margin")
    found = cluster(
        *ends, expected(pairs), len(present), shown=shown, margins=margins, among=touched
    )

    labels = np.where(touched, found, np.where(present, table.labels, -1))
    joins = pairs[touched[pairs.first] & (labels[pairs.first] == labels[pairs.second])]
    fitted = replace(fitted, table=replace(table, labels=labels))
    return Revision(fitted, scored(new, proposed=False), touched, scored(joins, proposed=True))
