"""Fitting the model for groups."""

import numpy as np
import pytest
from scipy import special

from authclust.linking.groups.candidates import Scores, other_genre
from authclust.linking.groups.case import empirical_bounds
from authclust.linking.groups.model import Model
from authclust.tuning.sampling import Sampler
from tests.corpora import written
from training.groups import fitting
from training.groups.cases import by_topic, cases, draw, split
from training.sources import Post, Sources


def pool(name, authors, texts=12):
    return [[written(f"{name}{at}", n, 40) for n in range(texts)] for at in range(authors)]


def drawn(seed, count):
    sampler, authors = Sampler(np.random.default_rng(seed)), pool("blogs", 60)
    return [draw("blogs", "blogs", authors, 8, 3, sampler) for _ in range(count)]


@pytest.fixture(scope="module")
def sources():
    posts = {
        name: [
            Post(text, str(author), None, None, f"2020-{day:02}")
            for author, texts in enumerate(pool(name, count, size))
            for day, text in enumerate(texts)
        ]
        for name, count, size in (("r-lists", 40, 12), ("lesswrong", 15, 45))
    }
    return Sources(pool("blogs", 20, 45), pool("news", 15, 45), [], posts)


def test_cases_follow_from_the_seed():
    assert drawn(0, 3) == drawn(0, 3) != drawn(1, 3)


def test_a_questioned_text_is_never_among_the_known_ones():
    for case in drawn(2, 20):
        known = {text for group in case.groups for text in group.texts}
        assert known.isdisjoint(one.text for one in case.questions)
        writers, authors = {one.writer for one in case.questions}, [g.author for g in case.groups]
        assert -1 in writers
        assert all(authors.count(authors[writer]) == 1 for writer in writers - {-1})


def test_no_held_out_author_is_fitted_on(sources):
    fitting, held_out = split(sources)
    assert sorted([*fitting.blogs, *held_out.blogs]) == sorted(sources.blogs)
    one, other = ({post.author for post in own.posts["r-lists"]} for own in (fitting, held_out))
    assert (len(one), len(other), one & other) == (32, 8, set())


def test_texts_are_ordered_by_topic():
    boats, cakes = "harbour anchor sailing rudder", "butter flour sugar baking"
    texts = [f"{topic} {number}" for number in range(3) for topic in (boats, cakes)]
    ordered = by_topic(texts)
    assert sorted(ordered) == sorted(texts)
    assert len({text.split()[0] for text in ordered[:3]}) == 1


@pytest.mark.parametrize(("own", "strangers"), [(30, 300), (200, 50)])
def test_perfect_trials_bound_a_ratio_by_their_number(own, strangers):
    lower, upper = empirical_bounds(np.full(own, 1e6), np.full(strangers, 1e-6))
    assert (1 / lower, upper) == pytest.approx((own, strangers), rel=0.05)


def test_the_bounds_agree_with_lir():
    bayes = pytest.importorskip("lir.algorithms.bayeserror")
    random = np.random.default_rng(0)
    logs = np.append(random.normal(3, 6**0.5, 300), random.normal(-3, 6**0.5, 900))
    found = empirical_bounds(np.exp(logs[:300]), np.exp(logs[300:]))
    expected = bayes.elub(logs / np.log(10), (np.arange(1200) < 300).astype(int), add_misleading=1)
    assert np.log10(found) == pytest.approx(expected, abs=0.03)


@pytest.mark.posix
def test_a_fitted_model_tells_new_authors_apart_and_survives_json(sources):
    taught, held_out = (
        [
            example
            for case in cases(own, Sampler(np.random.default_rng(1)), scale=0.015)
            for example in fitting.examples(case)
        ]
        for own in split(sources)
    )
    fitted = fitting.fit(taught, held_out, np.random.default_rng(0), rows=5000, steps=200)
    model = Model.from_json(fitted.to_json())
    assert (model.bounds[:, 0] <= 1).all() and model.bounds[-1, 1] > 3
    found = {fitting.PairExample: [], fitting.QuestionExample: []}
    for one in (one for case in drawn(3, 4) for one in fitting.examples(case)):
        if isinstance(one, fitting.PairExample):
            logits, same = one.pairs.initial_logits(), one.same
            for round_, scorer in enumerate(model.rounds):
                one.context.rank(round_, one.pairs, logits)
                logits = one.context.score_round(round_, scorer, one.pairs, logits)
        else:
            features, same = one.lineup.pair_features(one.questions), one.wrote
            chances, same = other_genre(model, features), same[:, : one.lineup.candidates]
            logits = Scores.of(model, one.lineup, features, chances, 0 * chances).log_ratios()
        found[type(one)].append((special.expit(logits).ravel(), same.ravel()))
    for parts in found.values():
        scores, same = map(np.concatenate, zip(*parts, strict=True))
        assert scores[same].mean() > scores[~same].mean() + 0.3
