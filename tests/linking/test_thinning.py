import numpy as np
import pytest

from authclust.linking import thinning
from authclust.linking.beta import BetaCompact, BetaSettings
from authclust.linking.beta import sweep as beta_sweep
from authclust.linking.pairs import Pairs
from authclust.linking.spatium import Spatium, SpatiumSettings, distances, tiles
from authclust.linking.spatium import method as spatium_method
from tests.linking.made_up import by_pair, clusters, corpus, proposed, text_of

METHODS = {
    "compact": BetaCompact(),
    "connected": BetaCompact(BetaSettings(clustering="connected", weighting="tf-idf", beta=0.6)),
    "strongly-compact": BetaCompact(BetaSettings(clustering="strongly-compact")),
    "beta-paper": BetaCompact(BetaSettings(ranking="paper")),
    "spatium": Spatium(SpatiumSettings(threshold=1)),
    "spatium-2017": Spatium(SpatiumSettings(preset="2017", ranking="paper")),
}
each_method = pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)


def test_ties_in_a_row_go_to_the_earlier_column():
    scores = np.array([[0.5, 0.9, 0.5, 0.5], [-1, -1, 0.0, -1]])
    assert thinning.best_in_rows(scores, 2).tolist() == [[1, 1, 0, 0], [0, 0, 1, 0]]


def test_a_cluster_keeps_its_largest_piece():
    pairs = Pairs(np.array([1, 4]), np.array([2, 5]), np.ones(2), np.array([True, False]))
    present = np.array([1, 1, 1, 0, 1, 1], bool)
    assert thinning.cut_off(np.array([0, 0, 0, 0, 1, 2]), pairs, present).tolist() == [0]


@each_method
@pytest.mark.parametrize("seed", range(3))
def test_small_blocks_give_the_best_pairs_and_clusters_of_the_whole(method, seed, monkeypatch):
    texts = corpus(seed, 40, copies=8)
    whole = method.link(texts, neighbours=None).pairs
    monkeypatch.setattr(beta_sweep, "_ROWS_A_BLOCK", 7)
    monkeypatch.setattr(spatium_method, "_TILE_SIDE", 11)
    monkeypatch.setattr(tiles, "_KEPT_CELLS", 500)
    monkeypatch.setattr(distances, "_TABLE_CELLS", 600)
    monkeypatch.setattr(distances, "_CHUNK_CELLS", 300)
    monkeypatch.setattr(thinning, "_MOST_PROPOSALS", 5)
    monkeypatch.setattr(thinning, "_PAIRS_IN_WAITING", 20)
    few = method.link(texts, neighbours=3).pairs

    best = whole[whole.among_best(3)]
    ours = few[few.among_best(3)]
    assert by_pair(ours, ours.score) == pytest.approx(by_pair(best, best.score))
    assert proposed(few) <= proposed(whole)
    assert clusters(proposed(few), range(40)) == clusters(proposed(whole), range(40))


@pytest.mark.parametrize("method", [METHODS["compact"], METHODS["spatium"]])
def test_many_identical_texts_give_few_pairs_and_one_cluster(method):
    texts = [text_of("so so it it goes goes")] * 500 + corpus(0, 700)
    pairs = method.link(texts, neighbours=10).pairs
    assert len(pairs) <= 10 * len(texts) + thinning._MOST_PROPOSALS
    assert len(set(thinning.components(pairs, len(texts))[:500])) == 1


@each_method
@pytest.mark.parametrize(
    "words", [[], ["one"], ["a a b", "a a c"], ["a b", "c d", "e f"], ["x x y"] * 4, ["", "", "a"]]
)
def test_tiny_and_degenerate_corpora_have_defined_scores(method, words):
    pairs = method.link([text_of(each) for each in words], neighbours=10).pairs
    assert ((pairs.score >= 0) & (pairs.score <= 1) & (pairs.first < pairs.second)).all()
    assert pairs.details
    assert all(np.isfinite(values).all() for values in pairs.details.values())
    if method.settings.ranking != "paper":
        assert len(pairs) == len(words) * (len(words) - 1) // 2
