"""Write an answer as PAN's `clustering.json` and `ranking.json`."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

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


def write_answers(folder: Path, clusters: Sequence[Sequence[str]], links: Iterable[Link]) -> None:
    files = {CLUSTERING: clustering_json(clusters), RANKING: ranking_json(links)}
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        # ASCII, so that an evaluator reads the same ids whatever its default encoding.
        (folder / name).write_text(json.dumps(content) + "\n", encoding="ascii")
