"""Scores between groups, and their explanation."""

import random

import pytest
from scipy import special

from authclust.core.errors import AuthclustError
from authclust.linking.groups import GroupExplainer, compare_groups
from authclust.linking.groups.scoring import HIGHEST
from authclust.linking.method import Text
from tests.corpora import written
from tests.linking.groups.accounts import accounts, posts
from tests.linking.made_up import by_pair, corpus, proposed


def scores(groups, **options):
    pairs = compare_groups(groups, neighbours=None, **options).pairs
    return by_pair(pairs, pairs.score.tolist())


def test_only_the_two_accounts_of_one_author_are_joined():
    linked = compare_groups(accounts(), neighbours=None)
    assert len(linked.pairs) == 12 * 11 // 2
    assert proposed(linked.pairs) == {(0, 11)}
    assert linked.prior == pytest.approx(linked.pairs.score.mean())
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
    assert len(GroupExplainer(groups, neighbours=None).pairs) == 0


def test_the_evidence_adds_up_to_the_score():
    groups = [[], *accounts()]
    explainer, expected = GroupExplainer(groups, neighbours=10), scores(groups)
    assert by_pair(explainer.pairs, explainer.pairs.score.tolist()) == expected
    same, other = explainer.explain(12, 1), explainer.explain(2, 3)
    assert (same.score, other.score) == (expected[1, 12], expected[2, 3])
    assert same.score == pytest.approx(HIGHEST * special.expit(same.log_odds), abs=1e-6)
    # The base is worked out as what remains, so it must be what strangers get: far below even odds.
    assert same.base < -2 < 0 < same.log_odds
    assert sum(same.contributions.values()) > sum(other.contributions.values()) + 4
    with pytest.raises(AuthclustError, match="not scored"):
        explainer.explain(0, 1)
