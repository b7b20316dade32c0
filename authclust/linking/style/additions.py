"""Score more texts against a corpus whose statistics and logits stay frozen."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from authclust.linking.pairs import BoolArray, Ints, Pairs
from authclust.linking.style.arrays import stack
from authclust.linking.style.candidates import exact_candidates
from authclust.linking.style.clusters import cluster
from authclust.linking.style.cohort import Genres
from authclust.linking.style.featuriser import PairBatch, candidate_count
from authclust.linking.style.limits import NEAR
from authclust.linking.style.model import Model
from authclust.linking.style.scoring import RoundLogits, infer, probabilities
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
    scores = probabilities(
        logits, similarities.first, similarities.second, table.lengths, len(featuriser.documents)
    )
    pairs = Pairs(similarities.first, similarities.second, scores, np.zeros(len(scores), bool))
    pairs = pairs[table.is_target[pairs.first] & table.is_target[pairs.second]]

    grown = replace(
        fitted,
        table=table,
        added=Documents.join([fitted.added, new]),
        added_graph=stack([fitted.added_graph, rounds_logits.graph]),
    )
    return _recluster(grown, pairs, present)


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


def _recluster(fitted: FittedState, new: Pairs, present: BoolArray) -> Revision:
    """Cluster anew the clusters that lost a document, or that a new one may belong with."""
    table, likely = fitted.table, new[new.score >= _RECLUSTERING]
    affected = np.concatenate((likely.first, likely.second, np.flatnonzero(~present)))
    counted = present & table.is_target
    touched = np.isin(table.labels, table.labels[affected]) & counted

    graph = stack(
        [part.touching(touched) for part in (fitted.rounds_logits.graph, fitted.added_graph)]
    )
    size = len(fitted.featuriser.documents)
    scores = probabilities(graph.logits[:, -1], graph.first, graph.second, table.lengths, size)
    pairs = Pairs.union(
        [Pairs(graph.first, graph.second, scores, np.zeros(len(scores), bool)), new]
    )
    pairs = pairs[counted[pairs.first] & counted[pairs.second]]
    found = cluster(pairs.first, pairs.second, pairs.score, len(present), among=touched)

    labels = np.where(touched, found, np.where(present, table.labels, -1))
    joins = pairs[touched[pairs.first] & (labels[pairs.first] == labels[pairs.second])]
    joins = replace(joins, proposed=np.ones(len(joins), bool))
    return Revision(replace(fitted, table=replace(table, labels=labels)), new, touched, joins)
