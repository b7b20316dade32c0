"""What is new, against the difference between two listings of the links."""

import datetime

import pytest

from authclust import Document, LinkOptions
from tests.corpora import cypher, documents, written

STYLE = LinkOptions(methods=["style"])


def scores(corpus, by=None):
    return {tuple(sorted((k.document1, k.document2))): k.score for k in corpus.links(by=by)}


def assert_true_to(changes, before, after):
    listed = {(change.document1, change.document2): change for change in changes}
    for pair, change in listed.items():
        assert (change.before, change.after) == (before.get(pair), after.get(pair))
        moved = (change.after or 0) - (change.before or 0)
        assert change.change == (
            "new" if pair not in before else "risen" if moved > 0 else "fallen"
        )
    large = {pair for pair in after if abs(after[pair] - before.get(pair, 0)) > 0.25}
    assert large
    assert large <= listed.keys()


@pytest.mark.parametrize("size", ["small", "large"])
def test_new_risen_and_fallen(corpus, request, size):
    if size == "large":
        request.getfixturevalue("as_if_large")
    corpus.add(documents(60, authors=10), linking=STYLE)
    before, revision = scores(corpus), corpus.info().revision
    assert_true_to(corpus.changes(), {}, before)
    moved = Document("d0001", written(2, 999), language="en")
    told = corpus.add([moved, *documents(1, authors=10, start=60)], replace=True).pairs
    assert_true_to(told, before, scores(corpus))
    assert {"new", "fallen"} <= {change.change for change in told}
    assert corpus.changes() == corpus.changes(since=revision) == list(told)
    assert {change.change for change in corpus.changes(since=datetime.date(2000, 1, 1))} == {"new"}
    assert corpus.changes(since=corpus.info().revision) == []

    corpus.verdict("different", told[0].document1, told[0].document2)
    last = corpus.changes()[-1]
    assert (last.document1, last.document2) == (told[0].document1, told[0].document2)
    assert last.verdict == "different"

    corpus.remove("d0060")
    kept = cypher("MATCH (r:Revision {corpus: $name}) RETURN properties(r)", name=corpus.name)
    assert kept
    assert "d0060" not in str(kept)


def test_an_ingest_says_what_changed_among_groups(corpus):
    corpus.add(documents(40, authors=8), linking=STYLE)
    before = scores(corpus, "author")
    alias = [
        Document(f"x{n}", written(0, 100 + n), language="en", metadata={"author": "alias"})
        for n in range(5)
    ]
    told = corpus.add(alias).groups["author"]
    assert (told[0].document1, told[0].document2, told[0].change) == ("a0", "alias", "new")
    assert_true_to(told, before, scores(corpus, "author"))
    assert corpus.changes(by="author") == list(told)
