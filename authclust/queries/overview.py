"""What the table of clusters shows, all from one revision."""

from dataclasses import dataclass, field

from authclust.core.records import SURE
from authclust.graph.groups import GroupView
from authclust.graph.view import View
from authclust.linking.registry import DEFAULT, finds_shared_text, gives_probabilities
from authclust.queries import listing
from authclust.queries.links import all_clusters

Clusters = list[list[str]]


@dataclass(frozen=True)
class Overview:
    clusters: Clusters
    sure: Clusters | None = None
    """The clusters at `SURE`, if scores are probabilities and weaker links were let in."""
    copies: dict[str, str] = field(default_factory=dict)
    """Each copy's representative."""


def overview(
    name: str, *, method: str | None, min_score: float, by: str | None, authors: int | None
) -> Overview:
    listing.check_limits(min_score=min_score, authors=authors)

    def of(source: View | GroupView, method: str) -> Overview:
        clusters = all_clusters(source, method, min_score=min_score, authors=authors)
        sure, shared = None, source.shared_text() if finds_shared_text(method) else []
        if gives_probabilities(method) and min_score < SURE and authors is None:
            sure = all_clusters(source, method, min_score=SURE, authors=None)
        clusters, sure = [*map(list, clusters)], sure and [*map(list, sure)]
        return Overview(clusters, sure, {s.holder: s.representative for s in shared if s.copy})

    if by is not None:
        return listing.by_field(
            name, by, method, lambda own: of(own, method or DEFAULT), custom=True
        )
    return listing.by_method(name, method, of)
