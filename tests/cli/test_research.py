"""The commands for labelled data, and the files that they hand to each other."""

import csv
import json
import os

import pytest

from authclust import AuthclustError, LinkOptions
from tests.corpora import SAMPLE, documents
from tests.datasets.datasets import write_dataset


def test_tuned_settings_reach_ingest(run, corpus, tmp_path):
    with (table := tmp_path / "known.csv").open("w", newline="") as file:
        rows = [(d.metadata["author"], d.text, d.text[::-1]) for d in documents(24)]
        csv.writer(file).writerows([("writer", "draft", "final"), *rows])
    saved = tmp_path / "settings.json"
    tune = ("tune", table, "-o", saved, "--by", "writer", "--language", "en")
    assert "--text-column" in run(*tune).err
    tuned = run(*tune, "--text-column", "draft")
    assert (tuned.status, "Cross-validated" in tuned.out, "tags" in tuned.err) == (0, True, True)
    assert run("ingest", SAMPLE, "--settings", saved, "--corpus", corpus.name).status == 0
    stored = corpus.info().settings["beta-compact"]["choices"]
    assert stored == json.loads(saved.read_text())["beta-compact"]["choices"]


def test_evaluate_by_problem_and_against_other_answers(run, tmp_path):
    rows = [[(d.metadata["author"], d.text) for d in documents(12, start=at)] for at in (0, 12)]
    dataset = write_dataset(tmp_path / "dataset", [("en", "articles", each) for each in rows])
    pan = ("pan", "-i", dataset, "--method", "beta-compact", "-o")
    assert run(*pan, tmp_path / "joined").status == 0
    assert run(*pan, tmp_path / "alone", "--set", "beta=0.99").status == 0
    ran = run(
        "evaluate", dataset, tmp_path / "joined", "--problems", "--against", tmp_path / "alone"
    )
    assert "problem2" in ran.out
    assert "by +0.5000 (95% paired bootstrap" in " ".join(ran.out.split())


def test_a_trained_pipeline_is_recorded_and_gives_tags(corpus):
    pipeline = os.environ.get("AUTHCLUST_TEST_PIPELINE")
    if not pipeline:
        pytest.skip("AUTHCLUST_TEST_PIPELINE does not name a trained English pipeline")
    by_tags = {"beta-compact": {"features": "tags", "n": 2}}
    corpus.ingest(SAMPLE, language="en", linking=LinkOptions(methods=["beta-compact"]))
    before = corpus.show("letter-01.txt").lemmas, corpus.links()
    with pytest.raises(AuthclustError, match="pipeline"):
        corpus.relink(LinkOptions(settings=by_tags))
    assert corpus.links() == before[1]
    corpus.relink(LinkOptions(settings=by_tags, pipeline=pipeline))
    assert corpus.info().pipeline == pipeline
    assert corpus.show("letter-01.txt").lemmas != before[0]
    assert corpus.links() != before[1]
