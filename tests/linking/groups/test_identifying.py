"""Questioned texts against groups."""

from dataclasses import replace

import numpy as np
import pytest

from authclust.analysis.attribution import THRESHOLD
from authclust.analysis.attribution.measures import cllr
from authclust.analysis.attribution.posterior import closest, posterior
from authclust.linking.groups import QuestionExplainer, attribute, compare_groups
from authclust.linking.method import Text
from tests import data
from tests.benchmarks import groups as benchmark
from tests.linking.groups.accounts import posts

KNOWN = [posts(author, 8, words=200) for author in range(8)]
LETTERS = [posts(author, 1, start=50, words=300)[0] for author in (2, 5, 20, 21)]


def probabilities(found):
    return posterior(found.ratios, found.bounds).probabilities


def as_genre(texts, genre):
    return [replace(text, genre=genre) for text in texts]


def test_a_writer_is_named_and_a_stranger_is_not():
    found = attribute(LETTERS, KNOWN)
    assert np.argwhere(probabilities(found) > THRESHOLD).tolist() == [[0, 2], [1, 5]]
    lower, upper = np.moveaxis(found.bounds, -1, 0)
    assert ((lower >= 1e-3) & (lower <= found.ratios) & (found.ratios <= upper)).all()
    assert upper.max() <= 1000
    assert not found.few_strangers.any()


def test_an_answer_depends_neither_on_order_nor_on_the_other_questions():
    """The windows overlap, and the last text quotes a candidate."""
    words = posts(2, 1, start=60, words=500)[0].text.split()
    windows = [Text(" ".join(words[at : at + 300])) for at in (0, 100, 200)]
    together = attribute([*windows, Text(f"{LETTERS[2].text} {KNOWN[2][0].text}")], KNOWN)
    alone = attribute(windows[1:2], KNOWN[::-1])
    assert alone.ratios[0, ::-1] == pytest.approx(together.ratios[1], rel=1e-3)
    assert together.words[:3].min() > 250


def test_two_groups_by_the_writer_share_the_probability():
    [scores] = probabilities(attribute(LETTERS[:1], [*KNOWN, posts(2, 8, start=20, words=200)]))
    assert set(np.argsort(scores)[-2:]) == {2, 8}
    assert scores.sum() < 1


def test_quoting_a_candidate_is_no_sign_of_their_style():
    quoting = Text(f"{LETTERS[2].text} {KNOWN[3][0].text} {KNOWN[3][1].text}")
    found = attribute([LETTERS[0], quoting], KNOWN)
    assert probabilities(found)[1, 3] < 0.2
    assert (found.shared.first.tolist(), found.shared.second.tolist()) == ([3], [9])
    assert found.words[1] < 320


def test_too_little_text_names_nobody():
    short = posts(2, 1, start=50, words=19)
    assert probabilities(attribute(short, KNOWN)).max() <= 0.5
    found = attribute(LETTERS, [KNOWN[2][:3], KNOWN[5][:3]])
    assert probabilities(found).max() <= 0.5
    assert "Too few texts" in found.warnings[0]


def test_with_nothing_to_read_the_ratio_is_one():
    found = attribute([Text("\u200b"), KNOWN[0][0]], [[], *KNOWN[:4]])
    assert found.compared.tolist() == [False, True, True, True, True]
    assert (found.ratios == 1).all() and (found.bounds == 1).all()
    assert attribute(LETTERS, [KNOWN[0][:1]]).ratios.tolist() == [[1]] * 4


def test_another_stated_genre_gives_weak_evidence_at_most():
    known = [as_genre(own, "chat") for own in KNOWN]
    found = attribute([*as_genre(LETTERS, "email"), *as_genre(LETTERS[:1], "Chat")], known)
    assert found.other_genre.tolist() == [[True] * 8] * 4 + [[False] * 8]
    ratios = posterior(found.ratios, found.bounds).ratios
    assert ratios[:4].min() > 0.1 and ratios[:4].max() < 10 < ratios[4, 2]
    assert ratios[:2].argmax(axis=1).tolist() == [2, 5]


def test_the_only_candidate_of_the_texts_genre_needs_strangers_of_that_genre():
    known = [as_genre(own, "email" if at == 2 else "chat") for at, own in enumerate(KNOWN)]
    letter = as_genre(LETTERS[:1], "email")
    alone = attribute(letter, known)
    assert alone.few_strangers.all() and 1 < alone.ratios[0, 2] < 10
    others = as_genre([posts(author, 1, words=200)[0] for author in range(30, 54)], "email")
    informed = attribute(letter, known, background=others)
    assert not informed.few_strangers.any() and informed.ratios[0, 2] > 10


def test_the_evidence_adds_up_to_the_ratio():
    explainer = QuestionExplainer([*LETTERS, Text("")], [[], *KNOWN])
    found = explainer.attributed
    assert found.ratios.tolist() == attribute([*LETTERS, Text("")], [[], *KNOWN]).ratios.tolist()
    totals = []
    for cell in ((0, 3), (0, 4), (2, 1)):
        shares = explainer.shares(*cell)
        totals.append(sum(shares.parts.values()))
        ratio = np.clip(np.exp(shares.base + totals[-1]), *found.bounds[cell])
        assert ratio == pytest.approx(found.ratios[cell], rel=1e-3)
    assert totals[0] > max(totals[1:]) + 3
    assert explainer.shares(0, 0) is explainer.shares(4, 1) is None
    assert explainer.read(9)[0].text == LETTERS[0].text
    assert explainer.vectors(9).lengths.tolist() == [found.words[0]]


@pytest.fixture(scope="module")
def federalist():
    """The known essays of Madison, Hamilton and Jay, and the disputed ones' ratios with them."""
    essays = {}
    for row in data.rows("federalist.jsonl"):
        essays.setdefault(row["author"], []).append(Text(row["text"]))
    known = [essays[name] for name in ("Madison", "Hamilton", "Jay")]
    return known, attribute(essays["disputed"], known)


def test_the_disputed_federalist_essays_go_to_madison_and_its_authors_stay_apart(federalist):
    known, found = federalist
    assert (found.ratios.argmax(axis=1) == 0).all()
    closed = posterior(found.ratios, found.bounds, prior_of_none=0).probabilities
    assert (closed[:, 0] > THRESHOLD).sum() >= 11
    assert probabilities(found)[:, 1:].max() < 0.1
    assert not compare_groups(known, neighbours=None).pairs.proposed.any()


def test_madison_is_the_closest_for_the_disputed_essays(federalist):
    found = federalist[1]
    assert (closest(found.unbounded, found.bounds)[:, 0] >= 0.8).sum() >= 11


def test_bloggers_who_were_not_fitted_on():
    """A small part of the benchmark, with margins for its size."""
    best, right, present = benchmark.answers(benchmark.lineups(benchmark.bloggers(), draws=12))
    assert right[present].mean() >= 0.85
    assert (best[~present] > THRESHOLD).mean() <= 0.05
    _, planted = benchmark.planted(np.random.default_rng(0), 120, 10)
    assert planted[:10].sum() >= 7


def test_ratios_on_mail_are_informative():
    ratios, wrote, _ = benchmark.trials(benchmark.mail_lineups(15))
    assert cllr(ratios[wrote], ratios[~wrote]) < 0.5


def test_the_only_reporter_among_bloggers_is_not_named_for_other_reporters_stories():
    random = np.random.default_rng(0)
    news = benchmark.deal(benchmark.suite_authors("prolific"), [10] * 6, random)
    known = [news[0], *benchmark.deal(benchmark.bloggers(), [10] * 7, random)]
    stories = [text for own in news[1:] for text in own[:2]]
    best, _, _ = benchmark.answers([(known, stories, [-1] * len(stories), [])])
    assert best.max() < THRESHOLD


def test_a_genre_that_nobody_stated_neither_accuses_nor_clears():
    ratios, named = benchmark.alone_trials(["chat"] * 3, count=2)
    assert np.mean(ratios > 10) <= 0.05 and not named.any()
    lineups = benchmark.across_lineups([("chat", "email")] * 2, references=True)
    ratios, wrote, other = benchmark.trials(lineups)
    assert ratios[wrote].min() > 0.1 and ratios[~wrote].max() < 10
    assert other.mean() > 0.5
