"""Scores between groups, and their explanation."""

import random

import numpy as np
import pytest
from scipy import special

from authclust.linking.groups import GroupExplainer, compare_groups, extend_groups
from authclust.linking.method import NeedsRelink, Text
from authclust.linking.network import HIGHEST
from tests.corpora import written
from tests.linking.groups.accounts import accounts, posts
from tests.linking.made_up import by_pair, corpus, proposed, voiced


def scores(groups, **options):
    pairs = compare_groups(groups, neighbours=None, **options).pairs
    return by_pair(pairs, pairs.score.tolist())


def test_only_the_two_accounts_of_one_author_are_joined():
    linked = compare_groups(accounts(), neighbours=None)
    assert len(linked.pairs) == 12 * 11 // 2
    assert proposed(linked.pairs) == {(0, 11)}
    assert linked.prior == pytest.approx((linked.pairs.score.sum() + 0.5) / (len(linked.pairs) + 1))
    assert linked.warnings == ()


@pytest.mark.parametrize("seed", range(6))
def test_no_order_of_groups_or_texts_changes_a_score(seed):
    """These texts include tiny ones and copies, and some groups are empty."""
    chance, groups = random.Random(seed), [[] for _ in range(9)]
    for text in corpus(seed, 30):
        chance.choice(groups).append(text)
    order = chance.sample(range(9), 9)
    shuffled = [chance.sample(groups[at], len(groups[at])) for at in order]
    again = {tuple(sorted((order[a], order[b]))): s for (a, b), s in scores(shuffled).items()}
    assert again == scores(groups)
    assert again and all(0 <= score < 1 for score in again.values())


def test_fewer_neighbours_keep_each_groups_best_scores():
    everything = scores(accounts())
    pairs = compare_groups(accounts(), neighbours=1).pairs
    kept = by_pair(pairs, pairs.score.tolist())
    assert kept.items() < everything.items()
    for group in range(12):
        best = max(score for pair, score in everything.items() if group in pair)
        assert best in [score for pair, score in kept.items() if group in pair]


def test_reposted_texts_are_shared_text_and_no_evidence_of_style():
    groups, reposted = accounts(), posts("viral", 3)
    before = scores(groups)
    groups[1] += reposted
    groups[2] += reposted
    shared = compare_groups(groups, neighbours=None).shared
    assert list(by_pair(shared, shared.score)) == [(1, 2)]
    assert shared.score[0] == pytest.approx(3 / 8, abs=0.05)
    assert not shared.proposed.any()
    assert scores(groups) == before


def test_a_common_footer_joins_nobody():
    groups, footer = accounts(), written("footer", 0, 80)
    for at in (1, 2):
        groups[at] = [Text(f"{text.text} {footer}") for text in groups[at]]
    linked = compare_groups(groups, neighbours=None)
    assert proposed(linked.pairs) == {(0, 11)}
    assert list(by_pair(linked.shared, linked.shared.score)) == [(1, 2)]


def test_repeating_a_text_within_a_group_adds_no_evidence():
    groups = accounts()
    groups[3] += groups[3][:1] * 4
    assert scores(groups) == scores(accounts())


def test_reference_texts_change_scores_and_are_in_no_pair():
    informed = scores(accounts(), background=[posts(author, 1)[0] for author in range(50, 80)])
    assert informed.keys() == scores(accounts()).keys()
    assert informed != scores(accounts())
    assert max(informed, key=informed.get) == (0, 11)


@pytest.mark.parametrize(
    ("groups", "warning"),
    [
        ([posts(0, 3), posts(0, 3, start=9)], "Too few texts"),
        ([*accounts()[:-1], posts(0, 1, start=9, words=19)], "1 group has too little text"),
    ],
)
def test_too_little_text_joins_nobody(groups, warning):
    linked = compare_groups(groups, neighbours=None)
    assert linked.pairs.score.max() <= 0.5
    assert not linked.pairs.proposed.any()
    assert warning in linked.warnings[0]


@pytest.mark.parametrize("groups", [[], [posts(0)], [posts(0), posts(0)], [[], [Text(" ")]]])
def test_nothing_to_compare_gives_no_pairs(groups):
    assert scores(groups) == {}
    explainer = GroupExplainer(groups, neighbours=None)
    assert np.isnan(explainer.scores(np.arange(len(groups)), np.arange(len(groups)))).all()
    assert explainer.shares(0, 1) is None
    with pytest.raises(NeedsRelink):
        linked = compare_groups(groups, neighbours=None)
        extend_groups(linked, [posts(1)], present=np.ones(len(groups), bool), neighbours=None)


def probability(shares):
    return HIGHEST * special.expit(shares.base + sum(shares.parts.values()))


def test_the_evidence_adds_up_to_the_score():
    groups = [[], *accounts()]
    explainer, expected = GroupExplainer(groups, neighbours=10), scores(groups)
    table = explainer.scores(np.arange(13), np.arange(13))
    assert {pair: table[pair] for pair in expected} == pytest.approx(expected, abs=1e-5)
    assert np.isnan(table).sum() == 13 * 13 - 2 * len(expected)
    same, other = explainer.shares(12, 1), explainer.shares(2, 3)
    assert probability(same) == pytest.approx(expected[1, 12], abs=1e-5)
    assert probability(other) == pytest.approx(expected[2, 3], abs=1e-5)
    assert same.base < -2
    assert sum(same.parts.values()) > sum(other.parts.values()) + 4
    assert explainer.shares(0, 1) is None


def test_what_was_read_follows_the_callers_order():
    groups = accounts()
    groups[1].insert(2, groups[2][0])
    read = GroupExplainer(groups, neighbours=10).read(1)
    assert [text and text.text for text in read] == [
        None if at == 2 else text.text for at, text in enumerate(groups[1])
    ]


def changed(linked, size, groups, absent=()):
    for array in linked.state.values():
        array.setflags(write=False)
    present = ~np.isin(np.arange(size), absent)
    return extend_groups(linked, groups, present=present, neighbours=None)


def voiced_posts(author, count=5, *, start=0):
    """Among 170 writers of plain gibberish, some strangers are as alike as one writer's texts."""
    return [Text(voiced(author, number)) for number in range(start, start + count)]


def voiced_accounts(count):
    return [*map(voiced_posts, range(count - 1)), voiced_posts(0, start=100)]


def scores_of(linked):
    return by_pair(linked.pairs, linked.pairs.score.tolist())


@pytest.mark.parametrize("count", [12, 170])
def test_an_addition_finds_its_author_and_moves_no_other_score(count):
    linked = compare_groups(voiced_accounts(count), neighbours=None)
    after = changed(linked, count, [voiced_posts(3, start=200), [], voiced_posts("new")])
    assert scores_of(linked).items() < scores_of(after).items()
    assert len(after.pairs) == (count + 2) * (count + 1) // 2
    assert proposed(after.pairs) == {(0, count - 1), (3, count)}
    assert "1 group has too little text" in after.warnings[0]
    assert (
        after.state["groups-style-profiles-featuriser-documents-vectors-dense"]
        is (linked.state["groups-style-profiles-featuriser-documents-vectors-dense"])
    )


@pytest.mark.parametrize("count", [12, 170])
def test_a_group_that_gains_a_text_is_no_rival_or_copy_of_its_older_self(count):
    groups = voiced_accounts(count)
    linked, absent = compare_groups(groups, neighbours=None), [0]
    before = scores_of(linked)[0, count - 1]
    for size in (6, 7):
        grown = voiced_posts(0, size)
        linked = changed(linked, len(groups), [grown], absent)
        groups = [*([] if at in absent else own for at, own in enumerate(groups)), grown]
        absent.append(len(groups) - 1)
        assert proposed(linked.pairs) == {(count - 1, len(groups) - 1)}
        assert scores_of(linked)[count - 1, len(groups) - 1] > before - 0.05
        assert len(linked.shared) == 0

    explainer, stored = (
        GroupExplainer(groups, neighbours=None, state=linked.state),
        scores_of(linked),
    )
    table = explainer.scores(np.arange(len(groups)), np.arange(len(groups)))
    assert {pair: table[pair] for pair in stored} == pytest.approx(stored, abs=1e-5)
    pair = count - 1, len(groups) - 1
    assert probability(explainer.shares(*pair)) == pytest.approx(stored[pair], abs=1e-5)


def test_an_added_repost_is_shared_text_even_after_its_first_holder_has_gone():
    groups, reposted = accounts(), posts("viral", 3)
    groups[1] += reposted
    groups[2] += reposted
    linked = compare_groups(groups, neighbours=None)
    for gone, holder in ((1, 2), (2, 1)):
        after = changed(linked, 12, [posts("new") + reposted], [gone])
        assert list(by_pair(after.shared, after.shared.score)) == [(holder, 12)]
        assert scores_of(after) == scores_of(changed(linked, 12, [posts("new")], [gone]))


def test_a_removal_leaves_the_other_scores():
    linked = compare_groups(accounts(), neighbours=None)
    expected = {pair: score for pair, score in scores_of(linked).items() if 4 not in pair}
    assert scores_of(changed(linked, 12, [], [4])) == expected
