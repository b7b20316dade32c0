"""Erasing is proved by searching every file of a home of the test's own."""

import json
import os
from dataclasses import replace

import pytest

from authclust import AuthclustError, AuthclustWarning, Corpus, Document
from authclust import server as local
from authclust.core.errors import ConflictError
from authclust.server import process
from authclust.server.layout import Layout
from authclust.updates.erasing import erase
from tests.corpora import cypher, documents

# Neo4j cuts a long text into records, so each word is repeated until some copy of it stays whole.
REMOVED, DROPPED, REPLACED, KEPT = "zqremovedx", "xqdroppedz", "wqreplacedy", "vqkeptw"
NODES = "MATCH (n) RETURN labels(n), properties(n)"
EDGES = "MATCH (a)-[r]->(b) RETURN a.corpus, a.id, type(r), properties(r), b.id"


def holding(home, word):
    """The files that hold the word, in UTF-8 or as NumPy stores strings."""
    spellings = [word.encode(encoding) for encoding in ("utf-8", "utf-16-le", "utf-32-le")]
    contents = ((file, file.read_bytes()) for file in home.rglob("*") if file.is_file())
    return {
        file.relative_to(home).as_posix()
        for file, content in contents
        if any(spelling in content for spelling in spellings)
    }


def with_word(document, word):
    return replace(document, text=f"{document.text} {f'{word} ' * 30}")


def everything():
    nodes = [(sorted(labels), sorted(own.items())) for labels, own in cypher(NODES)]
    edges = [(*row[:3], sorted(row[3].items()), row[4]) for row in cypher(EDGES)]
    schema = cypher("SHOW INDEXES YIELD name, type, state, options, owningConstraint")
    return sorted(map(repr, nodes + edges + schema))


@pytest.mark.restarts
def test_no_file_holds_a_removed_text_and_all_else_is_kept(home):
    case, other, given = Corpus("case"), Corpus("other"), documents(12)
    secret = Document("gone", with_word(given[0], REMOVED).text, metadata={"note": REMOVED * 9})
    case.add([*given[3:], with_word(given[1], KEPT), with_word(given[2], REPLACED), secret])
    other.add([with_word(document, DROPPED) for document in given[:4]])
    case.prepare()
    case.verdict("different", "d0004", "d0005", note="kept")
    case.verdict("different", "d0004", "gone", note=REMOVED * 9)
    cypher(
        "MATCH (d:Document {id: 'd0004'}) CREATE (), (d)-[:`MY TYPE` {at: datetime()}]->"
        "(:Mine:Too {place: point({x: 1, y: 2}), spans: [duration('P1D')], none: []})"
    )
    (home / "jobs").mkdir()
    (home / "jobs" / "upload.txt").write_text(secret.text)
    case.remove("gone")
    case.add([given[2]])
    other.drop()
    before, clusters = everything(), case.clusters()

    # A copy that fails changes nothing.
    def fail(*_):
        raise AuthclustError("no room")

    with pytest.raises(AuthclustError, match="no room"):
        local.rebuild(fail)
    # Lucene drops some deleted words by itself, whenever it merges its files.
    found = [holding(home, word) for word in (REMOVED, DROPPED, REPLACED)]
    assert all(found) and any((home / "cache").iterdir())
    for place in ("transactions/neo4j/", "propertystore.db.strings", "/fulltext-", "jobs/"):
        assert any(place in file for file in set().union(*found)), place

    erase()
    assert not process.find(Layout.current())
    assert holding(home, REMOVED) | holding(home, DROPPED) | holding(home, REPLACED) == set()
    assert holding(home, KEPT) and not (home / "cache").exists()
    assert (everything(), case.clusters()) == (before, clusters)
    assert [document.id for document in case.search(KEPT)] == ["d0001"]
    assert case.add(documents(1, start=20)).added


@pytest.mark.parametrize("old_data_left", [True, False])
def test_the_next_command_finishes_an_erasure_that_was_killed(home, old_data_left):
    layout = Layout.current()
    for folder in (layout.rebuilt, layout.rebuilding, layout.logs, *[layout.data] * old_data_left):
        folder.mkdir(parents=True)
        (folder / "file").write_text(KEPT if folder == layout.rebuilt else REMOVED)
    local.stop()
    assert (holding(home, KEPT), holding(home, REMOVED)) == ({"neo4j/data/file"}, set())


def test_it_says_that_another_server_is_out_of_reach(home, monkeypatch):
    (home / "cache").mkdir(parents=True)
    monkeypatch.setenv("NEO4J_URI", "bolt://unused.invalid")
    with pytest.warns(AuthclustWarning, match="stay in the files of the server"):
        erase()
    assert not list(home.iterdir())


def test_it_refuses_while_serve_runs(home):
    (home / "jobs").mkdir(parents=True)
    note = home / "serve.json"
    note.write_text(json.dumps({"url": "http://127.0.0.1:8474", "pid": os.getpid()}))
    with pytest.raises(ConflictError, match=r"running at http://127\.0\.0\.1:8474"):
        erase()
    os.utime(note, (0, 0))  # The note of a run that was killed long ago.
    erase()
    assert not (home / "jobs").exists()


@pytest.mark.posix
def test_it_deletes_nothing_through_a_link(home, tmp_path):
    home.mkdir()
    (home / "cache").symlink_to(tmp_path)
    with pytest.raises(ConflictError, match="is a link"):
        erase()
