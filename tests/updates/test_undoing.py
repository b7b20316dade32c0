"""Undoing an upload leaves the corpus as if it had never come, and loses nothing else."""

from dataclasses import replace
from datetime import date, timedelta

import pytest

from authclust import Document, LinkOptions, NotFoundError, collect_warnings
from authclust.graph.connection import connect
from authclust.updates import ingest, undoing, uploads
from tests.corpora import cypher, documents, graph, written

QUICK = LinkOptions(methods=["spatium"])
STORED = documents(8)


@pytest.fixture
def corpus(corpus):
    corpus.add(STORED, linking=QUICK)
    return corpus


def upload(corpus, id_, texts, *, reference=None, replace=False):
    stated = ingest.stated(reference=reference, replace=replace)
    return ingest.ingest(corpus.name, ingest.from_memory(texts), stated, LinkOptions(), upload=id_)


def undo(corpus, id_):
    with collect_warnings() as said:
        return undoing.undo(corpus.name, id_), " ".join(said)


def whole(corpus):
    query = "MATCH (d:Authclust:Document {corpus: $name}) RETURN properties(d) ORDER BY d.id"
    return cypher(query, name=corpus.name), graph(corpus.name)


def ids(corpus):
    return {document.id for document in corpus.documents()} - {one.id for one in STORED}


def earlier_texts(corpus):
    query = "MATCH (n:Overwritten {corpus: $name}) RETURN n.before_text"
    return [text for (text,) in cypher(query, name=corpus.name)]


def test_all_that_an_upload_did_is_taken_back(corpus):
    corpus.add(removed := documents(1, start=8))
    corpus.remove("d0008")
    corpus.verdict("same", "d0000", "d0005", note="on a text that is replaced", who="Ann")
    corpus.verdict("different", "d0001", "d0005", note="on one that is edited", who="Bob")
    before, verdicts = whole(corpus), corpus.verdicts()
    wrong = [
        Document("d0000", written("other", 0), language="de", metadata={"date": date(2024, 3, 1)}),
        replace(STORED[1], text=f"{STORED[1].text} And more."),
        replace(STORED[2], metadata={"author": "another", "desk": "7"}),
        replace(STORED[3], genre="memo"),
        STORED[4],
        *documents(3, start=8),
    ]
    assert len(upload(corpus, "wrong", wrong, replace=True).updated) == 4
    assert [verdict.state for verdict in corpus.verdicts()] == ["lapsed"] * 2

    changes, said = undo(corpus, "wrong")
    assert changes.removed == ("d0008", "d0009", "d0010") and len(changes.updated) == 4
    assert "stayed" not in said and "could not" not in said
    assert (whole(corpus), corpus.verdicts()) == (before, verdicts)
    # What it added may come again, and what it had let back in stays out as before.
    again = upload(corpus, "right", [*removed, *documents(2, start=9)])
    assert (again.added, again.kept_out) == (("d0009", "d0010"), ("d0008",))
    # Nor does undoing it a second time touch them.
    assert undo(corpus, "wrong")[0].removed == () and ids(corpus) == {"d0009", "d0010"}


def test_verdicts_on_groups_come_back_with_their_texts_and_their_names(corpus):
    corpus.verdict("same", "a0", "a1", by="author", who="Ann")
    corpus.verdict("same", "a2", "a3", by="author", who="Bob")
    others = [replace(one, text=written("other", one.id)) for one in STORED[0::4]]
    renamed = [replace(one, metadata={"author": "b2"}) for one in STORED[2::4]]

    def in_force():
        found = corpus.verdicts(by="author")
        return sorted((v.document1, v.document2, v.by) for v in found if v.state == "current")

    upload(corpus, "wrong", [*others, *renamed], replace=True)
    assert in_force() == [("b2", "a3", "Bob")]
    undo(corpus, "wrong")
    assert in_force() == [("a0", "a1", "Ann"), ("a2", "a3", "Bob")]


@pytest.mark.parametrize("order", ["ab", "ba"])
def test_what_two_uploads_brought_goes_only_when_both_are_undone(corpus, order):
    brought = {"a": documents(2, start=8), "b": documents(2, start=9)}
    for id_, texts in brought.items():
        upload(corpus, id_, texts)
    _, said = undo(corpus, order[0])
    assert ids(corpus) == {one.id for one in brought[order[1]]}
    assert ("1 document, such as 'd0009', stayed" in said) == (order == "ab")
    undo(corpus, order[1])
    assert ids(corpus) == set()


def test_later_work_stays_and_is_named(corpus):
    corpus.verdict("same", "d0000", "d0001")
    new, relabelled = documents(3, start=8), replace(STORED[2], metadata={"author": "wrong"})
    upload(corpus, "wrong", [*new, relabelled, Document("d0000", "Another.")], replace=True)
    corpus.add([new[0], Document("d0001", "A later text.")], replace=True)
    corpus.verdict("same", "d0009", "d0003", note="a colleague's")
    edit = "MATCH (d:Authclust {corpus: $name, id: 'd0002'}) SET d.meta_author = 'by hand'"
    cypher(edit, name=corpus.name)

    changes, said = undo(corpus, "wrong")
    assert (changes.removed, changes.updated) == (("d0009", "d0010"), ("d0000",))
    assert corpus.show("d0002").metadata == {"author": "by hand"} and ids(corpus) == {"d0008"}
    assert "2 documents, such as 'd0002', stayed" in said and "1 verdict that lapsed" in said
    assert [(v.note, v.state) for v in corpus.verdicts()] == [
        ("", "lapsed"),
        ("a colleague's", "lapsed"),
    ]


def test_an_upload_that_was_interrupted_and_repeated_is_undone_whole(corpus):
    for expected in (("d0008",), ()):
        assert upload(corpus, "twice", documents(1, start=8)).added == expected
    assert uploads.has_changed_anything(connect(), corpus.name, "twice")
    upload(corpus, "idle", STORED)
    assert not uploads.has_changed_anything(connect(), corpus.name, "idle")
    assert undo(corpus, "twice")[0].removed == ("d0008",)


def test_an_earlier_text_goes_with_its_document_its_time_or_its_corpus(corpus, monkeypatch):
    def replacing(id_, number):
        upload(corpus, id_, [Document(f"d000{number}", f"Text {id_}.")], replace=True)

    corpus.add([Document("d0007", "A command keeps no earlier text.")], replace=True)
    replacing("a", 0)
    replacing("b", 1)
    corpus.remove("d0000")
    assert earlier_texts(corpus) == [STORED[1].text]
    with monkeypatch.context() as patch:
        patch.setattr(uploads, "KEPT", timedelta(0))
        uploads.delete_expired(connect())
    assert not earlier_texts(corpus)
    with pytest.raises(NotFoundError, match="no longer be undone"):
        undoing.undo(corpus.name, "b")
    replacing("c", 2)
    corpus.drop()
    assert not cypher("MATCH (n:Authclust {corpus: $name}) RETURN n", name=corpus.name)
