"""`calibrate`, and the use of its model."""

import json
from dataclasses import replace

import pytest

from authclust import AuthclustError
from authclust.datasets.dataset import Problem
from authclust.linking.style import Model
from authclust.tuning import calibration
from authclust.tuning.calibration import calibrate
from tests.corpora import documents, write_files


def labelled(given):
    truth = {document.id: document.metadata["author"] for document in given}
    return Problem("problem", "en", None, tuple(given)), truth


def texts(pools):
    return {text for pool in pools for author in pool for text in author}


@pytest.mark.parametrize(("count", "authors"), [(39, 8), (60, 3), (60, 60)])
def test_too_little_to_learn_from_is_refused(count, authors):
    with pytest.raises(AuthclustError, match="needs at least 40"):
        calibrate([labelled(documents(count, authors=authors))])


def test_copies_are_nothing_to_learn_from():
    given = documents(48, authors=8)
    copies = [replace(each, text=given[0].text + "!" * at) for at, each in enumerate(given)]
    with pytest.raises(AuthclustError, match="copies and shared passages"):
        calibrate([labelled(copies)])


@pytest.mark.parametrize(("problems", "by"), [(1, "author"), (3, "author"), (6, "problem")])
def test_the_halves_have_no_text_in_common(problems, by):
    pools = [[[f"{p}/{a}/{t}" for t in range(a + 1)] for a in range(6)] for p in range(problems)]
    pools.append([*pools[0][1:], ["a text of its own"]])
    found, (one, other) = calibration._halves(pools)
    assert found == by
    assert min(len(texts(one)), len(texts(other))) >= 6
    assert texts(one).isdisjoint(texts(other))


def test_calibrate_and_link_with_the_model(run, corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(calibration, "_DRAWN_TEXTS", 100)
    given, model = documents(60, authors=12, words=25), tmp_path / "model.json"
    for author in range(12):
        write_files(tmp_path / "known" / f"a{author}", given[author::12])
    ran = run("calibrate", tmp_path / "known", "-o", model, "--language", "en")
    assert ran.status == 0
    for said in ("Held out by author", "fitted", "shipped", "--model"):
        assert said in ran.out + ran.err
    Model.from_json(model.read_text("utf-8"))

    dataset = tmp_path / "dataset"
    problem = write_files(dataset / "p", documents(20, authors=5, start=100, words=25))
    (dataset / "info.json").write_text('[{"folder": "p", "language": "en", "genre": "notes"}]')
    rankings = []
    for chosen in (model, "default"):
        answers = tmp_path / f"answers-{len(rankings)}"
        assert run("pan", "-i", dataset, "-o", answers, "--model", chosen).status == 0
        ranking = json.loads((answers / "p" / "ranking.json").read_text())
        rankings.append([link["score"] for link in ranking])
    assert rankings[0] != rankings[1]

    options = ("--corpus", corpus.name, "--language", "en", "--methods", "style")
    assert run("ingest", problem, *options, "--model", model).status == 0
    model.unlink()
    assert run("relink", "--corpus", corpus.name).status == 0
    assert [link.score for link in corpus.links()][:20] == rankings[0][:20]
