"""A server that other people use too: their data, their edits, their reads and writes."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from authclust import AuthclustError, AuthclustWarning, Document, LinkOptions, corpora
from authclust.graph import schema
from authclust.graph.writer import writing
from tests.corpora import cypher, documents, graph


def test_a_users_own_nodes_are_untouched(corpus):
    cypher(
        "CREATE (:Corpus {name: $name, generation: 1}), (a:Document {corpus: $name, id: 'd0000'})"
        "-[:STYLE_LINK {score: 1.0, accepted: true, generation: 1}]->"
        "(b:Document {corpus: $name, id: 'own'}), (a)-[:VERDICT {same: true}]->(b)",
        name=corpus.name,
    )
    own = (
        "MATCH (n) WHERE NOT n:Authclust AND $name IN [n.name, n.corpus] "
        "OPTIONAL MATCH (n)-[r]->() RETURN labels(n), properties(n), properties(r) "
        "ORDER BY n.id, type(r)"
    )
    before = cypher(own, name=corpus.name)
    corpus.add(documents(6))
    assert [d.id for d in corpus.documents()] == [d.id for d in documents(6)]
    assert not corpus.verdicts()
    assert not corpus.info().stale
    corpus.remove("d0000")
    corpus.relink()
    corpus.drop()
    assert len(before) == 4
    assert cypher(own, name=corpus.name) == before
    assert graph(corpus.name) == []


def test_an_update_keeps_what_a_user_attached(corpus):
    corpus.add(documents(3))
    match = "MATCH (d:Authclust {corpus: $name, id: 'd0000'})"
    cypher(f"{match} SET d.seen = true CREATE (d)-[:ABOUT]->(:Case)", name=corpus.name)
    corpus.add([Document("d0000", "Quite another text, this time.")])
    assert cypher(f"{match}-[:ABOUT]->() RETURN d.seen", name=corpus.name) == [[True]]


@pytest.mark.parametrize(
    "deletion",
    [
        "MATCH (c:Authclust:Corpus {name: $name}) DELETE c",
        "MATCH (d:Authclust {corpus: $name, id: 'd0003'}) DETACH DELETE d",
    ],
)
def test_a_deleted_node_is_noticed_and_mended(corpus, deletion):
    corpus.add(documents(12))
    before = graph(corpus.name)
    cypher(deletion, name=corpus.name)
    with pytest.warns(AuthclustWarning, match="stale"):
        assert len(corpus.links()) > 10
    assert [info.stale for info in corpora() if info.name == corpus.name] == [True]
    corpus.add(documents(12))
    assert graph(corpus.name) == before
    assert not corpus.info().stale


def test_deleted_edges_come_back(corpus):
    corpus.add(documents(12))
    before = graph(corpus.name)
    cypher("MATCH (:Authclust {corpus: $name, id: 'd0003'})-[r]-() DELETE r", name=corpus.name)
    assert ["d0003"] in corpus.clusters()
    corpus.relink()
    assert graph(corpus.name) == before


def test_writers_take_turns(new_corpus):
    together, alone = new_corpus(), new_corpus()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(together.add, [documents(4, start=start) for start in range(0, 16, 4)]))
    alone.add(documents(16))
    assert graph(together.name) == graph(alone.name)


def test_a_writer_that_lost_its_turn_cannot_commit(corpus):
    corpus.add(documents(2))
    with pytest.raises(AuthclustError, match="meanwhile"), writing(corpus.name) as writer:
        cypher("MATCH (c:Authclust {name: $name}) SET c.writer = 'another'", name=corpus.name)
        writer.write("store/nodes_delete", ids=["d0000"])
    assert len(corpus.documents()) == 2


def test_readers_see_old_or_new_during_writes(corpus):
    every = LinkOptions(methods=["spatium"], neighbours="all")
    corpus.add(documents(40), linking=every)
    states = [(corpus.links(), corpus.clusters())]
    corpus.add(documents(20, start=40))
    states.append((corpus.links(), corpus.clusters()))

    def write():
        for _ in range(4):
            corpus.remove(*(d.id for d in documents(20, start=40)))
            corpus.add(documents(20, start=40))

    with ThreadPoolExecutor(1) as pool:
        writes, reads = pool.submit(write), 0
        while not writes.done():
            assert corpus.links() in [links for links, _ in states]
            assert corpus.clusters() in [clusters for _, clusters in states]
            reads += 1
        writes.result()
    assert reads > 1


def test_a_newer_schema_is_refused(corpus):
    corpus.add(documents(2))
    setting = "MATCH (c:Authclust {name: $name}) SET c.schema = $version"
    cypher(setting, name=corpus.name, version=schema.VERSION + 1)
    try:
        for action in (corpus.clusters, corpus.relink, corpus.drop):
            with pytest.raises(AuthclustError, match="upgrade authclust"):
                action()
    finally:
        cypher(setting, name=corpus.name, version=schema.VERSION)


def test_an_older_schema_is_migrated_once(corpus, monkeypatch):
    corpus.add(documents(2))
    cypher("MATCH (c:Authclust {name: $name}) SET c.schema = 0", name=corpus.name)
    migrated = []
    monkeypatch.setitem(schema.MIGRATIONS, 0, lambda _, name: migrated.append(name))
    assert len(corpus.documents()) == len(corpus.documents()) == 2
    assert migrated == [corpus.name]
