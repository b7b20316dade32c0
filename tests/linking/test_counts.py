import numpy as np

from authclust.linking.counts import GrowingCounts, TermCounts
from authclust.linking.ngrams import TermHasher, code_points, ngrams


def counts_of(table):
    return TermCounts.of((np.flatnonzero(row).astype(np.uint64), row[row > 0]) for row in table)


def test_counts_survive_growing_saving_and_selecting():
    chance = np.random.default_rng(0)
    table = chance.choice([0, 0, 0, 0, 0, 1, 2, 300, 70_000], (12, 40))
    table[:5] %= 256
    table[3] = 0
    base = counts_of(table[:5])
    grown = GrowingCounts.of(base).plus(counts_of(table[5:6])).plus(counts_of(table[6:]))
    restored = GrowingCounts.restore(base.arrays("x") | grown.added_arrays("x"), "x")
    every_term = np.arange(40, dtype=np.uint64)
    for positions in ([0, 3, 4], [3], [5, 11], [1, 2, 7], list(range(12))):
        some = restored.select(np.array(positions))
        assert (table[positions] == some.over(every_term).toarray().T).all()
        assert (some.document_frequency(every_term) == (table[positions] > 0).sum(axis=0)).all()


def test_equal_ngrams_and_only_those_have_equal_hashes():
    text = "abracadabra, 🙂 abra"
    for n in range(1, 25):
        strings = [text[at : at + n] for at in range(len(text) - n + 1)]
        hashes = ngrams(code_points(text), n).tolist()
        assert list(map(hashes.index, hashes)) == list(map(strings.index, strings))


def test_word_order_and_boundaries_matter():
    pairs = [["a", "bc"], ["bc", "a"], ["ab", "c"]]
    assert len({ngrams(TermHasher()(pair), 2)[0] for pair in pairs}) == 3
