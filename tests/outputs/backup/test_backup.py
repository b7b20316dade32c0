import datetime
import gzip
import random

import pytest

from authclust import AuthclustError, Corpus, Document, LinkOptions
from authclust.core.document import Omission
from authclust.core.errors import ConflictError
from tests.corpora import cypher, documents, graph

AWKWARD = Document(
    "dir/ü \u2028'\"",
    "Line\u2028separator, \x1b escape and 😀 in a text.",
    genre="memo",
    metadata={
        "code": "007",
        "iso": "2024-02-29",
        "count": 2**62,
        "ratio": 1.0,
        "flag": True,
        "day": datetime.date(2024, 2, 29),
        "midnight": datetime.datetime(2024, 2, 29),
        "sent": datetime.datetime(2024, 2, 29, 1, tzinfo=datetime.UTC),
    },
    omitted=(Omission("signature", "-- \nThe desk"),),
)


@pytest.fixture
def saved(corpus, tmp_path):
    options = LinkOptions(neighbours=3, settings={"spatium": {"terms": 50}})
    corpus.add([*documents(10), AWKWARD], linking=options)
    corpus.add(documents(2, start=10), reference=True)
    corpus.verdict("same", "d0000", "d0001", note="first")
    corpus.verdict("different", "d0000", "d0001", note="then")
    corpus.store_links("mine", [("d0000", "d0002", 0.7)])
    corpus.backup(tmp_path / "backup")
    return tmp_path / "backup"


def test_everything_comes_back(corpus, saved, new_corpus):
    copy = Corpus.restore(saved, name=new_corpus().name)
    assert graph(copy.name) == graph(corpus.name)
    assert repr(copy.documents()) == repr(corpus.documents())
    assert copy.show(AWKWARD.id) == corpus.show(AWKWARD.id)
    assert copy.verdicts() == corpus.verdicts()
    for key in ("methods", "neighbours", "settings"):
        assert getattr(copy.info(), key) == getattr(corpus.info(), key)


def test_it_never_overwrites_a_corpus(corpus, saved):
    with pytest.raises(AuthclustError, match="already has documents"):
        Corpus.restore(saved)
    corpus.drop()
    assert Corpus.restore(saved).name == corpus.name


def test_it_replaces_a_backup_and_no_other_file(corpus, saved, tmp_path):
    before = saved.read_bytes()
    corpus.remove("d0005")
    corpus.backup(saved)
    assert saved.read_bytes() != before
    for content in (b'{"text": "A post."}\n', gzip.compress(b'{"text": "A post."}\n'), b"\x1f\x8b"):
        (own := tmp_path / "posts.jsonl").write_bytes(content)
        with pytest.raises(ConflictError, match="is not an authclust backup"):
            corpus.backup(own)
        assert own.read_bytes() == content


def test_damage_is_refused_before_anything_changes(saved, new_corpus):
    whole, chance, target = saved.read_bytes(), random.Random(0), new_corpus()
    lines = gzip.decompress(whole).splitlines(keepends=True)
    places = [chance.randrange(20, len(whole)) for _ in range(20)]
    for damaged in [
        b"",
        b"not a backup",
        gzip.compress(b"[]"),
        gzip.compress(b"".join(lines[:-1])),
        gzip.compress(b"".join([lines[0], lines[2], *lines[2:]])),
        *(whole[:at] for at in places),
        *(whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :] for at in places),
    ]:
        saved.write_bytes(damaged)
        with pytest.raises(AuthclustError, match="damaged"):
            Corpus.restore(saved, name=target.name)
    saved.write_bytes(gzip.compress(b'{"format": "authclust-backup", "version": 3}'))
    with pytest.raises(AuthclustError, match="upgrade"):
        Corpus.restore(saved, name=target.name)
    with pytest.raises(AuthclustError, match="no corpus"):
        target.info()


def test_it_replaces_no_backup_of_another_corpus(corpus, saved, new_corpus):
    before = saved.read_bytes()
    copy = new_corpus().restore(saved)
    corpus.drop()
    corpus.add(documents(10))
    for other in (copy, corpus):
        with pytest.raises(ConflictError, match="is not a backup of the corpus"):
            other.backup(saved)
    assert saved.read_bytes() == before


def test_the_history_and_what_the_user_added_come_back(corpus, saved, new_corpus):
    corpus.verdict("same", "a0", "a1", by="author")
    corpus.remove("d0001")
    cypher(
        "MATCH (a:Authclust {corpus: $name, id: 'd0002'}), (c:Authclust {name: $name}), "
        "(g:Authclust {corpus: $name, id: ['author', 'a0']}) "
        "SET a:Checked, a.place = point({latitude: 1, longitude: 2}), a.meta_tags = ['x', 'y'], "
        "a.took = duration('P1M2DT3.5S'), a.odd = 0.0 / 0.0, c.owner = 'desk', g.seen = [date()] "
        "CREATE (a)-[:REPLIES {at: time('10:00+01:00')}]->(g), "
        "(c)<-[:OWNS]-(:Suspect {case: $name})-[:WROTE]->(a)",
        name=corpus.name,
    )

    def added(name):
        return repr(
            cypher(
                "MATCH (a:Checked {corpus: $name})-[r:REPLIES]->(g), "
                "(a)<-[:WROTE]-(p)-[:OWNS]->(c {name: $name}) "
                "RETURN a.id, a.place, a.meta_tags, a.took, a.odd, r.at, g.seen, p.case, c.owner",
                name=name,
            )
        )

    corpus.backup(saved)
    copy = new_corpus().restore(saved)
    assert "desk" in added(corpus.name) and added(copy.name) == added(corpus.name)
    assert copy.verdicts() == corpus.verdicts() and copy.verdicts()[-1].state == "lapsed"
    for by in (None, "author"):
        assert copy.changes(by=by, since=0) == corpus.changes(by=by, since=0)
    assert copy.add([{"id": "d0001", "text": documents(2)[1].text}]).kept_out == ("d0001",)
    suspects = "MATCH (p:Suspect {case: $name}) DETACH DELETE p RETURN count(*)"
    assert cypher(suspects, name=corpus.name) == [[1]]
