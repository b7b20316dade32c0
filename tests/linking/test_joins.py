import random
from itertools import combinations

import numpy as np
import pytest

from authclust.linking.joins import accept, joined, worth_storing
from authclust.linking.pairs import Pairs

SIZE = 14


def drawn(chance):
    first, second = np.array(list(combinations(range(SIZE), 2))).T
    score = np.array([chance.randrange(20) / 20 for _ in first])
    return Pairs(first, second, score, np.array([chance.random() < 0.25 for _ in first]))


@pytest.mark.parametrize("seed", range(40))
def test_accepting_matches_the_rule_as_written(seed):
    chance = random.Random(seed)
    pairs, same = drawn(chance), [(0, 1), (2, 3)]
    different = [(a, b) for a, b in combinations(range(1, SIZE, 2), 2) if chance.random() < 0.15]
    cluster, expected = {at: {at} for at in range(SIZE)}, np.zeros(len(pairs), bool)

    def join(a, b):
        both = cluster[a] | cluster[b]
        allowed = not any(x in both and y in both for x, y in different)
        cluster.update(dict.fromkeys(both, both) if allowed else {})
        return allowed

    for a, b in same:
        join(a, b)
    for at in sorted(np.flatnonzero(pairs.proposed), key=lambda at: -pairs.score[at]):
        expected[at] = join(pairs.first[at], pairs.second[at])
    assert np.array_equal(accept(pairs, SIZE, same=same, different=different), expected)


@pytest.mark.parametrize("seed", range(20))
def test_what_is_stored_keeps_the_clusters_at_every_limit(seed):
    pairs = drawn(random.Random(seed))
    kept = worth_storing(pairs, pairs.proposed, neighbours=1)
    assert kept.sum() < 2 * SIZE
    for limit in (0, 0.3, 0.6, 0.9):
        whole = pairs.proposed & (pairs.score >= limit)
        found = [joined(pairs.first[at], pairs.second[at], SIZE) for at in (whole, whole & kept)]
        assert np.array_equal(*found)
    for document in range(SIZE):
        own = (pairs.first == document) | (pairs.second == document)
        assert pairs.score[own & kept].max() == pairs.score[own].max()
