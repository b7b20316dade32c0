import math
import random
import subprocess
import sys
from collections import Counter
from itertools import combinations, pairwise, product

import networkx as nx
import numpy as np
import pytest

from authclust.core.errors import UsageError
from authclust.linking.beta import BetaCompact, BetaSettings, sweep
from authclust.linking.beta.settings import Choice, choice_for
from authclust.linking.method import NeedsRelink, Text
from tests.linking.made_up import as_stored, by_pair, clusters, corpus, proposed, refines, text_of

CLUSTERINGS = ["strongly-compact", "compact", "connected"]


def grams(text, features, n):
    units = {
        "characters": text.text,
        "words": text.tokens,
        "lemmas": text.lemmas,
        "tags": text.tags,
    }
    units = units[features]
    return [tuple(units[at : at + n]) for at in range(len(units) - n + 1)]


def set_similarity(a, b, measure):
    if not a & b:
        return 0
    return {
        "dice": 2 * len(a & b) / (len(a) + len(b)),
        "jaccard": len(a & b) / len(a | b),
        "cosine": len(a & b) / math.sqrt(len(a) * len(b)),
    }[measure]


def maximum_graph(texts, features, n, measure, beta):
    """The paper's graph of maximum β-similarity, and every similarity."""
    sets = [set(grams(text, features, n)) for text in texts]
    graph, alike = nx.DiGraph(), {}
    for i, a in enumerate(sets):
        row = {j: set_similarity(a, b, measure) for j, b in enumerate(sets) if j != i}
        graph.add_node(i)
        graph.add_edges_from((i, j) for j in row if row[j] == max(row.values()) >= beta)
        alike |= {(i, j): row[j] for j in row if i < j}
    return graph, alike


def found_clusters(texts, **settings):
    pairs = BetaCompact(BetaSettings(**settings)).link(texts, neighbours=2).pairs
    return clusters(proposed(pairs), range(len(texts)))


@pytest.mark.parametrize("features", ["characters", "words", "lemmas", "tags"])
@pytest.mark.parametrize("measure", ["dice", "jaccard", "cosine"])
def test_agrees_with_the_paper(features, measure):
    for n in range(1, 6):
        texts, beta = corpus(n), 0.6 / n
        graph, alike = maximum_graph(texts, features, n, measure, beta)
        settings = BetaSettings(features=features, n=n, similarity=measure, beta=beta)
        pairs = BetaCompact(settings).link(texts, neighbours=None).pairs
        assert by_pair(pairs, pairs.details["similarity"]) == alike
        assert proposed(pairs) == {tuple(sorted(arc)) for arc in graph.edges}
        scale = np.interp(pairs.details["similarity"], [0, beta, 1], [0, 0.5, 1])
        assert pairs.score == pytest.approx(scale)


@pytest.mark.parametrize("weighting", ["frequency", "tf-idf"])
def test_weighted_similarity(weighting):
    texts = corpus(1)
    bags = [Counter(text.tokens) for text in texts]
    words = sorted(set().union(*bags))
    vectors = np.array([[bag[word] for word in words] for bag in bags], float)
    if weighting == "tf-idf":
        vectors *= 1 + np.log((1 + len(texts)) / (1 + (vectors > 0).sum(axis=0)))
    measures = {
        "dice": lambda a, b: 2 * a @ b / (a @ a + b @ b),
        "jaccard": lambda a, b: a @ b / (a @ a + b @ b - a @ b),
        "cosine": lambda a, b: a @ b / math.sqrt((a @ a) * (b @ b)),
    }
    for name, measure in measures.items():
        settings = BetaSettings(features="words", similarity=name, weighting=weighting)
        pairs = BetaCompact(settings).link(texts, neighbours=None).pairs
        expected = [measure(a, b) for a, b in combinations(vectors, 2)]
        assert pairs.details["similarity"] == pytest.approx(expected, abs=1e-3)


def test_reaching_beta_is_enough():
    texts = [text_of("a b c d"), text_of("a e f g")]
    assert len(found_clusters(texts, features="words", beta=0.25)) == 1
    assert len(found_clusters(texts, features="words", beta=0.251)) == 2


def test_the_papers_ranking_is_the_pairs_inside_clusters():
    texts = corpus(2)
    pairs = BetaCompact(BetaSettings(ranking="paper")).link(texts, neighbours=None).pairs
    inside = {pair for group in found_clusters(texts) for pair in combinations(sorted(group), 2)}
    assert set(by_pair(pairs, pairs.score)) == inside > proposed(pairs)


@pytest.mark.parametrize("seed", range(8))
def test_variants_nest_and_raising_beta_never_merges(seed):
    texts, betas = corpus(seed, copies=seed % 4), [0.1, 0.5, 0.65, 0.8, 0.95]
    weighting = ["binary", "frequency", "tf-idf"][seed % 3]
    found = {
        (kind, beta): found_clusters(texts, clustering=kind, beta=beta, weighting=weighting)
        for kind, beta in product(CLUSTERINGS, betas)
    }
    for beta, (finer, coarser) in product(betas, pairwise(CLUSTERINGS)):
        assert refines(found[finer, beta], found[coarser, beta])
    for kind, (low, high) in product(CLUSTERINGS, pairwise(betas)):
        assert refines(found[kind, high], found[kind, low])
    assert len({len(found[kind, 0.1]) for kind in CLUSTERINGS}) == 3
    assert len(found["compact", 0.95]) > len(found["compact", 0.1])


@pytest.mark.parametrize("seed", range(4))
def test_the_other_variants_follow_their_definitions(seed):
    texts, settings = corpus(seed), {"features": "words", "beta": 0.6}
    graph, alike = maximum_graph(texts, "words", 1, "dice", 0.6)
    cores = set(map(frozenset, nx.strongly_connected_components(graph)))
    assert found_clusters(texts, clustering="strongly-compact", **settings) == cores
    connected = clusters((pair for pair in alike if alike[pair] >= 0.6), graph)
    assert found_clusters(texts, clustering="connected", **settings) == connected


@pytest.mark.parametrize("clustering", CLUSTERINGS)
@pytest.mark.parametrize("seed", range(8))
def test_additions_and_removals_leave_the_clusters_of_a_relink(clustering, seed, monkeypatch):
    monkeypatch.setattr(sweep, "_ROWS_A_BLOCK", 3 if seed % 2 else 99)
    chance, texts = random.Random(seed), corpus(seed, 50, copies=10)
    settings = {"clustering": clustering, "features": "words", "beta": 0.6}
    method = BetaCompact(BetaSettings(**settings))
    first = linked = method.link(texts[:25], neighbours=1)
    present = [True] * 25
    for more in (5, 0, 1, 12, 0, 7):
        present = [here and chance.random() > 0.12 for here in present]
        stored, added = as_stored(linked, present, 1), texts[len(present) :][:more]
        linked = method.extend(stored, added, present=np.array(present), neighbours=1)
        present += [True] * more
        left = np.flatnonzero(present).tolist()
        anew = found_clusters([texts[at] for at in left], **settings)
        assert clusters(proposed(linked.pairs), left) == {
            frozenset(left[at] for at in group) for group in anew
        }
        before = by_pair(stored.pairs, stored.pairs.score)
        assert before.items() <= by_pair(linked.pairs, linked.pairs.score).items()
    assert linked.state["bags_positions"] is first.state["bags_positions"]


def test_a_genre_that_changes_the_features_needs_a_relink():
    method, texts = BetaCompact(), corpus(0, genre="articles")
    linked, present = method.link(texts, neighbours=2), np.ones(len(texts), bool)
    method.extend(linked, [text_of("a b", genre="Article")], present=present, neighbours=2)
    with pytest.raises(NeedsRelink):
        method.extend(linked, [text_of("a b")], present=present, neighbours=2)


@pytest.mark.parametrize(
    ("language", "genre", "expected"),
    [
        ("en", "articles", ("lemmas", 1, 0.235)),
        ("en", "reviews", ("characters", 3, 0.21)),
        ("el", "articles", ("characters", 3, 0.175)),
        ("el", "Review", ("characters", 2, 0.455)),
        ("nl", "articles", ("characters", 3, 0.23)),
        ("nl", "reviews", ("words", 1, 0.27)),
        ("nl", None, ("characters", 3, 0.23)),
        ("el", "poems", ("characters", 3, 0.175)),
        ("sw", "articles", ("characters", 3, 0.21)),
    ],
)
def test_the_papers_table(language, genre, expected):
    choice = choice_for(BetaSettings(), language, genre)
    assert (choice.features, choice.n, choice.beta, choice.similarity) == (*expected, "dice")


def test_given_fields_overrule_tuned_choices_which_overrule_the_paper():
    choices = {"en": Choice(features="tags", n=2, beta=0.4)}
    assert choice_for(BetaSettings(choices=choices), "en", "articles") == choices["en"]
    assert choice_for(BetaSettings(choices=choices, beta=0.1), "en", None).beta == 0.1
    assert "tags" in BetaCompact(BetaSettings(choices=choices)).needs
    assert BetaCompact(BetaSettings(features="characters")).needs == frozenset()


@pytest.mark.parametrize(
    "wrong",
    [
        {"beta": 0},
        {"beta": float("nan")},
        {"beta": "high"},
        {"n": 6},
        {"n": True},
        {"similarity": "Dice"},
        {"choices": {"English/Articles": None}},
    ],
)
def test_a_wrong_setting_is_named(wrong):
    with pytest.raises(UsageError, match=f"^{next(iter(wrong))} "):
        BetaSettings(**wrong)


def test_tags_need_a_pipeline():
    with pytest.raises(UsageError, match="trained spaCy pipeline"):
        BetaCompact(BetaSettings(features="tags")).link([Text("a", tokens=["a"])], neighbours=1)


def test_settings_load_without_numpy():
    code = "import sys, authclust.linking.beta, authclust.linking.spatium; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "authclust.linking.beta.settings" in loaded
    assert "numpy" not in loaded
