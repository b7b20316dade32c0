"""A quick guard of `style`'s accuracy. Each floor is about 0.02 under the measured figure."""

from statistics import fmean

import numpy as np
import pytest
from scipy import stats

from authclust.core.records import SURE
from authclust.linking.method import Text
from authclust.linking.style import Style
from authclust.linking.thinning import components
from authclust.tuning.measuring import Figures, Outcome, in_order
from tests import data
from tests.benchmarks.style_checks import (
    among_machines,
    among_others,
    column,
    federalist_figures,
    genre_pools,
    miscalibration_of,
    problems,
    right,
    solved,
)
from tests.corpora import SAMPLE

# Larger problems are left to the benchmark, so these figures are not the manual's.
_MOST_TEXTS = 800


def outcomes(suite):
    small = [pool for pool in problems(suite) if sum(map(len, pool)) <= _MOST_TEXTS]
    return [Outcome.of(Style(), pool) for pool in small]


def likely_links(found, least):
    """How many links of all the problems score `least` or more, and how many are right."""
    return np.sum([right(own, least) for own in found], axis=0)


def could_be_honest(found):
    """Whether so few of the links could be right by chance, at 5%, if 90% and 50% held."""
    counts = [(least, *likely_links(found, least)) for least in (SURE, 0.5)]
    return all(stats.binom.cdf(correct, count, least) >= 0.05 for least, count, correct in counts)


@pytest.mark.parametrize(
    ("suite", "least_f", "least_map", "least_sure", "least_found", "widest_gap"),
    [
        ("mail", 0.45, 0.21, 8, 165, 0.15),
        ("forum", 0.49, 0.14, 1, 90, 0.18),
        ("chat", 0.725, 0.595, 180, 400, 0.15),
        ("reviews", 0.535, 0.275, 12, 130, 0.15),
        ("dominant", 0.655, 0.82, 100, 1100, 0.21),
        ("languages", 0.6, 0.39, 25, 110, 0.15),
        ("sparse", 0.9, 0.5, 6, 44, 0.22),
        ("mixed", 0.76, 0.7, 150, 320, 0.28),
        ("prolific", 0.7, 0.74, 250, 8000, 0.3),
        ("novels", 0.755, 0.78, 1400, 2600, 0.15),
        ("fanfic", 0.72, 0.705, 400, 880, 0.15),
    ],
)
def test_other_authors_are_clustered_and_links_are_right(
    suite, least_f, least_map, least_sure, least_found, widest_gap
):
    found = outcomes(suite)
    figures = Figures.of(found)
    alone = fmean(Outcome(o.authors, np.arange(len(o.authors)), o.pairs).f() for o in found)
    assert figures.f >= least_f > alone
    assert figures.map >= least_map
    assert figures.sure >= least_sure
    assert figures.sure_right >= 0.9 * figures.sure or figures.sure < 5
    assert could_be_honest(found) and all(could_be_honest([own]) for own in found)
    assert miscalibration_of(found) <= widest_gap
    assert likely_links(found, 0.5)[1] >= least_found


@pytest.mark.parametrize("suite", ["strangers", "lone"])
def test_strangers_stay_apart(suite):
    found = Figures.of(outcomes(suite))
    assert found.f >= 0.99
    assert found.sure == 0


def test_one_text_in_each_genre_gives_no_sure_link():
    found = outcomes("cross-genre")
    assert Figures.of(found).sure == 0
    assert could_be_honest(found) and all(could_be_honest([own]) for own in found)


def test_strangers_who_answer_one_question_seldom_get_a_likely_link():
    _, outcome = solved(data.rows("genres.jsonl"))
    (sure, sure_right), (likely, likely_right) = right(outcome, SURE), right(outcome, 0.5)
    assert sure >= 20 and sure - sure_right <= 6
    assert likely_right >= likely / 2


def test_a_rare_genre_is_no_author():
    blogs, news = genre_pools()
    for few, many in ((blogs, news), (news, blogs)):
        assert (among_others(few, many, seed=0) >= SURE).sum() <= 1


def test_a_news_desk_or_a_language_model_is_no_author():
    """The people are not known, so a few of their pairs may have one writer."""
    for kind, scores in among_machines("news", 30).items():
        assert (scores >= SURE).sum() <= (5 if kind == "two people" else 0), kind


def test_strangers_in_one_disguise_get_no_sure_link():
    rows, outcome = solved(data.rows("disguise.jsonl"))
    hiding, pairs = column(rows, "kind") != "natural", outcome.pairs
    assert pairs.score[hiding[pairs.first] & hiding[pairs.second] & ~outcome.same].max() < SURE


def test_the_federalist():
    found = federalist_figures()
    assert found["clusters with both Hamilton and Madison"] == 0
    assert min(found["disputed essays closer to Madison by mean"], found["by strongest link"]) >= 11
    assert found["F, cut into three"] >= 0.8 and found["F"] >= 0.2


def test_a_dominated_or_uniform_corpus_gets_a_warning():
    def warned(texts):
        return " ".join(Style().link(texts, neighbours=10).warnings)

    assert "one writer wrote much of it" in warned(in_order(problems("dominant")[4])[0])
    assert "too uniform" in warned([Text(row["text"]) for row in data.rows("federalist.jsonl")])
    assert "--reference" not in warned(in_order(problems("lone")[3])[0])


def test_the_demo_s_voices_are_found_and_its_one_off_texts_stay_alone():
    texts = [Text(file.read_text("utf-8")) for file in sorted(SAMPLE.iterdir())]
    clusters = components(Style().link(texts, neighbours=None).pairs, len(texts))
    voices = np.array([0, 1, 2, 3, 4, 5, 1, 0, 4, 2, 3, 1, 0, 6, 2, 3, 1, 4, 0, 7])
    assert ((clusters[:, None] == clusters) == (voices[:, None] == voices)).all()
