"""Read PAN's JSON files, and say exactly what is wrong with a malformed one."""

import math
from collections.abc import Collection
from pathlib import Path
from typing import Any

from authclust.core.errors import AuthclustError, NotFoundError
from authclust.datasets.answers import Link
from authclust.reading import read_json


def read_list(path: Path) -> list[Any]:
    if not path.is_file():
        raise NotFoundError(f"{path} is missing; check the folder's name and that it is complete.")
    content = read_json(path)
    if not isinstance(content, list):
        raise AuthclustError(f"{path} must hold a JSON list, but holds {content!r:.60}.")
    return content


def text_field(path: Path, place: str, entry: object, key: str) -> str:
    value = entry.get(key) if isinstance(entry, dict) else None
    if not isinstance(value, str) or not value.strip():
        raise AuthclustError(f'{path}, {place}: expected "{key}" with a name, in {entry!r:.80}.')
    return value


def read_clustering(path: Path, *, known: Collection[str] | None = None) -> dict[str, int]:
    """Return each document's cluster, numbered in the file's order."""
    labels: dict[str, int] = {}
    for number, cluster in enumerate(read_list(path), 1):
        place = f"cluster {number}"
        if not isinstance(cluster, list):
            raise AuthclustError(f"{path}, {place}: expected a list, but found {cluster!r:.80}.")
        for entry in cluster:
            name = _document(path, place, entry, "document", known)
            if name in labels:
                raise AuthclustError(
                    f"{path}: {name!r} is in cluster {labels[name]} and again in {place}; "
                    "list each document once."
                )
            labels[name] = number
    return labels


def read_ranking(path: Path, *, known: Collection[str]) -> list[Link]:
    links = []
    for number, entry in enumerate(read_list(path), 1):
        place = f"link {number}"
        first = _document(path, place, entry, "document1", known)
        second = _document(path, place, entry, "document2", known)
        score = entry.get("score")
        if type(score) not in (int, float) or not -math.inf < score < math.inf:
            raise AuthclustError(f'{path}, {place}: "score" must be a number, not {score!r:.40}.')
        links.append((first, second, score))
    return links


def _document(
    path: Path, place: str, entry: object, key: str, known: Collection[str] | None
) -> str:
    name = text_field(path, place, entry, key)
    if known is not None and name not in known:
        raise AuthclustError(
            f"{path}, {place}: the problem has no document {name!r}; "
            "check that these answers belong to this dataset."
        )
    return name
