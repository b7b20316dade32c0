"""An answer in the shape of PAN's `clustering.json` and `ranking.json`."""

from collections.abc import Iterable, Sequence

from authclust.core import records

CLUSTERING = "clustering.json"
RANKING = "ranking.json"

Link = tuple[str, str, float]


def clustering_json(clusters: Sequence[Sequence[str]]) -> list[list[dict[str, str]]]:
    return [[{"document": name} for name in cluster] for cluster in clusters]


def links_json(links: Iterable[records.Link]) -> list[dict[str, str | float]]:
    """Stored links as a ranking. Those between groups also have their `style_score`."""
    keys = "document1", "document2", "score", "style_score"
    return [{key: own for key in keys if (own := getattr(k, key)) is not None} for k in links]


def ranking_json(links: Iterable[Link]) -> list[dict[str, str | float]]:
    """The links in the order given, which decides ties when they are scored."""
    return [
        {"document1": first, "document2": second, "score": float(score)}
        for first, second, score in links
    ]
