"""The path that a large corpus takes, tried with small limits."""

from dataclasses import replace

import numpy as np
import pytest

from authclust.core import spool
from authclust.datasets.measures import bcubed
from authclust.linking import blocks, shards
from authclust.linking.method import Text
from authclust.linking.pairs import Pairs
from authclust.linking.style import (
    Style,
    candidates,
    kernels,
    postings,
    ranking,
    scoring,
    similarities,
)
from authclust.linking.style.featuriser import Featuriser
from authclust.linking.style.limits import Limits
from authclust.linking.thinning import components
from authclust.tuning.measuring import in_order
from tests import data
from tests.linking.made_up import by_pair, voiced

SMALL = Limits(exact=20, cohort=96, tile=16)
TEXTS, AUTHORS = in_order([[voiced(author, at) for at in range(8)] for author in range(20)])
ROWS = np.arange(len(TEXTS))


@pytest.fixture(scope="module")
def featuriser():
    genres = [("mail", "chat", None)[at % 3] for at in ROWS]
    return Featuriser.fit([text.text for text in TEXTS], genres=genres, limits=SMALL)


@pytest.fixture(scope="module")
def every(featuriser):
    return featuriser.comparer().all_pairs(ROWS)


def scores(limits):
    pairs = Style(limits=limits).link(TEXTS, neighbours=10).pairs
    return by_pair(pairs, pairs.score.tolist())


def test_tiles_and_single_pairs_give_the_same_similarities(featuriser, every):
    assert len(every) == 160 * 159 // 2
    tiled = featuriser.comparer(tile_size=16).all_pairs(ROWS)
    single = featuriser.comparer().pairs(every.keys())
    for found in (tiled, single):
        assert found.keys().tolist() == every.keys().tolist()
        assert np.abs(found.values - every.values).max() < 1e-4


def test_a_text_outside_the_cohort_is_featurised_as_a_later_one_is(featuriser):
    again = featuriser.transform([TEXTS[99].text], genres=["mail"])
    comparer, others = featuriser.comparer(again), ROWS[:99] << 32
    assert (
        np.abs(comparer.pairs(others | 99).values - comparer.pairs(others | 160).values).max()
        < 1e-4
    )


@pytest.mark.parametrize("since", [0, 150])
def test_the_exact_search_finds_each_text_s_closest(featuriser, every, since):
    found = candidates.exact_candidates(featuriser.comparer(tile_size=16), ROWS, 5, since=since)
    pairs = Pairs(every.first, every.second, every.candidate_score, np.zeros(len(every), bool))
    assert found.tolist() == pairs[pairs.among_best(5, since=since)].keys().tolist()


def test_the_approximate_search_finds_the_sure_links_among_few_pairs(monkeypatch):
    monkeypatch.setattr(candidates, "_BY_EMBEDDING", 4)
    monkeypatch.setattr(candidates, "_BY_RARE_NGRAMS", 4)
    _, batch = Featuriser.fit_transform([text.text for text in TEXTS], limits=SMALL)
    assert len(batch.similarities) < 160 * 159 / 4
    sure = {pair for pair, score in scores(replace(SMALL, exact=160)).items() if score >= 0.8}
    assert len(sure) > 150
    assert sure <= {pair for pair, score in scores(SMALL).items() if score > 0.5}


@pytest.mark.parametrize("exhaustive", [False, True])
def test_candidates_give_the_clusters_that_all_pairs_give(exhaustive):
    linked = Style(limits=replace(SMALL, exhaustive=exhaustive)).link(TEXTS, neighbours=10)
    every = Style(limits=replace(SMALL, exact=160)).link(TEXTS, neighbours=10)
    found = components(linked.pairs, len(TEXTS))
    for expected in (components(every.pairs, len(TEXTS)), AUTHORS):
        assert bcubed(dict(enumerate(expected)), dict(enumerate(found))).f > 0.95


@pytest.mark.parametrize("exhaustive", [False, True])
def test_cores_disk_and_the_size_of_a_shard_change_no_score(monkeypatch, exhaustive):
    monkeypatch.setattr(scoring, "_PAIRS_A_TASK", 500)
    found = []
    for workers, in_memory, held, rows in ((1, 1 << 30, 1 << 30, 1024), (4, 1000, 90_000, 16)):
        monkeypatch.setattr(blocks, "_WORKERS", workers)
        monkeypatch.setattr(spool, "MOST_BYTES_IN_MEMORY", in_memory)
        monkeypatch.setattr(postings, "_ROWS_A_TASK", rows)
        monkeypatch.setattr(candidates, "_ROWS_A_TASK", rows)
        monkeypatch.setattr(similarities, "_PAIRS_A_TASK", 8 * rows)
        monkeypatch.setattr(shards, "ROWS_AT_ONCE", 64 * rows)
        token = blocks.held_bytes.set(held)
        try:
            found.append(scores(replace(SMALL, exhaustive=exhaustive)))
        finally:
            blocks.held_bytes.reset(token)
    assert found[0] == found[1]


@pytest.mark.parametrize("seed", range(5))
def test_kernels_agree_with_numpy(seed):
    random = np.random.default_rng(seed)
    known = np.unique(random.integers(200, size=seed * 30)).astype(np.uint32)
    keys = random.integers(200, size=300).astype(np.uint32)
    expected = [known.tolist().index(key) if key in known else -1 for key in keys]
    assert kernels.find(known, keys).tolist() == expected

    rows, table = (random.choice([0, 0, 3, 127], size).astype("i1") for size in ((5, 61), (61, 9)))
    rows[0], table[:, 0], products = 127, 127, np.empty((3, 5, 9), "f4")
    bounds = np.array([0, seed, 30, 61])
    kernels.skipping_products(products, rows, table.view("u1"), bounds)
    for found, own in zip(products, map(slice, bounds, bounds[1:]), strict=True):
        assert found.tolist() == (rows[:, own].astype(int) @ table[own]).tolist()

    first, second = np.nonzero(np.triu(random.random((30, 30)) < 0.4, 1))
    values = random.normal(size=len(first)).round(1).astype(np.float32) + 0.01
    ranked = ranking.Ranking.of(first, second, values, 30)
    chosen = Pairs(first, second, values, values > 9).among_best(3)
    assert ranked.among_best(3).tolist() == chosen.tolist()

    p, s = np.zeros((2, 30, 30))
    p[first, second], s[first, second] = values, values * values
    p, s, (one, other) = p + p.T, s + s.T, np.triu_indices(30, 1)
    matrices = (ranked.matrix(own, -np.inf) for own in (values, values * values))
    found = ranking.neighbour_products(one.copy(), other.copy(), *matrices)
    assert found == pytest.approx(np.array([p, p @ p, p @ s, s @ p])[:, one, other], abs=1e-3)


def test_additions_score_as_a_relink_would():
    """An edit is the removal of a text and the addition of one much like it. Ten are edits."""
    texts, style = [Text(row["text"]) for row in data.rows("blogs-fit.jsonl.xz", 3140)], Style()
    anew = style.link(texts, neighbours=10).pairs
    drafts = [Text(text.text[:-20]) for text in texts[3000:3010]]
    linked, present = style.link(texts[:3000] + drafts, neighbours=10), np.arange(3010) < 3000
    for start in (3000, 3070):
        linked = style.extend(linked, texts[start : start + 70], present=present, neighbours=10)
        present = np.append(present, np.ones(70, bool))
    new = linked.pairs[(linked.pairs.second >= 3010) & present[linked.pairs.first]]
    grown = by_pair(new, new.score.tolist())
    grown = {tuple(at - 10 * (at >= 3010) for at in pair): score for pair, score in grown.items()}
    both = [(grown[p], s) for p, s in by_pair(anew, anew.score.tolist()).items() if p in grown]
    moved = [abs(one - other) for one, other in both if max(one, other) >= 0.5]
    assert len(moved) > 50 and np.mean(moved) <= 0.03
