"""Score more texts against a corpus whose statistics and beliefs stay frozen."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from authclust.linking.pairs import Flags, Ints, Pairs
from authclust.linking.style.arrays import stack
from authclust.linking.style.clusters import cluster
from authclust.linking.style.evidence import Documents, Evidence
from authclust.linking.style.memory import Memory, Roster
from authclust.linking.style.model import Model
from authclust.linking.style.scoring import Beliefs, infer, probabilities
from authclust.linking.style.search import Search
from authclust.linking.style.survey import NEAR, Case, breadth, traits
from authclust.linking.style.vectors import Singles

# A new pair this likely has its two clusters reconsidered.
_STIRRING = 0.05


@dataclass(frozen=True)
class Revision:
    """What a change did, by row."""

    memory: Memory
    pairs: Pairs
    """The new pairs, none of them proposed."""
    touched: Flags
    """The documents that were clustered anew."""
    joins: Pairs
    """The proposed pairs that join their clusters."""


def add(
    model: Model,
    memory: Memory,
    texts: Sequence[str],
    *,
    positions: Ints,
    findings: Flags,
    present: Flags,
    neighbours: int | None,
) -> Revision:
    """Add normalised texts, none empty. `present` says which earlier rows still count."""
    survey, since = memory.survey, len(present)
    new = survey.place(texts)
    own = Roster(
        positions,
        findings,
        new.vectors.lengths,
        traits(new, survey.norms),
        since + np.arange(len(new)),
    )
    roster, present = stack([memory.roster, own]), np.append(present, np.ones(len(new), bool))
    search = Search([survey.documents, memory.added, new], survey.space.layout, survey.norms)
    case = _case(search, roster, present, survey.context, neighbours)

    evidence, graphs = case.evidence, (memory.beliefs.graph, memory.added_graph)
    involved = np.zeros(len(present), bool)
    involved[evidence.first] = involved[evidence.second] = True
    frozen = Beliefs(
        stack([graph.touching(involved) for graph in graphs]), memory.beliefs.summaries
    )
    odds, beliefs = infer(model, case, frozen)
    scores = probabilities(
        odds, evidence.first, evidence.second, roster.lengths, len(survey.documents)
    )
    pairs = Pairs(evidence.first, evidence.second, scores, np.zeros(len(scores), bool))
    pairs = pairs[roster.findings[pairs.first] & roster.findings[pairs.second]]

    grown = replace(
        memory,
        roster=roster,
        added=Documents.join([memory.added, new]),
        added_graph=stack([memory.added_graph, beliefs.graph]),
    )
    return _recluster(grown, pairs, present)


def _case(
    search: Search, roster: Roster, present: Flags, context: Singles, neighbours: int | None
) -> Case:
    since = len(present) - len(search.parts[-1])
    wanted = np.flatnonzero(present & roster.findings)
    evidence = search.closest(wanted, breadth(len(wanted), neighbours), since=since)
    if len(wanted) < present.sum():
        near = search.closest(np.flatnonzero(present), NEAR, since=since)
        evidence = Evidence.union([near, evidence])
    return Case(evidence, evidence.nearest(NEAR, since=since), roster.traits, context)


def _recluster(memory: Memory, new: Pairs, present: Flags) -> Revision:
    """Cluster anew the groups that lost a document, or that a new one may belong with."""
    roster, stirring = memory.roster, new[new.score >= _STIRRING]
    stirred = np.concatenate((stirring.first, stirring.second, np.flatnonzero(~present)))
    counted = present & roster.findings
    touched = np.isin(roster.labels, roster.labels[stirred]) & counted

    graph = stack([part.touching(touched) for part in (memory.beliefs.graph, memory.added_graph)])
    size = len(memory.survey.documents)
    scores = probabilities(graph.odds[:, -1], graph.first, graph.second, roster.lengths, size)
    pairs = Pairs.union(
        [Pairs(graph.first, graph.second, scores, np.zeros(len(scores), bool)), new]
    )
    pairs = pairs[counted[pairs.first] & counted[pairs.second]]
    found = cluster(pairs.first, pairs.second, pairs.score, len(present), among=touched)

    labels = np.where(touched, found, np.where(present, roster.labels, -1))
    joins = pairs[touched[pairs.first] & (labels[pairs.first] == labels[pairs.second])]
    joins = replace(joins, proposed=np.ones(len(joins), bool))
    return Revision(replace(memory, roster=replace(roster, labels=labels)), new, touched, joins)
