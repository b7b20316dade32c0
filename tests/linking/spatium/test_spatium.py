import math
import random
from collections import Counter
from itertools import combinations
from statistics import mean, stdev

import numpy as np
import pytest
from scipy.spatial import distance

from authclust.core.errors import UsageError
from authclust.linking.spatium import Spatium, SpatiumSettings
from authclust.linking.spatium.explanation import contributions
from authclust.linking.spatium.profiles import all_counts
from authclust.linking.spatium.settings import Parameters, parameters_of
from tests.linking.made_up import as_stored, by_pair, clusters, corpus, proposed, text_of

DISTANCES = {
    "l1": distance.cityblock,
    "canberra": distance.canberra,
    "cosine": lambda a, b: distance.cosine(a, b) if any(b) else 1,
}


def terms_of(text, parameters):
    if parameters.features == "words":
        return [token.lower() for token in text.tokens]
    return [text.text.lower()[at : at + 6] for at in range(len(text.text) - 5)]


def deltas(texts, parameters):
    """The paper's Δ(A, B), for each A that has a profile."""
    counts = [Counter(terms_of(text, parameters)) for text in texts]
    found = {}
    for a, own in enumerate(counts):
        ranked = sorted(own, key=lambda term: (-own[term], term))
        profile = [
            term
            for term in ranked
            if own[term] >= parameters.min_count
            and sum(term in each for each in counts) / len(counts) >= parameters.topical_below
        ][: parameters.terms]
        shares = [[each[term] / (each.total() or 1) for term in profile] for each in counts]
        for b in range(len(texts)):
            if profile and a != b:
                found[a, b] = float(DISTANCES[parameters.distance](shares[a], shares[b]))
    return found


def z_scores(delta, side, company=None):
    """Each distance against the others from the same text (side 0) or to it (side 1)."""
    found = {}
    for own in {pair[side] for pair in delta}:
        line = {pair: value for pair, value in delta.items() if pair[side] == own}
        usual = [
            value for pair, value in line.items() if not company or pair[1 - side] in company[own]
        ]
        centre, spread = mean(usual), stdev(usual)
        found |= {pair: (centre - line[pair]) / spread if spread > 1e-9 else 0 for pair in line}
    return found


@pytest.mark.parametrize(
    "given",
    [
        {},
        {"terms": 5, "threshold": 1},
        {"indications": 1, "distance": "cosine", "threshold": 1.2},
        {"distance": "canberra", "min_count": 1, "topical_below": 0.5},
        {"ranking": "paper", "threshold": 1},
        {"preset": "2017", "terms": 60},
    ],
    ids=str,
)
@pytest.mark.parametrize("seed", range(2))
def test_agrees_with_the_paper(given, seed):
    texts, settings = corpus(seed), SpatiumSettings(**given)
    parameters = parameters_of(settings)
    delta = deltas(texts, parameters)
    sides = [z_scores(delta, side) for side in range(parameters.tests_a_pair // 2)]
    scores, joins, forward, backward = {}, set(), [], []
    for a, b in combinations(range(len(texts)), 2):
        zs = [z.get(pair, 0) for z in sides for pair in ((a, b), (b, a))]
        indications = sum(z >= parameters.threshold for z in zs)
        if indications or parameters.ranking == "all":
            scores[a, b] = (indications + 1 / (1 + math.exp(-sum(zs)))) / (len(zs) + 1)
            forward.append(zs[0])
            backward.append(zs[1])
        if indications >= parameters.indications:
            joins.add((a, b))

    pairs = Spatium(settings).link(texts, neighbours=None).pairs
    assert by_pair(pairs, pairs.score) == pytest.approx(scores, abs=1e-4)
    assert pairs.details["z_forward"] == pytest.approx(forward, abs=1e-4)
    assert pairs.details["z_backward"] == pytest.approx(backward, abs=1e-4)
    assert proposed(pairs) == joins


def test_the_presets_are_as_published():
    for preset, expected in {
        2016: ("words", 1, 200, 2, "l1", 2, 2.0, 2),
        2017: ("characters", 6, 200, 1, "canberra", 4, 1.64, 2),
    }.items():
        r = parameters_of(SpatiumSettings(preset=preset))
        terms = (r.features, r.n, r.terms, r.min_count)
        assert (*terms, r.distance, r.tests_a_pair, r.threshold, r.indications) == expected


@pytest.mark.parametrize("words", [["a a b", "a a b"], ["x x y"] * 9, ["a b", "a c", "d e", "a f"]])
def test_no_deviation_or_no_profile_is_no_indication(words):
    pairs = Spatium().link([text_of(each) for each in words], neighbours=None).pairs
    assert pairs.score == pytest.approx(np.full(len(pairs), 0.5 / 3))
    assert not pairs.proposed.any()


@pytest.mark.parametrize("name", DISTANCES)
def test_contributions_add_up_to_the_distance(name):
    texts, settings = corpus(3, 10), SpatiumSettings(distance=name, terms=8, topical_below=0.3)
    parameters = parameters_of(settings)
    for (a, b), expected in deltas(texts, parameters).items():
        rows = contributions(texts[a], texts[b], parameters, all_counts(texts, parameters))
        assert sum(row.distance for row in rows) == pytest.approx(expected)


def test_names_can_be_left_out():
    text = text_of("Then I saw Anna . Then Anna and I saw the Bell , the bell .")
    terms = {
        names: {row.term for row in contributions(text, text, Parameters(names=names), None)}
        for names in ("keep", "skip")
    }
    assert terms["skip"] == {"then", "i", "saw", "the", "bell", "."}
    assert terms["keep"] - terms["skip"] == {"anna"}


@pytest.mark.parametrize("seed", range(6))
def test_changes_are_scored_against_frozen_norms(seed):
    chance, texts = random.Random(seed), corpus(seed, 45, copies=5)
    settings = SpatiumSettings(threshold=0.9)
    method, delta = Spatium(settings), deltas(texts, parameters_of(settings))
    first = linked = method.link(texts[:30], neighbours=1)
    present, company = [True] * 30, dict.fromkeys(range(45), range(30))
    for more in (4, 0, 1, 10):
        present = [here and chance.random() > 0.15 for here in present]
        stored, added = as_stored(linked, present, 1), texts[len(present) :][:more]
        linked = method.extend(stored, added, present=np.array(present), neighbours=1)
        present += [True] * more
        left = np.flatnonzero(present).tolist()
        company |= dict.fromkeys(range(len(present) - more, len(present)), left)

        z, pairs = z_scores(delta, 0, company), linked.pairs
        forward = by_pair(pairs, pairs.details["z_forward"])
        assert forward == pytest.approx({pair: z.get(pair, 0) for pair in forward}, abs=1e-4)
        joins = [p for p in combinations(left, 2) if min(z.get(p, 0), z.get(p[::-1], 0)) >= 0.9]
        assert clusters(proposed(pairs), left) == clusters(joins, left)
    assert linked.state["counts_positions"] is first.state["counts_positions"]


@pytest.mark.parametrize(
    "wrong", [{"indications": 3}, {"terms": 0}, {"threshold": -1}, {"preset": "2018"}, {"n": 1.5}]
)
def test_a_wrong_setting_is_named(wrong):
    with pytest.raises(UsageError, match=f"^{next(iter(wrong))} is"):
        SpatiumSettings(**wrong)
