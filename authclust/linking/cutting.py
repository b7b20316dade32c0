"""Cut scored pairs into a number of clusters that the user knows."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from authclust.core.errors import UsageError
from authclust.linking.joins import Ends, joined
from authclust.linking.pairs import Floats, Ints

_PASSES = 5


def cut_into(
    count: int,
    first: Ints,
    second: Ints,
    scores: Floats,
    size: int,
    *,
    same: Ends = (),
    different: Ends = (),
) -> Ints:
    """Return, for each of `size` documents, which of exactly `count` clusters it is in.

    The pairs need not be complete: a pair that is not given scores zero. Clusters are merged by
    average linkage, with each score divided by the geometric mean of its two documents' total
    scores. Without that, a text that resembles nothing would use up a cluster by itself. Then
    documents move to the cluster that they are most linked with. `same` pairs are always together
    and `different` pairs never are.
    """
    blocks = joined(first[:0], second[:0], size, same=same)
    most = int(blocks.max(initial=-1)) + 1
    if not 1 <= count <= most:
        raise UsageError(f"authors is {count}; give a number from 1 to {most:,}.")
    totals = np.sqrt(np.bincount(first, scores, size) + np.bincount(second, scores, size) + 1e-12)
    weights = scores / (totals[first] * totals[second])
    links: list[dict[int, float]] = [{} for _ in range(most)]
    for a, b, weight in zip(
        *(c.tolist() for c in (blocks[first], blocks[second], weights)), strict=True
    ):
        if a != b:
            links[a][b] = links[b][a] = links[a].get(b, 0) + weight
    apart: list[set[int]] = [set() for _ in range(most)]
    for a, b in blocks[np.array(different, np.int64).reshape(-1, 2)].tolist():
        apart[a].add(b)
        apart[b].add(a)
    sizes = np.bincount(blocks).tolist()
    members = _merged(count, [*map(dict, links)], [*map(set, apart)], sizes.copy())
    labels = {block: label for label, own in enumerate(members) for block in own}
    _move(labels, links, apart, sizes)
    return np.array([labels[block] for block in blocks.tolist()], np.int64)


def _move(
    labels: dict[int, int],
    links: Sequence[dict[int, float]],
    apart: Sequence[set[int]],
    sizes: Sequence[int],
) -> None:
    """Move each block to the cluster with the most weight for the root of its size."""
    totals: Counter[int] = Counter()
    for block, label in labels.items():
        totals[label] += sizes[block]
    for block in [*range(len(sizes))] * _PASSES:
        totals[labels[block]] -= sizes[block]
        if totals[labels[block]]:  # a cluster's last block stays
            weights = defaultdict(float, {labels[block]: 0.0})
            for other, weight in links[block].items():
                weights[labels[other]] += weight / totals[labels[other]] ** 0.5
            for other in apart[block]:
                weights.pop(labels[other], None)
            labels[block] = max(weights, key=weights.__getitem__, default=labels[block])
        totals[labels[block]] += sizes[block]


def _merged(
    count: int, links: Sequence[dict[int, float]], apart: Sequence[set[int]], sizes: list[int]
) -> list[list[int]]:
    """Merge the two clusters with the highest mean link, until `count` are left."""
    members = {at: [at] for at in range(len(sizes))}

    def mean(a: int, b: int) -> float:
        return links[a][b] / (sizes[a] * sizes[b])

    queue = [(-mean(a, b), a, b) for a in members for b in links[a] if a < b]
    heapq.heapify(queue)
    while len(members) > count:
        if queue:
            priority, a, b = heapq.heappop(queue)
            if a not in members or b not in members or b in apart[a]:
                continue
            if -priority > mean(a, b):  # one of the two has grown since
                heapq.heappush(queue, (-mean(a, b), a, b))
                continue
        else:
            a, b = _smallest_allowed(members, sizes, apart, count)
        a, b = (a, b) if len(links[a]) >= len(links[b]) else (b, a)
        members[a] += members.pop(b)
        sizes[a] += sizes[b]
        links[a].pop(b, None)
        for other in apart[b]:
            apart[other].add(a)
            apart[a].add(other)
        for other, weight in links[b].items():
            if other != a:
                del links[other][b]
                links[a][other] = links[other][a] = links[a].get(other, 0) + weight
                heapq.heappush(queue, (-mean(a, other), a, other))
    return list(members.values())


def _smallest_allowed(
    members: dict[int, list[int]], sizes: list[int], apart: Sequence[set[int]], count: int
) -> tuple[int, int]:
    """Where no link is left, merging the smallest clusters puts the fewest strangers together."""
    order = sorted(members, key=sizes.__getitem__)
    for at, b in enumerate(order):
        for a in order[:at]:
            if b not in apart[a]:
                return a, b
    raise UsageError(
        f"authors is {count}, but the verdicts keep {len(members):,} clusters apart; give at least "
        "that many, or withdraw a verdict."
    )
