"""A server named by NEO4J_URI."""

import socket
from dataclasses import replace
from urllib.parse import urlsplit

import pytest

from authclust import (
    AuthclustError,
    AuthclustWarning,
    ConflictError,
    Connection,
    Corpus,
    LinkOptions,
    UnavailableError,
    add_user,
    corpora,
    verify_audit,
)
from authclust import server as local
from authclust.graph.connection import connect
from authclust.server import settings
from tests.corpora import cypher, documents, run_apart
from tests.web.running import serving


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
        ("NEO4J_URI", "http://localhost:7474", "address of a web page"),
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


def test_another_programs_wrong_password_locks_nobody_out(corpus):
    """The service of another home may still be trying a port that this server has taken."""
    right = Connection.default()
    for _ in range(5):
        with pytest.raises(AuthclustError, match="refused the password"):
            corpora(connection=replace(right, password="another home's"))
    assert len(corpus.add(documents(2)).added) == 2


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_an_unreachable_server(named, scheme):
    with socket.create_server(("127.0.0.1", 0)) as closed:
        port = closed.getsockname()[1]
    named.setenv("NEO4J_URI", f"{scheme}://127.0.0.1:{port}")
    ran = run_apart("corpora")
    assert (ran.status, len(ran.err.splitlines())) == (1, 1)
    assert "cannot be reached" in ran.err


def test_a_connection_that_is_passed_wins_over_the_environment(corpus, named):
    given = Connection.default()
    assert given.database is None
    assert given.password not in repr(given)
    with named.context() as patch:
        patch.setenv("NEO4J_URI", "nonsense")
        Corpus(corpus.name, connection=given).add(documents(3))
        assert corpus.name in [info.name for info in corpora(connection=given)]


def test_the_wrong_port_or_encryption_is_named(server):
    http_port, bolt_port = urlsplit(server.browser_url).port, urlsplit(server.bolt_uri).port
    with pytest.raises(UnavailableError, match="HTTP port"):
        corpora(connection=Connection(f"bolt://127.0.0.1:{http_port}"))
    with pytest.raises(UnavailableError, match="may use no TLS"):
        corpora(connection=Connection(f"bolt+s://127.0.0.1:{bolt_port}"))


@pytest.mark.restarts
def test_a_read_only_database_can_be_listed_and_backed_up(tmp_path, monkeypatch):
    monkeypatch.setenv("AUTHCLUST_HOME", str(tmp_path / "home"))
    try:
        corpus, usual = Corpus(), settings.neo4j_conf
        corpus.add(documents(4), linking=LinkOptions(methods=["spatium"]))
        clusters = corpus.clusters()
        corpus.grant(add_user("ann", password="correct horse").name, "viewer")
        cypher("MATCH (c:Corpus) SET c.writer = 'one that was killed'")
        local.stop()
        monkeypatch.setattr(settings, "neo4j_conf", lambda ports, **_: usual(ports, read_only=True))
        assert corpus.clusters() == clusters
        with pytest.warns(AuthclustWarning, match="not in the audit log"):
            corpus.backup(tmp_path / "backup")
        assert verify_audit().intact
        with serving("--read-only") as service, service.as_(None) as ann:
            ann.client.post("/sign-in", data={"name": "ann", "password": "correct horse"})
            assert ann.get("/document", id="d0000")["text"]
        with pytest.raises(ConflictError, match="is read-only"):
            corpus.relink()
    finally:
        local.stop()


def test_a_failed_clean_up_does_not_hide_ctrl_c(server):
    def fail(_transaction):
        raise BufferError

    def interrupted(transaction):
        try:
            raise KeyboardInterrupt
        finally:
            fail(transaction)

    with pytest.raises(KeyboardInterrupt):
        connect().write(interrupted)
    # Work that is done because of an earlier Ctrl-C keeps its own errors.
    try:
        raise KeyboardInterrupt
    except KeyboardInterrupt:
        with pytest.raises(BufferError):
            connect().write(fail)
