"""An answer in the shape of PAN's `clustering.json` and `ranking.json`."""

from collections.abc import Iterable, Sequence

CLUSTERING = "clustering.json"
RANKING = "ranking.json"

Link = tuple[str, str, float]


def clustering_json(clusters: Sequence[Sequence[str]]) -> list[list[dict[str, str]]]:
    return [[{"document": name} for name in cluster] for cluster in clusters]


def ranking_json(links: Iterable[Link]) -> list[dict[str, str | float]]:
    """The links in the order given, which decides ties when they are scored."""
    return [
        {"document1": first, "document2": second, "score": float(score)}
        for first, second, score in links
    ]
