"""A corpus that changes, against one that is ingested at once."""

import random
from contextlib import contextmanager
from dataclasses import replace

import pytest

from authclust import AuthclustError, AuthclustWarning, Document, LinkOptions
from authclust.core import progress, spool
from authclust.graph.queries import query
from authclust.graph.reader import read
from authclust.state import cache
from tests.corpora import cypher, documents, graph, written

METHODS = ("style", "beta-compact", "spatium")


@pytest.mark.parametrize("seed", range(4))
def test_any_sequence_of_changes_leaves_the_graph_of_one_ingest(new_corpus, seed):
    chance, corpus, held = random.Random(seed), new_corpus(), {}
    for _ in range(7):
        ids = [f"t{number}" for number in chance.sample(range(30), chance.randint(1, 9))]
        if held and chance.random() < 0.3:
            corpus.remove(*(held.pop(id_).id for id_ in ids if id_ in held))
        else:
            # Few numbers, so that some texts are copies.
            texts = [written(chance.randrange(4), chance.randrange(8)) for _ in ids]
            languages = chance.choices(["en", "nl"], [4, 1], k=len(ids))
            given = [
                Document(i, t, language=la) for i, t, la in zip(ids, texts, languages, strict=True)
            ]
            corpus.add(given, replace=True)
            held |= {document.id: document for document in given}
    (at_once := new_corpus()).add(chance.sample(list(held.values()), len(held)))
    assert graph(corpus.name) == graph(at_once.name)


def test_names_change_no_score(new_corpus):
    one, other = new_corpus(), new_corpus()
    one.add(documents(16))
    other.add([replace(d, id=d.id[::-1]) for d in documents(16)[::-1]])
    for method in METHODS:
        renamed = [
            replace(link, document1=link.document1[::-1], document2=link.document2[::-1])
            for link in other.links(method=method)
        ]
        assert renamed == one.links(method=method)


@pytest.fixture
def large(corpus, as_if_large):
    corpus.add(documents(100, authors=10))
    return corpus


def test_an_interrupted_ingest_goes_on_from_its_shards(new_corpus, as_if_large, monkeypatch):
    given, expected, resumed = documents(260, authors=60, words=30), new_corpus(), new_corpus()
    expected.add(given)
    monkeypatch.setattr(spool, "MOST_BYTES_IN_MEMORY", 1000)
    seen = []

    @contextmanager
    def interrupting(name, _total):
        seen.append(name)
        if name == "Forming clusters" and seen.count(name) == 1:
            raise KeyboardInterrupt
        yield lambda _steps: None

    with progress.listening(interrupting):
        with pytest.raises(KeyboardInterrupt):
            resumed.add(given)
        resumed.add(given)
    assert seen.count("Counting") == 1 and seen.count("Linking by style") == 2
    assert graph(resumed.name) == graph(expected.name)
    assert not [*cache.folder(read(resumed.name, lambda view: view.head.uid)).glob("unfinished*")]


def scores(corpus, method):
    return {frozenset((k.document1, k.document2)): k.score for k in corpus.links(method=method)}


def assert_consistent(corpus):
    cached = {d.id: d.cluster for d in corpus.documents()}
    assert cached == {id_: members[0] for members in corpus.clusters() for id_ in members}
    for min_score in (0, 0.9):
        searched = cypher(
            query("clusters"), corpus=corpus.name, method="style", min_score=min_score
        )
        assert corpus.clusters(min_score=min_score) == [members for (members,) in searched]
    assert corpus.links(top=30) == corpus.links()[:30]
    doubles = (
        "MATCH (a:Authclust {corpus: $name})-[r]-(b) WITH a, b, type(r) AS type, count(*) AS edges "
        "WHERE edges > 1 AND type <> 'VERDICT' RETURN a.id"
    )
    assert cypher(doubles, name=corpus.name) == []


def test_the_copies_of_a_removed_text_are_scored_without_a_relink(large):
    large.add([Document("copy", large.show("d0001").text, language="en")])
    before = scores(large, "style")
    large.remove("d0001")
    assert large.info().changed_share == 0.02
    assert_consistent(large)
    assert "d0011" in large.clusters(containing="copy")[0] and not large.shared_text()
    after = scores(large, "style")
    assert all(after[pair] == before[pair] for pair in after.keys() & before if "copy" not in pair)


def test_a_link_that_was_deleted_by_hand_soon_leaves_the_listing(large, monkeypatch):
    monkeypatch.setattr("authclust.graph.view._ANSWER_SECONDS", 1e-6)
    [best] = large.links(top=1)
    deletion = "MATCH ({corpus: $name, id: $a})-[r:STYLE_LINK]-({id: $b}) DELETE r"
    cypher(deletion, name=large.name, a=best.document1, b=best.document2)
    assert large.links(top=1) != [best]


def test_a_relink_whose_texts_would_not_fit_the_disk_is_refused(large, monkeypatch):
    characters = sum(len(large.show(own.id).text) for own in large.documents())
    monkeypatch.setattr("authclust.graph.local._BYTES_A_CHARACTER", 10**6)
    monkeypatch.setattr("authclust.core.disk.free", lambda _: characters * 10**6)
    with pytest.raises(AuthclustError, match="This change needs about"):
        large.relink()
    monkeypatch.setattr("authclust.core.disk.free", lambda _: characters * 2 * 10**6)
    large.relink()


def test_a_large_corpus_is_extended_until_too_much_has_changed(large, new_corpus):
    before = {method: scores(large, method) for method in METHODS}
    large.add(documents(4, authors=10, start=100))
    large.remove("d0005", "d0006")
    large.add([Document("d0007", written(3, 999), language="en")], replace=True)
    large.add([Document("copy", written(1, 1), language="en")])
    assert large.info().changed_share == 0.08
    assert_consistent(large)
    cluster = {d.id: d.cluster for d in large.documents()}
    assert [cluster[i] for i in ("d0100", "d0101", "copy", "d0007")] == [
        cluster[i] for i in ("d0000", "d0001", "d0001", "d0003")
    ]
    for method in METHODS:
        after = scores(large, method)
        kept = [pair for pair in after if pair in before[method] and "d0007" not in pair]
        assert len(kept) > 0.7 * len(before[method])
        assert all(after[pair] == before[method][pair] for pair in kept)
        assert len(large.links("d0100", method=method)) >= 10

    large.add(documents(2, authors=10, start=104))
    assert large.info().changed_share == 0
    stored = [large.show(d.id) for d in large.documents()]
    (at_once := new_corpus()).add([Document(d.id, d.text, language="en") for d in stored])
    assert graph(large.name) == graph(at_once.name)


def test_a_corpus_that_grows_large_keeps_only_the_methods_that_were_named(new_corpus, monkeypatch):
    monkeypatch.setattr("authclust.state.methods._MOST_FOR_ALL_PAIRS", 12)
    unnamed, named, older = new_corpus(), new_corpus(), new_corpus()
    for corpus in (unnamed, named, older):
        corpus.add(documents(12), linking=LinkOptions(methods=METHODS if corpus is named else None))
    cypher("MATCH (c:Corpus {name: $name}) REMOVE c.default_methods", name=older.name)
    with pytest.warns(AuthclustWarning, match="Above 12 texts, beta-compact and spatium are left"):
        for corpus in (unnamed, named, older):
            corpus.add(documents(1, start=12))
    assert [len(own.info().methods) for own in (unnamed, named, older)] == [1, 3, 3]
    assert not cypher("MATCH ({corpus: $name})-[r:Z_LINK]-() RETURN r", name=unnamed.name)
    unnamed.relink(LinkOptions(methods=METHODS))
    assert graph(unnamed.name) == graph(named.name)


def test_a_verdict_on_a_large_corpus_changes_no_score(large):
    before, clusters = scores(large, "style"), large.clusters()
    large.verdict("different", "d0000", "d0010")
    assert not any({"d0000", "d0010"} <= set(members) for members in large.clusters())
    assert scores(large, "style").items() <= before.items()
    assert_consistent(large)
    large.add(documents(1, authors=10, start=100))
    assert not any({"d0000", "d0010"} <= set(members) for members in large.clusters())
    assert_consistent(large)
    large.remove("d0100")
    large.verdict("clear", "d0000", "d0010")
    assert large.clusters() == clusters
    assert_consistent(large)


def test_the_top_of_the_ranking_is_found_from_few_documents(corpus, as_if_large, monkeypatch):
    monkeypatch.setattr("authclust.updates.summary.STRONGEST", 7)
    monkeypatch.setattr("authclust.graph.view.STRONGEST", 7)
    corpus.add(documents(40), linking=LinkOptions(methods=["style"]))
    assert 0 < len(read(corpus.name, lambda view: view.head.strongest)) <= 7
    for top in (7, 8):
        assert corpus.links(top=top) == corpus.links()[:top]


@pytest.mark.parametrize("damage", ["deleted", "cut short"])
def test_a_damaged_cache_is_rebuilt(large, damage):
    uid = read(large.name, lambda view: view.head.uid)
    for file in cache.folder(uid).glob("*.np?"):
        file.unlink() if damage == "deleted" else file.write_bytes(file.read_bytes()[:100])
    large.add(documents(1, authors=10, start=100))
    assert large.info().changed_share == 0
    large.add(documents(1, authors=10, start=101))
    assert large.info().changed_share > 0
    large.drop()
    assert not cache.folder(uid).exists()


def test_a_document_deleted_by_hand_can_be_added_again(large):
    cypher("MATCH (d:Authclust {corpus: $name, id: 'd0003'}) DETACH DELETE d", name=large.name)
    large.add(documents(100, authors=10))
    assert large.show("d0013").cluster == "d0003"
    assert_consistent(large)


def test_edges_grow_linearly(corpus):
    corpus.add(documents(150, authors=2, words=60), linking=LinkOptions(neighbours=3))
    for method in METHODS:
        assert 150 <= len(corpus.links(method=method)) <= 150 * 4


def test_a_footer_that_an_addition_shares_leaves_the_stored_text_too(corpus, as_if_large):
    footer = "Sent from the mail of the town hall, which answers within ten days of any letter."
    given = documents(101, authors=10, words=40)
    for at in (1, 100):
        given[at] = replace(given[at], text=f"{given[at].text}\n{footer}")
    corpus.add(given[:100])
    corpus.add(given[100:])
    assert corpus.info().changed_share > 0
    found = corpus.explain("d0001", "d0011").sides[0]
    assert [found.text[m.start : m.end] for m in found.marks if m.kind == "shared"] == [footer]
    assert_consistent(corpus)
