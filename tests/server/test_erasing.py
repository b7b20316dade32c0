"""Erasing is proved by searching every file of a home of the test's own."""

import json
import os
from dataclasses import replace

import pytest

from authclust import (
    AuthclustError,
    AuthclustWarning,
    Connection,
    Corpus,
    Document,
    LinkOptions,
    add_user,
    audit,
    verify_audit,
)
from authclust import server as local
from authclust.core.errors import ConflictError
from authclust.server import process
from authclust.server.layout import Layout
from authclust.updates import ingest
from authclust.updates.erasing import erase
from authclust.web.jobs import JobStore, default_folder
from tests.corpora import cypher, documents
from tests.web.running import serving, until

# Neo4j cuts a long text into records, so each word is repeated until some copy of it stays whole.
REMOVED, DROPPED, REPLACED, KEPT = "zqremovedx", "xqdroppedz", "wqreplacedy", "vqkeptw"
# Erasing adds to the audit log, so that is compared by itself.
NODES = "MATCH (n) WHERE NOT n:AuthclustEntry|AuthclustLog RETURN labels(n), properties(n)"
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
    (asked := home / "questions" / "a corpus" / "a question").mkdir(parents=True)
    (asked / "pasted.txt").write_text(secret.text)
    case.grant(add_user("ann", password="correct horse").name, "owner")
    case.remove("gone")
    case.add([given[2]], replace=True)
    for id_, text in (("first", with_word(given[11], REPLACED)), ("second", given[11])):
        stated = ingest.stated(reference=None, replace=True)
        ingest.ingest("case", ingest.from_memory([text]), stated, LinkOptions(), upload=id_)
    other.drop()
    assert [verdict.state for verdict in case.verdicts()] == ["current", "lapsed"]
    left = ("LapsedVerdict", "Removal", "Upload", "Overwritten")
    before = [row for row in everything() if not any(label in row for label in left)]
    clusters, logged = case.clusters(), audit()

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
    assert audit()[2:] == logged and verify_audit().intact and case.roles() == {"ann": "owner"}
    assert [document.id for document in case.search(KEPT)] == ["d0001"]
    assert case.add(documents(1, start=20)).added


@pytest.mark.restarts
def test_the_next_start_erases_a_removed_text_and_keeps_its_verdicts(home):
    case, given = Corpus("case"), documents(4)
    case.add([with_word(given[0], REMOVED), *given[1:]])
    case.verdict("same", "d0000", "d0001")
    case.remove("d0000")
    local.stop()
    assert holding(home, REMOVED)
    assert [verdict.state for verdict in case.verdicts()] == ["lapsed"]
    assert not holding(home, REMOVED) and not local.wants_rebuild()


@pytest.mark.restarts
def test_an_owner_erases_a_corpus_while_the_service_runs_and_no_other_loses_anything(home):
    other, given, token = Corpus("other"), documents(4), add_user("ann").token
    other.add([with_word(given[0], KEPT), *given[1:]])
    other.remove("d0003")
    texts = [
        {"id": one.id, "text": with_word(one, DROPPED).text, "language": "en"} for one in given
    ]
    where = {"corpus": "case"}
    with serving() as service, service.as_(token) as ann:
        ann.finished(ann.client.post("/api/v1/documents", params=where, json=texts))
        question = {"text": texts[0]["text"], "language": "en", "keep": "true"}
        assert ann.client.post("/identify", params=where, data=question).is_success
        assert {file.partition("/")[0] for file in holding(home, DROPPED)} >= {"neo4j", "questions"}
        deleting = ann.client.delete(
            "/api/v1/corpora", params=where | {"confirm": "case", "erase": True}
        )
        job = service.finished(deleting)
        assert (job["state"], job["warnings"]) == ("done", [])
        until(lambda: ann.client.get(f"/api/v1/jobs/{job['id']}").is_success)
        assert ann.get("/corpora")["items"] == [] and not holding(home, DROPPED)
        assert len(service.get("/search", corpus="other", words=KEPT)["items"]) == 1
    assert [(entry.action, entry.user) for entry in audit(corpus="case")[:2]] == [
        ("erase", "ann"),
        ("drop", "ann"),
    ]
    assert verify_audit().intact and cypher("MATCH (r:Removal) RETURN r.document") == [["d0003"]]


def test_it_refuses_while_an_upload_is_not_stored(home):
    with JobStore(default_folder()).submitting("any", "add", {"documents": []}):
        pass
    with pytest.raises(ConflictError, match="has not finished 1 job"):
        erase()
    erase(discard_uploads=True)
    assert not (home / "jobs").exists()


@pytest.mark.parametrize("old_data_left", [True, False])
def test_the_next_command_finishes_an_erasure_that_was_killed(home, old_data_left):
    layout = Layout.current()
    for folder in (layout.rebuilt, layout.rebuilding, layout.logs, *[layout.data] * old_data_left):
        folder.mkdir(parents=True)
        (folder / "file").write_text(KEPT if folder == layout.rebuilt else REMOVED)
    local.stop()
    assert (holding(home, KEPT), holding(home, REMOVED)) == ({"neo4j/data/file"}, set())


def test_it_says_that_another_servers_files_are_out_of_reach(corpus, tmp_path, monkeypatch):
    corpus.add(documents(3))
    corpus.verdict("same", "d0000", "d0001")
    corpus.remove("d0000")
    connection = Connection.default()
    (tmp_path / "cache").mkdir()
    with monkeypatch.context() as patch:
        patch.setenv("AUTHCLUST_HOME", str(tmp_path))
        patch.setenv("NEO4J_URI", connection.uri)
        patch.setenv("NEO4J_PASSWORD", connection.password)
        with pytest.warns(AuthclustWarning, match="stay in the files of the server"):
            erase()
    assert [kept.name for kept in tmp_path.iterdir()] == ["checkpoints"] and not corpus.verdicts()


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
