"""The newest Neo4j as a server of the user's own: `pytest -m newest`, which needs Maven.

AUTHCLUST_TEST_NEO4J names another version. Its one database is `cases`, and not `neo4j`.
"""

import os
from contextlib import contextmanager

import pytest

from authclust import AuthclustError, Corpus
from authclust import server as local
from authclust.server import guide, jars, process, relock, settings
from tests.benchmarks.guide import time_queries
from tests.corpora import SAMPLE, cypher, documents, run_apart, shown

VERSION = os.environ.get("AUTHCLUST_TEST_NEO4J", "RELEASE")


@contextmanager
def serving(class_path, *, read_only):
    """Launch those jars as the local server is launched, and then reach it through NEO4J_URI."""

    def conf(ports, **_):
        return (
            f"server.bolt.listen_address=127.0.0.1:{ports.bolt}\n"
            f"server.bolt.advertised_address=127.0.0.1:{ports.bolt}\n"
            f"server.http.listen_address=127.0.0.1:{ports.http}\n"
            "dbms.usage_report.enabled=false\n"
            "initial.dbms.default_database=cases\n"
            "db.query.default_language=CYPHER_25\n"
            f"server.databases.default_to_read_only={str(read_only).lower()}\n"
        )

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jars, "install", lambda _: class_path)
        patch.setattr(process, "ENTRY_POINT", "org.neo4j.server.Neo4jCommunity")
        patch.setattr(settings, "neo4j_conf", conf)
        patch.setenv("NEO4J_URI", local.start().bolt_uri.replace("bolt:", "neo4j:"))
        patch.setenv("NEO4J_PASSWORD", local.password())
        try:
            yield
        finally:
            local.stop()


def answers(corpus):
    corpus.ingest(SAMPLE, language="en")
    corpus.verdict("different", *corpus.clusters()[0][:2], who="Ann")
    corpus.remove("letter-20.txt")
    return shown(corpus), [hit.id for hit in corpus.search("reluctance")]


@pytest.mark.newest
@pytest.mark.timeout(1800)
def test_a_database_of_another_name_and_then_a_read_only_one(corpus, request, tmp_path):
    expected = answers(corpus)
    browser = [jar for jar in jars.locked() if jar.name.startswith("neo4j-browser-")]
    class_path = [*relock.resolve([f"org.neo4j:neo4j:{VERSION}"]).values(), *jars.install(browser)]
    request.getfixturevalue("home")
    case, accounts = Corpus("case"), Corpus("accounts")

    with serving(class_path, read_only=False):
        [[version]] = cypher("CALL dbms.components() YIELD versions RETURN versions[0] LIMIT 1")
        print(f"Neo4j {version}")
        assert int(version.partition(".")[0]) >= 2026
        assert cypher("CALL db.info() YIELD name RETURN name") == [["cases"]]
        assert answers(case) == expected
        accounts.add(documents(16))
        groups = accounts.links(by="author")
        assert len(time_queries("accounts")) == len(guide.queries()) + 1
        with pytest.raises(AuthclustError, match="no document"):
            case.remove("nosuch")

    with serving(class_path, read_only=True):
        assert shown(case) == expected[0]
        assert groups and accounts.links(by="author") == groups
        named = os.environ | {"NEO4J_DATABASE": "cases"}
        assert run_apart("backup", tmp_path / "backup", "--corpus", "case", env=named).status == 0
        assert run_apart("browse", "--no-open", "--corpus", "case").status == 0
        refused = run_apart("remove", "letter-01.txt", "--corpus", "case")
        assert refused.status == 1 and "read-only" in refused.err
