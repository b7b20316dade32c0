"""A server that other people use too: their data, their edits, their reads and writes."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from authclust import (
    AuthclustError,
    AuthclustWarning,
    ConflictError,
    Corpus,
    Document,
    LinkOptions,
    NotFoundError,
    NotReadyError,
    collect_warnings,
    corpora,
)
from authclust.graph import schema
from authclust.graph.reader import read, sharing_views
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


def head(corpus):
    return cypher("MATCH (c:Authclust {name: $name}) RETURN properties(c)", name=corpus.name)[0][0]


def test_a_refused_write_leaves_no_mark(corpus):
    corpus.add(documents(2))
    before = head(corpus)
    with pytest.raises(NotFoundError):
        corpus.remove("absent")
    assert head(corpus) == before
    assert "writer" not in before


def test_a_read_only_corpus_never_writes(corpus):
    corpus.add(documents(8))
    reader, before = Corpus(corpus.name, read_only=True), head(corpus)
    with pytest.raises(NotReadyError) as refused:
        reader.links(by="Author")
    assert refused.value.field == "author"
    for change in (reader.relink, reader.drop, lambda: reader.verdict("same", "d0000", "d0001")):
        with pytest.raises(ConflictError, match="read-only"):
            change()
    assert head(corpus) == before
    corpus.prepare(by="author")
    # As between the two switches of an ingest.
    cypher("MATCH (c:Authclust {name: $name}) SET c.groups_stale = true", name=corpus.name)
    with collect_warnings() as said:
        assert len(reader.links(by="author")) == 6
    assert any("not yet been brought up" in warning for warning in said)


def test_a_read_gives_up_if_the_corpus_keeps_changing(corpus):
    corpus.add(documents(2))
    change = "MATCH (c:Authclust {name: $name}) SET c.revision = c.revision + 1"
    with pytest.raises(ConflictError, match="kept changing"):
        read(corpus.name, lambda _: cypher(change, name=corpus.name))


def test_a_writer_may_decline_to_wait(corpus):
    corpus.add(documents(2))
    impatient = Corpus(corpus.name, timeout=0.5)
    with writing(corpus.name), pytest.raises(ConflictError, match="under way"):
        impatient.verdict("same", "d0000", "d0001")
    assert impatient.verdict("same", "d0000", "d0001").state == "current"


def test_reads_share_a_view_only_within_a_revision(corpus):
    corpus.add(documents(2), linking=LinkOptions(methods=["spatium"]))
    with sharing_views():
        assert read(corpus.name, lambda view: view) is read(corpus.name, lambda view: view)
        assert [link.verdict for link in corpus.links()] == [None]
        corpus.verdict("same", "d0000", "d0001")
        assert [link.verdict for link in corpus.links()] == ["same"]


def test_what_a_write_sent_is_not_held_until_the_next_collection(corpus):
    corpus.add(documents(2), linking=LinkOptions(methods=["spatium"]))
    node = {"id": "d0000", "cluster": "d0000"}
    with writing(corpus.name) as writer:
        holders = sys.getrefcount(node)
        writer.write("store/nodes_update", nodes=[node])
        assert sys.getrefcount(node) == holders


def test_the_options_outlast_the_corpus_node(corpus):
    options = LinkOptions(methods=["spatium"], neighbours=3, settings={"spatium": {"terms": 50}})
    corpus.add(documents(6), linking=options)
    cypher("MATCH (c:Authclust {name: $name}) DELETE c", name=corpus.name)
    corpus.relink()
    info = corpus.info()
    assert (info.methods, info.neighbours, info.settings) == (("spatium",), 3, options.settings)
