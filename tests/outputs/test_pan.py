"""`pan` through the graph, and the accuracy that it must keep."""

import json

import pytest

from authclust import AuthclustError, Corpus, corpora, evaluate, solve_pan
from tests import data
from tests.corpora import documents, write_files


@pytest.fixture
def dataset(tmp_path, name):
    folder = tmp_path / name
    write_files(folder / "problem001", documents(24))
    (folder / "info.json").write_text('[{"language": "en", "genre": "x", "folder": "problem001"}]')
    return folder


def names():
    return {info.name for info in corpora() if info.name.startswith("pan-")}


def test_it_needs_no_truth_and_leaves_no_corpus(run, dataset, tmp_path):
    before = names()
    assert run("pan", "-i", dataset, "-o", tmp_path / "answers").status == 0
    assert names() <= before
    answer = tmp_path / "answers" / "problem001"
    assert len(json.loads((answer / "ranking.json").read_text())) == 24 * 23 // 2
    truth = [[{"document": f"{d.id}.txt"} for d in documents(24)[at::4]] for at in range(4)]
    (dataset / "truth" / "problem001").mkdir(parents=True)
    (dataset / "truth" / "problem001" / "clustering.json").write_text(json.dumps(truth))
    assert run("evaluate", dataset, tmp_path / "answers", "--json").json["overall"]["f"] == 1


def test_keep(server, dataset, tmp_path):
    solve_pan(dataset, tmp_path / "answers", method="spatium", keep=True)
    with pytest.raises(AuthclustError, match="exists"):
        solve_pan(dataset, tmp_path / "answers", keep=True)
    kept = Corpus(f"{dataset.name}/problem001")
    assert (kept.info().documents, kept.info().methods) == (24, ("spatium",))
    kept.drop()


@pytest.mark.parametrize(
    ("suite", "method", "f", "map_"),
    [
        ("pan16-train", "spatium", 0.805, 0.10),
        ("pan17-train", "beta-compact", 0.54, 0.38),
    ],
)
def test_the_papers_figures(server, tmp_path, suite, method, f, map_):
    solve_pan(data.suite(suite), tmp_path, method=method)
    scores = evaluate(data.suite(suite), tmp_path).overall
    assert scores.f >= f
    assert scores.map >= map_
