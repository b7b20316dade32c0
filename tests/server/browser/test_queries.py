"""Each of the guide's answers, against the Python API and NetworkX."""

import re
import shlex
from dataclasses import replace

import networkx as nx
import pytest

from authclust import Document, LinkOptions
from authclust.cli.listings import score_text
from authclust.core.folders import CYPHER
from authclust.graph.connection import connect
from authclust.server import guide
from tests.benchmarks.guide import time_queries
from tests.corpora import cypher, documents, write_files
from tests.server.browser.driving import pictured

QUERIES = {query.name.partition("_")[2]: query for query in guide.queries()}
FIRST = "letter-01.txt"


def ask(corpus, question, **parameters):
    return cypher(QUERIES[question].text, corpus=corpus.name, **parameters)


def joins(corpus, method=None):
    """A verdict or a copy is stronger than any score."""
    graph = nx.Graph()
    graph.add_nodes_from(document.id for document in corpus.documents())
    links = [link for link in corpus.links(method=method) if link.accepted]
    graph.add_weighted_edges_from((x.document1, x.document2, x.score) for x in links)
    graph.add_weighted_edges_from((v.document1, v.document2, 2) for v in corpus.verdicts())
    if method in (None, "style"):
        copies = [x for x in corpus.shared_text() if x.copy]
        graph.add_weighted_edges_from((x.holder, x.representative, 2) for x in copies)
    return graph


def drawn(rows):
    graph = nx.Graph()
    graph.add_nodes_from(node["id"] for node, *_ in rows)
    graph.add_edges_from([end["id"] for end in r.nodes] for _, links, *_ in rows for r in links)
    return graph


def shown(score):
    """The guide's tables give the very figure that the commands print."""
    return float(score_text(score))


def same_graph(a, b):
    return set(a) == set(b) and set(map(frozenset, a.edges)) == set(map(frozenset, b.edges))


def test_each_header_gives_exactly_the_parameters_used():
    for query in QUERIES.values():
        assert set(query.parameters) == set(re.findall(r"\$(\w+)", query.text)), query.name


def test_every_query_runs_on_the_examples_and_none_writes(case):
    assert len(time_queries(case.name)) == len(QUERIES) + 1
    assert len(case.verdicts()) == len(case.verdicts(by="account")) == 1


def test_the_commands_own_queries_run_on_the_parameters_in_their_headers(server):
    for path in CYPHER.glob("*.cypher"):
        text = path.read_text("utf-8")
        [(values,)] = cypher("RETURN " + re.search("^// :params (.+)", text, re.M)[1])
        assert set(re.findall(r"\$(\w+)", text)) <= set(values), path.name
        cypher(text, **values)


def test_no_query_scans_the_whole_database(case):
    with connect()._session() as session:
        for query in QUERIES.values():
            values = dict.fromkeys(query.parameters, "x")
            plan = str(session.run(f"EXPLAIN {query.text}", values).consume().plan)
            assert not re.search("AllNodesScan|AllRelationshipsScan|LabelsScan", plan), query.name
            # Any other search of paths takes exponential time in a dense cluster.
            assert ("Pruning,BFS" in plan) == ("{0,}" in query.text), query.name


def test_the_pictures_and_the_list_of_clusters(case):
    graph = joins(case)
    assert same_graph(drawn(ask(case, "picture")), graph.subgraph(pictured(case)))
    own = graph.subgraph(nx.node_connected_component(graph, FIRST))
    assert "the-copy" in own and same_graph(drawn(ask(case, "one_cluster", id=FIRST)), own)
    assert ask(case, "largest_clusters") == [[c[0], len(c), c] for c in case.clusters() if c[1:]]


@pytest.mark.parametrize("method", ["spatium", "beta-compact"])
def test_the_picture_follows_the_default_method(corpus, method):
    corpus.add(documents(16), linking=LinkOptions(methods=[method]))
    graph = joins(corpus, method).subgraph(pictured(corpus))
    assert graph.edges and same_graph(drawn(ask(corpus, "picture")), graph)
    assert ask(corpus, "disagreements") == []


def test_one_document(case):
    found = {row[0]: row[1:3] for row in ask(case, "strongest_links", id="letter-02.txt")}
    assert found == {x.document2: [shown(x.score), x.accepted] for x in case.links("letter-02.txt")}
    around = {kind: others for _, kind, _, others in ask(case, "around_a_document", id=FIRST)}
    assert [other["id"] for other in around["SHARES_TEXT"]] == ["the-copy"]
    accepted = {link.document2 for link in case.links(FIRST) if link.accepted}
    assert {other["id"] for other in around["STYLE_LINK"]} == accepted


def test_the_chain_is_a_shortest_one_or_none(case):
    graph = joins(case)
    for other in set(graph) - {"the-copy"}:
        rows = ask(case, "chain", id="the-copy", other_id=other)
        assert len(rows) == nx.has_path(graph, "the-copy", other)
        for (chain,) in rows:
            assert [n["id"] for n in chain.nodes] in nx.all_shortest_paths(graph, "the-copy", other)
    assert ask(case, "chain", id=FIRST, other_id=FIRST) == []


def test_weak_links_are_the_maximum_spanning_forest(case):
    forest = nx.maximum_spanning_tree(joins(case)).edges(data="weight")
    expected = [(shown(s), {a, b}) for a, b, s in sorted(forest, key=lambda e: e[2]) if s <= 1]
    assert expected and [(s, {a, b}) for s, a, b, _ in ask(case, "weak_links")] == expected


def test_disagreements(case):
    methods, rows = case.info().methods, ask(case, "disagreements")
    graphs = {method: joins(case, method) for method in methods}
    for method in methods:
        expected = [
            (x.score, apart)
            for x in case.links(method=method)
            if x.accepted
            if (
                apart := [
                    m for m in methods if not nx.has_path(graphs[m], x.document1, x.document2)
                ]
            )
        ]
        found = [(score, apart) for _, _, by, score, apart in rows if by == method]
        assert [score for score, _ in found] == [shown(score) for score, _ in expected[:15]]
        assert sorted(apart for _, apart in found) == sorted(apart for _, apart in expected[:15])
    assert rows


def test_the_last_ingest_and_links_across_files(corpus, tmp_path):
    texts = documents(14)
    corpus.add(texts[:12])
    corpus.ingest(write_files(tmp_path, texts[12:13]), language="en")
    pairs = [{x.document1, x.document2} for x in corpus.links() if x.accepted]
    across = [pair for pair in pairs if "d0012.txt" in pair]
    found = [{a, b} for _, a, b, *_ in ask(corpus, "across_sources", source_field=None)]
    assert across and sorted(map(sorted, found)) == sorted(map(sorted, across))

    corpus.add([texts[1], replace(texts[0], text=texts[0].text + " more"), texts[13]])
    corpus.relink()
    rows = ask(corpus, "last_ingest")
    assert {row[0]: row[1] for row in rows} == {"d0000": "updated", "d0013": "added"}
    assert [row[5] for row in rows] == [shown(corpus.links(row[0])[0].score) for row in rows]


def test_links_across_a_field(case):
    account = {document.id: document.metadata["account"] for document in case.documents()}
    links = [x for x in case.links() if x.accepted and account[x.document1] != account[x.document2]]
    found = ask(case, "across_sources", source_field="account")
    assert links and [row[0] for row in found] == [shown(link.score) for link in links][:50]


def test_one_source_leads_to_the_fields(case):
    [[message, fields, *_]] = ask(case, "across_sources", source_field=None)
    assert "one source" in message and fields == ["account"]


def test_the_strongest_links_the_pair_and_the_corpora(case):
    links, rows = case.links(top=50), ask(case, "corpus_links")
    assert [row[2] for row in rows] == [shown(link.score) for link in links]
    first, second = rows[0][:2]
    [[*ids, scores, text1, text2]] = ask(case, "read_a_pair", id=first, other_id=second)
    assert [*ids, text1, text2] == [first, second, case.show(first).text, case.show(second).text]
    assert f"STYLE_LINK {rows[0][2]}, accepted" in scores
    assert [case.name, 21] in [row[:2] for row in ask(case, "corpora")]


def test_every_query_says_when_its_document_or_group_is_not_there(case):
    values = dict.fromkeys(["id", "other_id", "value", "other_value", "note", "by"], "nobody")
    for question, query in QUERIES.items():
        if {"id", "value"} & set(query.parameters):
            rows = ask(case, question, **values, field="account", same=True)
            assert re.search("here is no such (document|group)", rows[0][0]), question


def test_a_search_finds_whole_words(corpus):
    texts = ["It is located here. " * 9 + "The Cat, asleep.", "Located.", "I don't.", "Don’t go."]
    corpus.add(Document(str(number), text, language="en") for number, text in enumerate(texts))
    corpus.prepare()
    [[id_, _, context]] = ask(corpus, "phrase", phrase="cat")
    assert id_ == "0" and context.endswith("The Cat, asleep.")
    assert [row[0] for row in ask(corpus, "phrase", phrase="don't")] == ["2", "3"]
    for syntax in ('cat" OR "go', "c*", "text:cat AND (", "cat\\ x", "", None):
        assert ask(corpus, "phrase", phrase=syntax) == [], syntax


def test_a_phrase_and_shared_text(case):
    rows = ask(case, "phrase", phrase="sir,  it is WITH considerable")
    assert [row[0] for row in rows] == [FIRST, "the-copy"]
    assert rows[0][2].startswith("Sir,  It is with considerable reluctance")
    assert ask(case, "phrase", phrase=".*") == []
    [shared] = case.shared_text()
    assert ask(case, "shared_text") == [
        [shared.holder, shared.representative, "copy", 1.0, shared.words]
    ]


def test_groups(case):
    links, asked = case.links("a0", by="account"), {"field": "account", "value": "a0"}
    assert links and [row[1] for row in ask(case, "group_links", **asked)] == [
        shown(link.score) for link in links
    ]
    accepted = [link.score for link in case.links(by="account") if link.accepted]
    assert [r.get("score") for _, r, _ in ask(case, "groups", **asked)] == [None, *accepted]
    ranking = [
        [k.document1, k.document2, shown(k.score), shown(k.style_score), k.accepted]
        for k in case.links(by="account")
    ]
    assert (
        len(ranking) == 15 and [row[:5] for row in ask(case, "group_ranking", **asked)] == ranking
    )
    around = {kind: others for _, kind, _, others in ask(case, "around_a_group", **asked)}
    assert {d["id"] for d in around["IN_GROUP"]} == {f"letter-{n:02}.txt" for n in (1, 7, 13, 19)}
    assert [set(row[:2]) for row in ask(case, "group_shared_text", **asked)] == [{"a0", "a2"}]


@pytest.mark.parametrize(
    ("question", "by", "ends"),
    [
        ("record_verdict", None, {"id": "d0000", "other_id": "d0001"}),
        ("record_group_verdict", "author", {"value": "a0", "other_value": "a1"}),
    ],
)
def test_a_verdict_takes_effect_by_the_command_that_it_names(corpus, run, question, by, ends):
    corpus.name += " o'clock"

    def record(**changes):
        values = ends | {"field": by, "same": True, "note": "'); <b>", "by": "Ann"} | changes
        return cypher(QUERIES[question].text, corpus=corpus.name, **values)[0][0]

    def together():
        return any({*ends.values()} <= {*cluster} for cluster in corpus.clusters(by=by))

    corpus.add(documents(12))
    assert not together()
    for fault in ({"same": None}, {"same": "true"}, dict.fromkeys(ends, "nobody")):
        assert record(**fault).startswith("Not recorded")
    assert (outcome := record()).startswith("Recorded") and not together()
    if by is None:
        pending = {r for _, links in ask(corpus, "picture") for r in links if r.type == "VERDICT"}
        assert [r.get("state") for r in pending] == [None]
    [row] = ask(corpus, "verdicts")
    assert row[:7] == [*ends.values(), by, "same", "pending", "'); <b>", "Ann"]
    assert run(*shlex.split(outcome.partition("now run: authclust ")[2])).status == 0
    assert together() and ask(corpus, "verdicts")[0][4] == "current"


@pytest.mark.parametrize("score", [0.792592, 0.9996, 0.7, 0.29, 0.001])
def test_a_score_is_cut_off_as_the_commands_cut_it(corpus, score):
    corpus.add(documents(2), linking=LinkOptions(methods=["spatium"]))
    cypher("MATCH ({corpus: $name})-[r]->() SET r.score = $score", name=corpus.name, score=score)
    assert [row[2] for row in ask(corpus, "corpus_links")] == [shown(score)]


@pytest.mark.parametrize(
    ("question", "by", "keys", "names"),
    [
        ("record_verdict", None, ("id", "other_id"), [f"d000{n}" for n in range(4)]),
        ("record_group_verdict", "author", ("value", "other_value"), [f"a{n}" for n in range(4)]),
    ],
)
def test_a_verdict_that_contradicts_others_is_not_recorded(corpus, question, by, keys, names):
    def recorded(first, second, same):
        ends = dict(zip(keys, (names[first], names[second]), strict=True))
        [[outcome, *_]] = ask(corpus, question, **ends, field=by, same=same, note="", by="Ann")
        assert outcome.startswith("Recorded") or "contradicts other verdicts" in outcome
        return outcome.startswith("Recorded")

    corpus.add(documents(8), linking=LinkOptions(methods=["spatium"]))
    corpus.verdict("same", *names[:2], by=by)
    assert recorded(2, 1, True) and not recorded(0, 2, False)
    assert recorded(3, 2, False) and not recorded(0, 3, True) and not recorded(3, 0, True)
    # A verdict replaces the one on its own pair, whether that is in force or still pending.
    assert recorded(1, 0, False) and recorded(0, 2, False) and recorded(0, 3, True)
    corpus.apply_verdicts()
    assert [v.state for v in corpus.verdicts(by=by)] == ["replaced", *["current"] * 5]
