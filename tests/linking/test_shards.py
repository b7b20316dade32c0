"""Arrays on disk, and going on from the shards of an interrupted run."""

from collections import defaultdict
from contextlib import contextmanager

import numpy as np
import pytest

from authclust.core import progress, spool
from authclust.linking import pairs, shards
from authclust.linking.style import Style, scoring
from authclust.linking.style.clusters import cluster
from authclust.linking.style.limits import Limits
from authclust.tuning.measuring import in_order
from tests.linking.made_up import voiced


@pytest.fixture(autouse=True)
def _small(monkeypatch, tmp_path):
    monkeypatch.setenv("AUTHCLUST_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(spool, "MOST_BYTES_IN_MEMORY", 2000)
    monkeypatch.setattr(shards, "ROWS_AT_ONCE", 700)


@pytest.mark.parametrize("seed", range(8))
def test_columns_are_what_numpy_would_join(seed):
    random = np.random.default_rng(seed)
    sizes = random.integers(40 * seed + 1, size=(9, 2))
    parts = [(random.integers(500, size=a), random.random((b, 3), "f4")) for a, b in sizes]
    found = shards.collect(iter(parts))
    for at, part in enumerate(parts):
        assert all(map(np.array_equal, found[at], part))
    numbers = np.concatenate([own for own, _ in parts])
    assert shards.distinct(own for own, _ in parts).tolist() == np.unique(numbers).tolist()
    assert shards.blockwise(lambda own: (own[own > 9],), numbers)[0].tolist() == [
        own for own in numbers.tolist() if own > 9
    ]


@pytest.mark.parametrize("seed", range(8))
def test_each_key_gets_the_sum_of_its_values(seed):
    random = np.random.default_rng(seed)
    parts = [
        random.integers(1 + 4**seed, size=(2, n)) for n in random.integers(900 * seed + 1, size=7)
    ]
    keys, values = np.hstack(parts)
    found, sums = shards.summed(parts)
    assert found.tolist() == np.unique(keys).tolist()
    assert sums.tolist() == np.bincount(keys, values)[found].tolist()


@pytest.mark.parametrize("seed", range(3))
def test_clustering_a_block_of_pairs_at_a_time_gives_the_same_clusters(seed, monkeypatch):
    random, (first, second) = np.random.default_rng(seed), np.triu_indices(150, 1)
    authors = random.integers(30, size=150)
    # Few distinct scores make many ties.
    scores = random.choice([0.01, 0.02, 0.25], len(first)) + 0.5 * (
        authors[first] == authors[second]
    )
    found = cluster(first, second, scores, 150)
    monkeypatch.setattr(shards, "ROWS_AT_ONCE", len(first))
    assert found.tolist() == cluster(first, second, scores, 150).tolist()
    assert 1 < len(set(found)) < 150


def test_a_spool_gives_back_what_it_was_given():
    values, kept = [("é" * at, {"at": at}) for at in range(200)], spool.Spool()
    for at, value in enumerate(values):
        assert (kept.add(value), kept.get(at // 2)) == (at, values[at // 2])
    assert kept.is_full and list(spool.Lazy(kept.get, range(200))) == values


def test_ranking_some_documents_at_a_time_keeps_the_same_pairs(monkeypatch):
    random = np.random.default_rng(0)
    first, second = np.nonzero(np.triu(random.random((60, 60)) < 0.3, 1))
    every = pairs.Pairs(first, second, random.random(len(first)).round(1), first < 0)
    expected = [every.among_best(3, since=since).tolist() for since in (0, 41)]
    monkeypatch.setattr(pairs, "_RANKED_AT_ONCE", 50)
    assert [every.among_best(3, since=since).tolist() for since in (0, 41)] == expected


def squares(folder, digest, *, failing=None):
    done = []

    def work(task):
        if task == failing:
            raise KeyboardInterrupt
        done.append(task)
        return (np.full((task, 2), task * task),)

    with shards.resuming(folder, digest):
        [column] = shards.map_shards(work, range(9), name="Squaring", total=9).columns
    assert column[:, 0].tolist() == [task * task for task in range(9) for _ in range(task)]
    assert np.array_equal(np.load(shards.file_of(column)), column)
    assert shards.file_of(column[1:]) is None
    return sorted(done)


def test_only_whole_shards_of_the_same_work_are_kept(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        squares(tmp_path, "a", failing=6)
    assert squares(tmp_path, "a") == [6, 7, 8]
    assert squares(tmp_path, "a") == []
    # A loss of power can leave a journal that is ahead of its data, or that ends in mid-line.
    [column], [journal] = tmp_path.glob("*-0"), tmp_path.glob("*-journal")
    column.write_bytes(column.read_bytes()[:-1] + b"x")
    assert squares(tmp_path, "a") == [8]
    journal.write_bytes(journal.read_bytes()[:-1])
    assert squares(tmp_path, "a") == [8]
    assert squares(tmp_path, "b") == list(range(9))
    assert not column.exists()


def test_interrupted_linking_goes_on_and_gives_the_same_scores(tmp_path, monkeypatch):
    monkeypatch.setattr(scoring, "_PAIRS_A_TASK", 500)
    texts, _ = in_order([[voiced(author, at) for at in range(8)] for author in range(40)])
    style, seen = Style(limits=Limits(exact=20, cohort=32)), defaultdict(list)
    expected = style.link(texts, neighbours=10).pairs

    @contextmanager
    def interrupting(name, total):
        def advance(_steps):
            if name == "Scoring" and len(seen[name]) == 1:
                raise KeyboardInterrupt

        seen[name].append(total)
        yield advance

    with progress.listening(interrupting):
        with pytest.raises(KeyboardInterrupt), shards.resuming(tmp_path, "a"):
            style.link(texts, neighbours=10)
        with shards.resuming(tmp_path, "a"):
            found = style.link(texts, neighbours=10).pairs
    assert len(seen["Counting"]) == len(seen["Weighing"]) == 1
    assert seen["Scoring"][1] < seen["Scoring"][0]
    for column in ("first", "second", "score", "proposed"):
        assert getattr(found, column).tolist() == getattr(expected, column).tolist()
