"""`validate`, and its counting."""

import random
from dataclasses import replace
from itertools import combinations

import pytest

from authclust import AuthclustError, LinkOptions
from authclust.analysis.attribution import trials
from tests.corpora import documents


def test_every_text_is_tried_with_its_author_and_without(suspects):
    found = suspects.validate(by="author", without=["unknown"])
    assert (found.groups, found.documents, found.sampled) == (6, 48, False)
    band, total = found.identify
    assert (band.words, total.words, total.same, total.different) == ("100-299", "all", 48, 48)
    assert total.miss_rate == total.misses / 48 < 0.2
    assert total.false_link_rate == total.false_links / 48 < 0.2
    assert (found.group_links[-1].same, found.group_links[-1].false_links) == (6, 0)
    assert (found.clusters[-1].same, found.clusters[-1].different) == (6 * 28, 15 * 64)


def test_labels_that_mean_nothing_are_shown_up(corpus):
    mixed = [
        replace(document, metadata={"desk": number // 6})
        for number, document in enumerate(documents(36, authors=6))
    ]
    corpus.add(mixed, linking=LinkOptions(methods=["style"]))
    found = corpus.validate(by="desk")
    assert found.identify[-1].miss_rate > 0.9
    assert found.clusters[-1].miss_rate > 0.5


@pytest.mark.parametrize("seed", range(10))
def test_pairs_are_counted_as_a_loop_over_them_would(seed):
    chance = random.Random(seed)
    lengths = [5, 99, 100, 299, 300, 3000]
    rows = [tuple(map(chance.choice, (lengths, "abcd", "wxyz"))) for _ in range(25)]
    fast, plain = trials.Tally(), trials.Tally()
    trials.clustered(rows, tally=fast)
    for one, other in combinations(rows, 2):
        same, linked = one[1] == other[1], one[2] == other[2]
        words, writer, _ = min(one, other)
        plain.add(words, writer, same=same, misses=same and not linked)
        plain.add(words, writer, different=not same, false_links=linked and not same)
    assert fast.rates() == plain.rates()
    assert [row.words for row in fast.rates()[:2]] == ["0-99", "100-299"]


def test_one_author_is_too_few(suspects):
    with pytest.raises(AuthclustError, match="needs two values"):
        suspects.validate(by="author", without=["unknown", "a0", "a1", "a2", "a3", "a4"])


def test_the_command(suspects, run):
    arguments = ("validate", "--by", "author", "--without", "unknown", "--corpus", suspects.name)
    total, out = run(*arguments, "--json").json["identify"][-1], run(*arguments).out
    assert f"{total['false_links']} of 48" in out and f"{total['misses']} of 48" in out
    assert "There were few trials" in out
