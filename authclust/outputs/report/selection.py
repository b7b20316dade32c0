"""Which clusters, squares and links a report has room for."""

from collections.abc import Collection, Sequence
from itertools import combinations

import numpy as np

from authclust.core.records import Link, SharedText, Verdict
from authclust.linking.pairs import Floats
from authclust.outputs.report.clusters import Cluster, Join, described
from authclust.outputs.report.subjects import Subjects

MOST_IN_MAP = 48
_MOST_CLUSTERS = 24


def ends_of(links: Sequence[Link]) -> list[str]:
    return list(dict.fromkeys(id_ for link in links for id_ in (link.document1, link.document2)))


def pictures_of(
    subjects: Subjects,
    clusters: Sequence[tuple[list[str], bool]],
    linked: Collection[str],
    verdicts: Sequence[Verdict],
    shared: Sequence[SharedText],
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
    joins = [Join(link.document1, link.document2, "link", link.score) for link in links]
    joins += [Join(verdict.document1, verdict.document2, "verdict") for verdict in same]
    if subjects.method == "style":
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


def every_pair(ids: Sequence[str], scores: Floats, joins: Sequence[Link]) -> list[Link]:
    """Whoever names a few ids wants the weak links too, which the graph does not keep."""
    accepted = {frozenset((link.document1, link.document2)) for link in joins}
    links = [
        Link(ids[i], ids[j], float(scores[i, j]), {ids[i], ids[j]} in accepted)
        for i, j in combinations(range(len(ids)), 2)
        if not np.isnan(scores[i, j])
    ]
    return sorted(links, key=lambda link: -link.score)
