import json
import re
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial import distance

from authclust import Corpus, Document, UsageError, research
from authclust.research import BetaSettings, Problem, SpatiumSettings
from tests import data
from tests.datasets.datasets import write_dataset
from tests.linking.made_up import corpus
from tests.reference import code_blocks

MANUAL = (Path(__file__).parents[1] / "docs" / "research.md").read_text("utf-8")
METHOD, STORING, DISTANCE = code_blocks(MANUAL.partition("## Trying your own method")[2], "python")

PROBLEM = Problem(
    "p", "en", None, tuple(Document(f"d{at}", text.text) for at, text in enumerate(corpus(0)))
)
TRIO = replace(PROBLEM, documents=PROBLEM.documents[:3])
TRUTH = {"d0": "ann", "d1": "bob", "d2": "ann"}


@pytest.fixture
def example(tmp_path, monkeypatch):
    """The names that the manual's method leaves behind, on pairs of texts with the same habits."""
    texts = [text.tokens for text in corpus(1, 30, copies=0) if len(text.tokens) > 100]
    rows = [
        (author, " ".join([*words[half::2], f"and so wrote {str(author) * 30}"]))
        for author, words in enumerate(texts)
        for half in (0, 1)
    ]
    write_dataset(tmp_path, [("en", None, rows), ("en", None, rows[2:])])
    monkeypatch.setattr(sys, "argv", ["compression.py", str(tmp_path)])
    names = {}
    exec(METHOD, names)
    return names


def test_the_manuals_method(capsys, example):
    assert len(METHOD.splitlines()) <= 30
    assert re.fullmatch(r"MAP \S+ against \S+ \(\S+ to \S+\)\n", capsys.readouterr().out)
    assert example["gain"].second > 0.5
    exec(DISTANCE, example)
    usual = research.solve(example["problem"], "spatium").scores
    assert np.nanmax(np.abs(example["solution"].scores - usual)) > 0.01


def test_the_manuals_links_are_stored(server, name, example):
    exec(STORING.replace('"experiment"', repr(name)), example)
    ids = np.array([document.id for document in example["problem"].documents])
    expected = {frozenset(ids[example["clusters"] == label]) for label in example["clusters"]}
    assert set(map(frozenset, Corpus(name).clusters(method="compression"))) == expected
    assert len(expected) < len(ids)


@pytest.mark.parametrize("method", ["style", "spatium", "beta-compact"])
def test_a_solution_follows_the_documents_order(method):
    problem = replace(PROBLEM, documents=tuple({d.text: d for d in PROBLEM.documents}.values()))
    solution = research.solve(problem, method)
    backwards = research.solve(replace(problem, documents=problem.documents[::-1]), method)
    np.testing.assert_array_equal(solution.scores, backwards.scores[::-1, ::-1])
    np.testing.assert_array_equal(solution.scores, solution.scores.T)
    np.testing.assert_array_equal(solution.clusters, backwards.clusters[::-1])
    assert (np.isnan(solution.scores) == np.eye(len(problem.documents))).all()


def test_a_users_distance_stands_in_for_the_built_in_one():
    given = research.solve(PROBLEM, "spatium", distance=distance.canberra)
    built_in = research.solve(PROBLEM, SpatiumSettings(distance="canberra"))
    np.testing.assert_allclose(given.scores, built_in.scores, atol=1e-4)


def test_tokens_follow_the_documents_order():
    assert [each.tokens for each in research.parse(TRIO)] == [
        d.text.split() for d in TRIO.documents
    ]


def test_any_matrix_or_partition_is_scored():
    scores = [[0, 8, 1], [6, 0, np.nan], [3, 5, 0]]
    assert [(set(link[:2]), link[2]) for link in research.links(TRIO, scores)] == [
        ({"d0", "d1"}, 7),
        ({"d0", "d2"}, 2),
    ]
    result = research.evaluate(TRIO, TRUTH, scores=scores, clusters="xyx")
    assert (result.f, result.map) == (1, 0.5)
    assert research.evaluate(TRIO, TRUTH).f == result.singletons_f == pytest.approx(0.8)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: research.solve(TRIO, "zeta"), "no method 'zeta'; choose style"),
        (lambda: research.solve(TRIO, BetaSettings(), distance=max), "Only spatium"),
        (lambda: research.solve(PROBLEM, "spatium", distance=lambda a, b: np.nan), "finite"),
        (lambda: research.evaluate(TRIO, TRUTH, scores=np.eye(2)), "shape"),
        (lambda: research.evaluate(TRIO, TRUTH, clusters=[["d0"], ["d1"], ["d2"]]), "one label"),
        (lambda: research.evaluate(TRIO, {"d0": 1}), "no author for 'd1'"),
    ],
)
def test_a_mistake_is_explained(call, message):
    with pytest.raises(UsageError, match=message):
        call()


def overall(suite, method):
    """The mean scores of a method on a suite, and of leaving every document alone."""
    solved, alone = [], []
    for problem, truth in research.load_labelled(data.suite(suite)):
        found = research.solve(problem, method)
        solved.append(
            research.evaluate(problem, truth, scores=found.scores, clusters=found.clusters)
        )
        alone.append(research.evaluate(problem, truth))
    return research.mean_scores(solved), research.mean_scores(alone)


@pytest.mark.parametrize(
    ("method", "least_f", "least_map"),
    [(BetaSettings(), 0.54, 0.38), (SpatiumSettings(preset="2017"), 0.55, 0.39)],
)
def test_the_papers_figures_on_pan_2017_are_reached(method, least_f, least_map):
    solved, alone = overall("pan17-train", method)
    assert solved.f >= least_f > alone.f
    assert solved.map >= least_map


def test_spatium_finds_true_links_on_pan_2016():
    """Its F there is that of joining nothing, so precision and recall are checked in its place."""
    solved, alone = overall("pan16-train", SpatiumSettings(ranking="paper"))
    assert solved.recall >= 0.735 > alone.recall
    assert solved.precision >= 0.92
    assert solved.map >= 0.175


def test_tuning_reaches_its_figure_in_sample(tmp_path):
    found = research.tune(data.suite("pan17-train"), tmp_path / "settings.json")
    assert found.overall.in_sample >= 0.57 > found.overall.singletons
    saved = json.loads((tmp_path / "settings.json").read_text("utf-8"))
    assert BetaSettings(**saved["beta-compact"]).choices == found.choices
