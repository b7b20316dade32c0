"""Drawing corpora, and fitting networks to them."""

import re

import numpy as np
import pytest
from scipy import special

from authclust import AuthclustError
from authclust.linking.style import Style
from authclust.tuning.measuring import Figures, Outcome
from authclust.tuning.sampling import Sampler, pool_of
from tests.corpora import written
from training import scorer
from training.augmentation import in_houses
from training.episodes import Episode
from training.examples import CorpusExample
from training.network import Recipe, fit_network, mean_of
from training.sources import check_folder
from training.subjects import Subjects


def pool(authors, texts=4, words=60):
    return [[written(author, at, words) for at in range(texts)] for author in authors]


@pytest.mark.parametrize(
    "density", ["strangers", "sparse", "mixed", "dense", "one prolific", "skewed"]
)
@pytest.mark.parametrize("seed", range(3))
def test_a_draw_keeps_authors_apart_and_repeats_no_text(density, seed):
    sampler = Sampler(np.random.default_rng(seed))
    source = [[f"{author}/{at}" for at in range(100)] for author in range(200)]
    sizes = sampler.sizes(100, density)
    drawn = sampler.corpus(source, sizes)
    assert sorted(len(set(texts)) for texts in drawn) == sorted(sizes)
    writers = [{text.split("/")[0] for text in texts} for texts in drawn]
    assert sum(map(len, writers)) == len(set().union(*writers)) == len(drawn)
    assert (max(sizes) == 1) == (density == "strangers")


def test_a_pool_does_not_depend_on_names_or_order():
    assert pool_of([("b", 1), ("c", 2), ("a", 1)]) == pool_of([("c", "x"), ("a", "y"), ("b", "y")])


def test_a_network_learns_true_probabilities_from_a_weighted_sample():
    random = np.random.default_rng(0)
    rows = random.normal(size=(60_000, 20)).astype(np.float32)
    truth = special.expit(2 * rows[:, 0] + np.abs(rows[:, 1]) - 2)
    same = random.random(len(rows)) < truth
    kept = same | (random.random(len(rows)) < 0.25)
    weights = np.where(same, 1, 4).astype(np.float32)
    network = fit_network(
        rows[kept],
        same[kept].astype("f4"),
        weights[kept],
        random,
        Recipe(steps=800, corpus_features=16),
    )
    assert np.abs(special.expit(network(rows)) - truth).mean() < 0.04


def test_the_mean_of_networks_gives_the_mean_of_their_answers():
    random = np.random.default_rng(0)
    rows = random.normal(size=(500, 6)).astype(np.float32)
    same, weights = (rows[:, 0] > 0).astype("f4"), np.ones(500, "f4")
    networks = [
        fit_network(rows, same, weights, random, Recipe(steps=60, corpus_features=1))
        for _ in range(3)
    ]
    each = [network(rows) for network in networks]
    assert not np.allclose(each[0], each[1], atol=0.01)
    assert mean_of(networks)(rows) == pytest.approx(np.mean(each, axis=0), abs=1e-4)


def test_a_subject_gathers_texts_on_it_whoever_wrote_them():
    subjects = ("harbour anchor sailing rudder", "butter flour sugar baking")
    source = [[f"{words} {author}" for words in subjects] for author in range(30)]
    drawn = Subjects(source).pool(1, 25, Sampler(np.random.default_rng(0)))
    assert [len(texts) for texts in drawn] == [1] * 25
    assert len({texts[0].split()[0] for texts in drawn}) == 1


def test_houses_change_marks_and_no_word():
    corpus = [[f'She said: "it\'s well-known - or {n} so..." and left!'] for n in range(40)]
    typeset = [in_houses(corpus, Sampler(np.random.default_rng(seed))) for seed in range(5)]
    assert any(own != corpus for own in typeset)
    for own in typeset:
        for [before], [after] in zip(corpus, own, strict=True):
            assert re.sub(r"[\W_]", "", before) == re.sub(r"[\W_]", "", after)


def test_a_correction_adds_to_the_logit_that_it_is_given():
    random = np.random.default_rng(0)
    rows = (random.normal(size=(40_000, 4)) * [6, 1, 1, 1]).astype(np.float32)
    logits = rows[:, 0] - 2 * (rows[:, 1] > 0)
    same, weights = (
        (random.random(len(rows)) < special.expit(logits)).astype("f4"),
        np.ones(40_000, "f4"),
    )
    network = fit_network(
        rows, same, weights, random, Recipe(steps=500, corpus_features=1, corrects=0)
    )
    assert np.abs(special.expit(network(rows)) - special.expit(logits)).mean() < 0.02
    assert network(np.array([[-25, -1, 0, 0], [25, -1, 0, 0]], "f4")) == pytest.approx(
        [-25, 25], abs=4
    )


@pytest.mark.posix
def test_a_seeded_fit_repeats_itself_and_carries_over_to_other_authors():
    def fitted():
        random = np.random.default_rng(0)
        corpora = [pool(range(10 * at, 10 * at + 10), texts=at + 2) for at in range(4)]
        examples = [CorpusExample.of(Episode("made up", corpus), random) for corpus in corpora]
        folds = [examples[::2], examples[1::2]]
        rounds, logits = scorer.fit_networks(folds, random, scale=0.02)
        held_out = map(scorer.HeldOut, folds[0] + folds[1], *zip(*logits, strict=True))
        return scorer.fit_model(rounds, [*held_out], random)

    model = fitted()
    assert model.to_json() == fitted().to_json()
    figures = Figures.of([Outcome.of(Style(model), pool(range(100, 110)))])
    assert min(figures.f, figures.map) > 0.9


def test_a_folder_without_the_corpora_is_refused(tmp_path):
    with pytest.raises(AuthclustError, match="has no blogs-fit"):
        check_folder(tmp_path)
