"""Cypher's components against SciPy's."""

import random
from itertools import combinations

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse import csgraph

from authclust.graph.connection import connect
from authclust.graph.edges import Edges
from authclust.graph.queries import EDGE_TYPES, query
from authclust.graph.values import key_of
from authclust.graph.writer import Switch, writing
from tests.corpora import cypher


def store(corpus, size, links, method="spatium"):
    """Links are (first, second, score, accepted)."""
    ids = [f"n{number}" for number in range(size)]
    with writing(corpus.name, create=True) as writer:
        nodes = [
            {"corpus": corpus.name, "id": i, "key": key_of(i), "reference": False} for i in ids
        ]
        writer.stage_nodes(nodes, count=size)
        first, second, score, accepted = zip(*links, strict=True)
        ends = [ids[at] for at in first], [ids[at] for at in second]
        edges = Edges(EDGE_TYPES[method], *ends, {"score": score, "accepted": accepted})
        writer.stage_edges([edges], generation=0, count=len(edges))
        writer.switch(Switch(head=writer.head, admitted=ids))


def by_scipy(size, links, min_score=0):
    ends = np.array([(a, b) for a, b, score, ok in links if ok and score >= min_score], int)
    matrix = sparse.coo_array((np.ones(len(ends)), ends.reshape(-1, 2).T), (size, size))
    count, labels = csgraph.connected_components(matrix, directed=False)
    return sorted(sorted(f"n{at}" for at in np.flatnonzero(labels == c)) for c in range(count))


@pytest.mark.parametrize("seed", range(9))
def test_random_graphs(corpus, seed):
    chance, method = random.Random(seed), list(EDGE_TYPES)[seed % 3]
    size = chance.randint(5, 150)
    links = [
        (*chance.sample(range(size), 2), chance.choice([0.25, 0.5, 0.75]), chance.random() < 0.6)
        for _ in range(chance.randint(1, 2 * size))
    ]
    store(corpus, size, links, method)
    for min_score in (0, 0.5, 0.6):
        found = corpus.clusters(method=method, min_score=min_score)
        assert sorted(found) == by_scipy(size, links, min_score)
        as_in_browser = cypher(
            query("clusters"), corpus=corpus.name, method=method, min_score=min_score
        )
        assert as_in_browser == [[members] for members in found]
    for other in EDGE_TYPES.keys() - {method}:
        assert len(corpus.clusters(method=other)) == size


@pytest.mark.parametrize(
    ("size", "ends"),
    [
        pytest.param(200, list(combinations(range(200), 2)), id="clique"),
        pytest.param(5000, [(at, at + 1) for at in range(4999)], id="chain"),
        pytest.param(5000, [(0, at) for at in range(1, 5000)], id="star"),
    ],
)
def test_hard_shapes(corpus, size, ends):
    links = [(a, b, 1.0, True) for a, b in ends]
    store(corpus, size + 1, links)
    assert sorted(corpus.clusters(method="spatium")) == by_scipy(size + 1, links)


def test_other_generations_are_not_read(corpus):
    store(corpus, 3, [(0, 1, 1.0, True), (1, 2, 1.0, True)])
    cypher(
        "MATCH (:Authclust {corpus: $name, id: 'n1'})-[r]->() SET r.generation = 1",
        name=corpus.name,
    )
    assert corpus.clusters(method="spatium") == [["n0", "n1"], ["n2"]]
    assert len(corpus.links(method="spatium")) == len(corpus.links("n1", method="spatium")) == 1


@pytest.mark.parametrize("name", ["clusters", "group_clusters"])
@pytest.mark.parametrize("method", [None, "style"])
def test_both_searches_are_pruned(corpus, name, method):
    store(corpus, 2, [(0, 1, 1.0, True)])
    parameters = {"corpus": corpus.name, "method": "style", "field": "f", "min_score": 0}
    with connect()._session() as session:
        plan = session.run(f"EXPLAIN\n{query(name, method)}", parameters).consume().plan
    assert plan["args"]["string-representation"].count("VarLengthExpand(Pruning,BFS,All)") == 2
