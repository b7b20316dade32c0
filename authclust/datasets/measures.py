"""BCubed (Amigó et al. 2009) and average precision, by the rules of PAN's evaluator."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from typing import NamedTuple

from authclust.core.errors import UsageError
from authclust.datasets.answers import Link

Labels = Mapping[str, Hashable]
"""Each document's author or cluster, by id."""


class BCubed(NamedTuple):
    precision: float
    recall: float
    f: float


def bcubed(truth: Labels, found: Labels) -> BCubed:
    """Compare two partitions. A document that `found` leaves out stands alone."""
    if not truth:
        raise UsageError("BCubed needs at least one document with a known author.")
    cells = Counter(
        (author, ("cluster", found[name]) if name in found else ("alone", name))
        for name, author in truth.items()
    )
    written = Counter(truth.values())
    gathered: Counter[Hashable] = Counter()
    for (_, cluster), size in cells.items():
        gathered[cluster] += size
    precision = sum(size**2 / gathered[cluster] for (_, cluster), size in cells.items())
    recall = sum(size**2 / written[author] for (author, _), size in cells.items())
    f = 2 * precision * recall / (precision + recall)
    return BCubed(precision / len(truth), recall / len(truth), f / len(truth))


def average_precision(truth: Labels, links: Iterable[Link]) -> float | None:
    """How early the same-author pairs come, by falling score; `None` if there are none to find.

    Ties keep the order given, and a repeated pair counts once, with its first score.
    """
    wanted = sum(size * (size - 1) // 2 for size in Counter(truth.values()).values())
    if not wanted:
        return None
    scores: dict[tuple[str, str], float] = {}
    for first, second, score in links:
        if first != second:
            scores.setdefault((min(first, second), max(first, second)), score)
    hits, total = 0, 0.0
    for rank, (first, second) in enumerate(sorted(scores, key=lambda pair: -scores[pair]), 1):
        if truth[first] == truth[second]:
            hits += 1
            total += hits / rank
    return total / wanted
