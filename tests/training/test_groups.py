"""Fitting the model for groups."""

import numpy as np
import pytest
from scipy import special

from authclust.linking.groups.model import Model, shipped
from authclust.linking.groups.scoring import infer
from authclust.linking.style import FEATURES
from authclust.training.groups import training
from authclust.training.groups.cases import by_topic, draw
from authclust.training.sampling import Sampler
from tests.corpora import written


def drawn(seed, count):
    pool = [[written(author, number) for number in range(12)] for author in range(60)]
    sampler = Sampler(np.random.default_rng(seed))
    return [draw("blogs", [pool], 8, 3, sampler) for _ in range(count)]


def test_the_shipped_model_was_fitted_on_todays_features():
    assert shipped().features == FEATURES
    assert training.probe() == pytest.approx(shipped().probe, rel=0.02, abs=2e-3)


def test_cases_follow_from_the_seed():
    assert drawn(0, 3) == drawn(0, 3) != drawn(1, 3)


def test_a_questioned_text_is_never_among_the_known_ones():
    for case in drawn(2, 20):
        known = {text for group in case.groups for text in group}
        assert known.isdisjoint(case.questioned)
        assert len(case.writers) == len(case.questioned)
        assert -1 in case.writers
        for writer in set(case.writers) - {-1}:
            assert case.authors.count(case.authors[writer]) == 1


def test_texts_are_ordered_by_topic():
    boats, cakes = "harbour anchor sailing rudder", "butter flour sugar baking"
    texts = [f"{topic} {number}" for number in range(3) for topic in (boats, cakes)]
    ordered = by_topic(texts)
    assert sorted(ordered) == sorted(texts)
    assert len({text.split()[0] for text in ordered[:3]}) == 1


def test_a_fitted_model_tells_new_authors_apart_and_survives_json():
    found = [example for case in drawn(3, 16) for example in training.examples(case)]
    fitted = training.fit(found[:-8], np.random.default_rng(0), rows=5000, steps=100)
    model = Model.from_json(fitted.to_json())
    for rounds, symmetric in ((model.pairs, True), (model.questions, False)):
        own = [example for example in found[-8:] if example.table.symmetric == symmetric]
        scores = special.expit(np.concatenate([infer(rounds, e.table)[0] for e in own]))
        same = np.concatenate([example.same for example in own])
        assert scores[same].mean() > scores[~same].mean() + 0.3
