"""A server named by NEO4J_URI."""

import socket

import pytest

from authclust import AuthclustError, corpora
from authclust import server as local
from tests.corpora import documents, run_apart


@pytest.fixture
def named(server, monkeypatch, tmp_path):
    monkeypatch.setenv("NEO4J_PASSWORD", local.password())
    monkeypatch.setenv("NEO4J_URI", server.bolt_uri)
    monkeypatch.setenv("AUTHCLUST_HOME", str(tmp_path))
    return monkeypatch


def test_it_is_used_and_no_other_is_started(corpus, named):
    corpus.add(documents(3))
    assert len(run_apart("documents", "--json", "--corpus", corpus.name).json) == 3
    assert not local.status().running


@pytest.mark.parametrize(
    ("variable", "value", "said"),
    [
        ("NEO4J_USERNAME", "nobody", "refused the password"),
        ("NEO4J_DATABASE", "absent", "has no database 'absent'"),
        ("NEO4J_URI", "localhost:7687", "should look like bolt://"),
        ("NEO4J_URI", "bolt://127.0.0.1:port", "should look like bolt://"),
    ],
)
def test_a_wrong_value(named, variable, value, said):
    named.setenv(variable, value)
    with pytest.raises(AuthclustError, match=said):
        corpora()


def test_a_wrong_password(named):
    named.setenv("NEO4J_PASSWORD", "not the password")
    ran = run_apart("corpora")
    assert (ran.status, ran.out, len(ran.err.splitlines())) == (1, "", 1)
    assert "refused the password" in ran.err


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_an_unreachable_server(named, scheme):
    with socket.create_server(("127.0.0.1", 0)) as closed:
        port = closed.getsockname()[1]
    named.setenv("NEO4J_URI", f"{scheme}://127.0.0.1:{port}")
    ran = run_apart("corpora")
    assert (ran.status, len(ran.err.splitlines())) == (1, 1)
    assert "cannot be reached" in ran.err
