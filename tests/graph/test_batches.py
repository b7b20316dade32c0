"""Writes that one transaction could not hold."""

import random

import pytest

from authclust import LinkOptions
from authclust import server as local
from authclust.graph import batches
from authclust.graph.writer import Switch, writing
from tests.corpora import cypher, documents, graph


def test_batches_keep_the_order_and_stay_within_the_room():
    chance = random.Random(0)
    for heaviest in (10, batches.ROOM // 7, batches.ROOM * 2):
        weights = [chance.randint(1, heaviest) for _ in range(1200)]
        found = list(batches.batches(enumerate(weights)))
        assert [item for batch in found for item in batch] == list(range(1200))
        for batch in found:
            assert 1 <= len(batch) <= 500
            assert len(batch) == 1 or sum(weights[item] for item in batch) <= batches.ROOM


@pytest.mark.server
def test_long_texts_are_labelled_and_dropped_in_the_smallest_heap(tmp_path, monkeypatch):
    monkeypatch.setenv("AUTHCLUST_HOME", str(tmp_path))
    monkeypatch.setenv("AUTHCLUST_HEAP", "256m")
    ids, words = [f"d{number:02}" for number in range(80)], "somewhat\n" * 45_000
    content = {"corpus": "long", "text": words, "tokens": words, "lemmas": words}
    named = "MATCH (d:Authclust:Document) RETURN d.cluster, count(*)"
    try:
        with writing("long", create=True) as writer:
            writer.stage_nodes((content | {"id": id_} for id_ in ids), count=len(ids))
            for admitted, cluster in ((ids, "first"), ((), "second")):
                labels = [{"id": id_, "cluster": cluster} for id_ in ids]
                writer.switch(Switch(head=writer.head, admitted=admitted, relabelled=labels))
                assert cypher(named) == [[cluster, len(ids)]]
            writer.drop()
        assert cypher("MATCH (n) RETURN count(n)") == [[0]]
    finally:
        local.stop()


def test_very_many_new_documents_are_admitted_in_batches(new_corpus, monkeypatch):
    at_once, in_batches = new_corpus(), new_corpus()
    at_once.add(documents(8), linking=LinkOptions(methods=["spatium"]))
    monkeypatch.setattr("authclust.graph.writer._ADMITTED_AT_ONCE", 3)
    in_batches.add(documents(8), linking=LinkOptions(methods=["spatium"]))
    assert graph(in_batches.name) == graph(at_once.name)
    assert not in_batches.info().stale
