import random
from itertools import combinations
from statistics import mean

import pytest
from sklearn.metrics import average_precision_score

from authclust.datasets.measures import average_precision, bcubed


@pytest.mark.parametrize("seed", range(10))
def test_measures_follow_their_definitions(seed):
    chance = random.Random(seed)
    truth, found = ({f"d{n}": chance.randrange(5) for n in range(20)} for _ in range(2))

    def agreement(within, on):
        return mean(mean(on[a] == on[b] for b in on if within[a] == within[b]) for a in on)

    precision, recall = agreement(found, truth), agreement(truth, found)
    f = 2 * precision * recall / (precision + recall)
    assert bcubed(truth, found) == pytest.approx((precision, recall, f))

    links = [(a, b, chance.random()) for a, b in combinations(truth, 2)]
    same = [truth[a] == truth[b] for a, b, _ in links]
    expected = average_precision_score(same, [score for *_, score in links])
    assert average_precision(truth, links) == pytest.approx(expected)


def test_a_document_left_out_stands_alone():
    assert bcubed({"a": 1, "b": 1}, {"b": "a"}) == pytest.approx((1, 0.5, 2 / 3))


def test_ties_keep_their_order_and_repeats_count_once():
    truth = {"a": 1, "b": 1, "c": 2, "d": 2}
    links = [("a", "a", 1), ("a", "c", 0.5), ("b", "a", 0.5), ("a", "b", 0.9)]
    assert average_precision(truth, links) == (1 / 2) / 2
    assert average_precision({"a": 1, "b": 2}, [("a", "b", 1)]) is None
