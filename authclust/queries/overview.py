"""What the table of clusters shows, all from one revision."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from authclust.graph.view import View
from authclust.linking.registry import gives_probabilities
from authclust.linking.spec import SURE
from authclust.queries import listing

Clusters = list[list[str]]


@dataclass(frozen=True)
class Overview:
    clusters: Clusters
    sure: Clusters | None = None
    """The clusters at `SURE`, if scores are probabilities and weaker links were let in."""
    copies: dict[str, str] = field(default_factory=dict)
    """Each copy's representative."""


def overview(name: str, *, method: str | None, min_score: float, by: str | None) -> Overview:
    listing.check_limits(min_score=min_score)

    def calibrated(clusters: Callable[..., Clusters]) -> Overview:
        sure = clusters(min_score=SURE) if min_score < SURE else None
        return Overview(clusters(min_score=min_score), sure)

    def of_documents(view: View, chosen: str) -> Overview:
        if not gives_probabilities(chosen):
            return Overview(view.clusters(chosen, min_score=min_score))
        copies = {s.holder: s.representative for s in view.shared_text() if s.copy}
        return replace(calibrated(partial(view.clusters, chosen)), copies=copies)

    if by is not None:
        return listing.by_field(name, by, method, lambda groups: calibrated(groups.clusters))
    return listing.by_method(name, method, of_documents)
