"""Which clusters, squares, links and plots a report has room for."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, zip_longest

import numpy as np

from authclust.analysis.attribution import Case
from authclust.analysis.attribution.questions import Questioned
from authclust.core.records import Link, SharedText, Verdict
from authclust.linking.pairs import Floats
from authclust.linking.registry import finds_shared_text
from authclust.outputs.plots import DELTA, PlotOptions, scatter, trees
from authclust.outputs.plots.figure import Plot
from authclust.outputs.plots.selection import TooFewTexts, select
from authclust.outputs.report.clusters import Cluster, Join, described
from authclust.outputs.report.questioned import Casework
from authclust.outputs.report.subjects import Subjects

MOST_IN_MAP = 48
MOST_PLOTTED = 72
_MOST_CLUSTERS = 60
_MOST_GROUPS_PLOTTED, _MOST_QUESTIONED_PLOTTED = 12, 24


def ends_of(links: Sequence[Link]) -> list[str]:
    return list(dict.fromkeys(id_ for link in links for id_ in (link.document1, link.document2)))


def pictures_of(
    subjects: Subjects,
    clusters: Sequence[tuple[list[str], bool]],
    linked: Collection[str],
    verdicts: Sequence[Verdict],
    shared: Sequence[SharedText],
    min_score: float,
) -> list[Cluster]:
    """The clusters of the ranked links, those with a verdict, and then the largest."""
    same = [v for v in verdicts if v.state == "current" and v.kind == "same"]
    ranked, judged = set(linked), {verdict.document1 for verdict in same}
    order = sorted(
        range(len(clusters)),
        key=lambda at: (ranked.isdisjoint(clusters[at][0]), judged.isdisjoint(clusters[at][0])),
    )
    chosen = sorted(order[:_MOST_CLUSTERS])
    links = subjects.joins({id_ for at in chosen for id_ in clusters[at][0]})
    joins = [
        Join(link.document1, link.document2, "link", link.score)
        for link in links
        if link.score >= min_score
    ]
    joins += [Join(verdict.document1, verdict.document2, "verdict") for verdict in same]
    if finds_shared_text(subjects.method):
        joins += [Join(s.holder, s.representative, "copy") for s in shared if s.copy]
    return [described(at + 1, clusters[at][0], joins, beyond=clusters[at][1]) for at in chosen]


def sample(pictures: Sequence[Cluster], linked: Sequence[str]) -> list[str]:
    """Some members of each cluster, those of the ranked links first."""
    place = {id_: at for at, id_ in enumerate(linked)}

    def rank(id_: str) -> int:
        return place.get(id_, len(place))

    each = max(6, MOST_IN_MAP // max(len(pictures), 1))
    chosen: dict[int, list[str]] = {}
    for picture in sorted(pictures, key=lambda picture: min(map(rank, picture.drawn))):
        room = MOST_IN_MAP - sum(map(len, chosen.values()))
        if room > 1:
            chosen[picture.number] = sorted(sorted(picture.drawn, key=rank)[: min(each, room)])
    ids = [id_ for number in sorted(chosen) for id_ in chosen[number]]
    return ids or list(linked[:MOST_IN_MAP])


def every_pair(subjects: Subjects, ids: Sequence[str], scores: Floats) -> list[Link]:
    """Whoever names a few ids wants the weak links too, which the graph does not keep."""
    accepted = {frozenset((link.document1, link.document2)) for link in subjects.joins(ids)}
    links = [
        subjects.decisions.link(ids[i], ids[j], float(scores[i, j]), {ids[i], ids[j]} in accepted)
        for i, j in combinations(range(len(ids)), 2)
        if not np.isnan(scores[i, j])
    ]
    return sorted(links, key=lambda link: -link.score)


def plots_of(
    subjects: Subjects,
    ids: Sequence[str],
    clusters: Mapping[str, int],
    case: Casework | None,
    questioned: Sequence[Questioned],
) -> list[Plot]:
    """The trees and the map of these documents, or of an even sample of these groups' texts.

    With questioned texts, their leading candidates come first.
    """
    view, field = subjects.view, subjects.field
    if case:
        rankings = [[c.name for c in text.candidates] for text in case.identification.texts]
        leaders = [name for place in zip_longest(*rankings) for name in place if name is not None]
        ids = list(dict.fromkeys([*leaders, *(case.candidates if field else ids)]))
    if field:
        groups = [
            sorted(subjects.documents([value]), key=lambda id_: view.index[id_].sha256)
            for value in ids[:_MOST_GROUPS_PLOTTED]
        ]
        ids = [id_ for turn in zip_longest(*groups) for id_ in turn if id_ is not None]
    if not ids:
        return []
    texts = questioned[:_MOST_QUESTIONED_PLOTTED]
    scored = all(text.stored and not text.parts for text in texts)
    options = PlotOptions(ids=ids[:MOST_PLOTTED], colour=field)
    try:
        by_method, by_delta = (
            select(
                view, Case(), texts, replace(options, method=method), None if field else clusters
            )
            for method in (subjects.method if scored and not field else DELTA, DELTA)
        )
    except TooFewTexts:
        return []
    return [trees.dendrogram(by_method), scatter.text_map(by_method), trees.consensus(by_delta)]
