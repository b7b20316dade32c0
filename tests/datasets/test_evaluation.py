import random
import shutil
from statistics import stdev

import pytest

from authclust.core.errors import AuthclustError, AuthclustWarning, NotFoundError
from authclust.datasets.evaluation import Scores, compare, compare_scores, evaluate
from tests.datasets.datasets import write_answers, write_dataset

PAIRED, STRANGERS = [("x", "a"), ("x", "b"), ("y", "c")], [("x", "a"), ("y", "b"), ("z", "c")]


@pytest.fixture
def folders(tmp_path):
    problems = [("en", "news", PAIRED), ("en", "news", PAIRED), ("nl", None, STRANGERS)]
    links = [("0.txt", "2.txt", 0.9), ("0.txt", "1.txt", 0.8)]
    for name in ("problem1", "problem2", "problem3"):
        write_answers(tmp_path / "answers" / name, [["0.txt", "1.txt"]], links)
    return write_dataset(tmp_path / "set", problems), tmp_path / "answers"


def test_rows_for_problems_groups_and_all(folders):
    result = evaluate(*folders)
    assert [row.scores.f for row in result.problems] == pytest.approx([1, 1, 0.8])
    assert [(row.language, row.genre, row.scores.map) for row in result.groups] == [
        ("en", "news", 0.5),
        ("nl", None, None),
    ]
    overall = result.overall
    assert (overall.f, overall.map, overall.singletons_f) == pytest.approx((2.8 / 3, 0.5, 2.6 / 3))


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("ranking.json", None, "is missing"),
        ("ranking.json", "[{", "not valid JSON"),
        ("ranking.json", "{}", "must hold a JSON list"),
        ("ranking.json", '[{"document1": "0.txt"}]', 'link 1: expected "document2"'),
        ("ranking.json", '[{"document1": "0.txt", "document2": "1.txt", "score": NaN}]', "number"),
        ("ranking.json", '[{"document1": "0.txt", "document2": "1.txt", "score": "1"}]', "number"),
        ("clustering.json", '[{"document": "0.txt"}]', "cluster 1: expected a list"),
        ("clustering.json", '[["0.txt"]]', 'expected "document"'),
        ("clustering.json", '[[{"document": "9.txt"}]]', "has no document '9.txt'"),
        ("clustering.json", '[[{"document": "0.txt"}], [{"document": "0.txt"}]]', "and again"),
    ],
)
def test_a_bad_answer_is_named(folders, file, content, message):
    path = folders[1] / "problem2" / file
    path.write_text(content) if content else path.unlink()
    with pytest.raises(AuthclustError, match=f"problem2.{file}.*{message}"):
        evaluate(*folders)


def test_comparing_folders(folders):
    dataset, answers = folders
    result = compare(dataset, answers, dataset / "truth")
    assert (result.f.difference, result.f.low) == pytest.approx((0.2 / 3, 0))
    assert (result.map.low, result.map.high) == (-0.5, -0.5)


def test_the_interval_is_paired_and_near_the_normal_one():
    chance = random.Random(0)
    levels, gains = (
        [chance.random() for _ in range(80)],
        [chance.gauss(0.02, 0.01) for _ in range(80)],
    )
    first = [Scores(1, 1, 1, level, None, 0) for level in levels]
    second = [Scores(1, 1, 1, a + b, None, 0) for a, b in zip(levels, gains, strict=True)]
    result = compare_scores(first, second)
    assert result.f.high - result.f.low == pytest.approx(
        2 * 1.96 * stdev(gains) / 80**0.5, rel=0.05
    )
    assert result.map is None


def test_an_empty_clustering_or_a_missing_problem_scores_zero(folders):
    dataset, answers = folders
    (answers / "problem1" / "clustering.json").write_text("[]")
    shutil.rmtree(answers / "problem2")
    with pytest.warns(AuthclustWarning, match="2 of 3 problems"):
        empty, missing, answered = (row.scores for row in evaluate(dataset, answers).problems)
    assert (empty.precision, empty.recall, empty.f, empty.map) == (0, 0, 0, 0.5)
    assert (missing.f, missing.map, answered.f) == (0, 0, pytest.approx(0.8))
    with pytest.raises(NotFoundError, match="no folder"):
        evaluate(dataset, answers / "mistyped")
