"""Questioned texts against groups."""

import numpy as np
import pytest

from authclust.linking.groups import attribute, compare_groups
from authclust.linking.groups.identifying import NAMED
from authclust.linking.method import Text
from tests import data
from tests.benchmarks import groups as benchmark
from tests.linking.groups.accounts import posts

KNOWN = [posts(author, 8, words=200) for author in range(8)]
LETTERS = [posts(author, 1, start=50, words=300)[0] for author in (2, 5, 20, 21)]


def test_a_writer_is_named_and_a_stranger_is_not():
    found = attribute(LETTERS, KNOWN)
    assert np.argwhere(found.probabilities > NAMED).tolist() == [[0, 2], [1, 5]]
    assert (found.probabilities > 0).all()
    assert (found.probabilities.sum(axis=1) < 1).all()
    assert found.prior == 0.5 / 8


def test_an_answer_depends_neither_on_order_nor_on_the_other_questions():
    together = attribute(LETTERS, KNOWN).probabilities
    alone = attribute(LETTERS[1:2], KNOWN[::-1]).probabilities
    assert alone[0, ::-1] == pytest.approx(together[1], abs=1e-4)


def test_two_groups_by_the_writer_share_the_probability():
    [scores] = attribute(LETTERS[:1], [*KNOWN, posts(2, 8, start=20, words=200)]).probabilities
    assert set(np.argsort(scores)[-2:]) == {2, 8}
    assert scores.sum() < 1


def test_quoting_a_candidate_is_no_sign_of_their_style():
    quoting = Text(f"{LETTERS[2].text} {KNOWN[3][0].text} {KNOWN[3][1].text}")
    found = attribute([quoting], KNOWN)
    assert found.probabilities[0, 3] < 0.2
    assert (found.shared.first.tolist(), found.shared.second.tolist()) == ([3], [8])
    assert found.words[0] < 320


def test_too_little_text_names_nobody():
    short = posts(2, 1, start=50, words=19)
    assert attribute(short, KNOWN).probabilities.max() <= 0.5
    found = attribute(LETTERS, [KNOWN[2][:3], KNOWN[5][:3]])
    assert found.probabilities.max() <= 0.5
    assert "Too few texts" in found.warnings[0]


def test_with_nothing_to_read_the_answer_is_the_prior():
    found = attribute([Text("\u200b")], [[], *KNOWN[:4]])
    assert found.compared.tolist() == [False, True, True, True, True]
    assert found.probabilities.tolist() == [[0, *[0.125] * 4]]


def test_the_disputed_federalist_essays_go_to_madison_and_its_authors_stay_apart():
    essays = {}
    for row in data.rows("federalist.jsonl"):
        essays.setdefault(row["author"], []).append(Text(row["text"]))
    known = [essays[name] for name in ("Madison", "Hamilton", "Jay")]
    scores = attribute(essays["disputed"], known).probabilities
    assert (scores[:, 0] > NAMED).sum() >= 11
    assert scores[:, 1:].max() < 0.1
    assert not compare_groups(known, neighbours=None).pairs.proposed.any()


def test_bloggers_who_were_not_fitted_on():
    """A small part of the benchmark, with margins for its size."""
    best, right, present = benchmark.answers(benchmark.lineups(benchmark.bloggers(), draws=12))
    assert right[present].mean() >= 0.85
    assert (best[~present] > NAMED).mean() <= 0.05
    _, planted = benchmark.planted(np.random.default_rng(0), 120, 10)
    assert planted[:10].sum() >= 7
