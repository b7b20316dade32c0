import random
from contextlib import suppress

import pytest

from authclust import AuthclustError, AuthclustWarning, ConflictError, Document, NotFoundError
from authclust.graph.reader import read
from authclust.state import cache
from tests.corpora import cypher, documents, stages, written

METHODS = ("style", "beta-compact", "spatium")


@pytest.fixture
def case(corpus):
    corpus.add(documents(24))
    return corpus


def together(corpus, *ids, method=None):
    return any(set(ids) <= set(members) for members in corpus.clusters(method=method))


def test_every_method_obeys_and_no_score_changes(case):
    scores = {(k.document1, k.document2): k.score for k in case.links()}
    assert together(case, "d0000", "d0004")
    assert not together(case, "d0001", "d0002")
    case.verdict("different", "d0000", "d0004")
    case.verdict("same", "d0001", "d0002")
    assert scores.items() <= {(k.document1, k.document2): k.score for k in case.links()}.items()
    case.add([Document("d0001", written(1, 777)), *documents(3, start=24)])
    case.relink()
    for method in METHODS:
        assert not together(case, "d0000", "d0004", method=method)
        assert together(case, "d0001", "d0002", method=method)
    assert case.show("d0002").cluster == "d0001"


def test_history_is_kept(case):
    clusters = case.clusters()
    case.verdict("same", "d0001", "d0002", note="one letterhead", who="desk 4")
    case.verdict("different", "d0002", "d0001")
    case.verdict("clear", "d0001", "d0002")
    history = case.verdicts()
    assert [(v.kind, v.state) for v in history] == [
        ("same", "replaced"),
        ("different", "replaced"),
        ("clear", "current"),
    ]
    assert (history[0].note, history[0].by) == ("one letterhead", "desk 4")
    assert case.clusters() == clusters


def test_a_contradiction_is_refused_with_its_chain(case):
    case.verdict("same", "d0000", "d0001")
    case.verdict("same", "d0001", "d0002")
    case.verdict("different", "d0002", "d0003")
    with pytest.raises(AuthclustError, match="'d0000' = 'd0001' = 'd0002';"):
        case.verdict("different", "d0000", "d0002")
    with pytest.raises(AuthclustError, match="'d0003' ≠ 'd0002' = 'd0001' = 'd0000';"):
        case.verdict("same", "d0003", "d0000")
    with pytest.raises(AuthclustError, match="given twice"):
        case.verdict("same", "d0003", "d0003")
    assert len(case.verdicts()) == 3


def test_a_verdict_may_cross_languages(case):
    case.add([Document("dutch", "Dit is een korte tekst.", language="nl")])
    case.verdict("same", "dutch", "d0000")
    assert together(case, "dutch", "d0004")
    case.remove("dutch")
    assert (case.verdicts(), case.info().stale) == ([], False)


@pytest.mark.parametrize("action", ["relink", "apply_verdicts"])
def test_one_from_browser_waits_until_it_is_applied(case, action):
    def record(first, second, same):
        cypher(
            "MATCH (a:Document {corpus: $name, id: $a}), (b:Document {corpus: $name, id: $b}) "
            "CREATE (a)-[:VERDICT {same: $same, at: datetime()}]->(b)",
            name=case.name,
            a=first,
            b=second,
            same=same,
        )

    record("d0001", "d0002", True)
    record("d0002", "d0003", True)
    record("d0001", "d0003", False)
    record("d0000", "d0003", "yes")
    with pytest.warns(AuthclustWarning, match="not yet in force"):
        assert not together(case, "d0001", "d0002")
    with pytest.warns(AuthclustWarning, match="set aside"):
        getattr(case, action)()
    assert together(case, "d0001", "d0002", "d0003")
    assert [v.state for v in case.verdicts()] == ["current", "current", "refused", "refused"]
    assert not case.info().stale
    assert not case.apply_verdicts()


def test_one_deleted_in_browser_is_lifted_without_scoring(case):
    before = case.links(), case.clusters()
    cache.delete(read(case.name, lambda view: view.head.uid))
    with stages() as seen:
        case.verdict("different", "d0000", "d0004")
        assert not together(case, "d0000", "d0004")
        cypher("MATCH (:Authclust {corpus: $name})-[v:VERDICT]->() DELETE v", name=case.name)
        assert case.apply_verdicts()
    assert not [name for name in seen if "Linking" in name]
    assert (case.links(), case.clusters()) == before


def test_verdicts_give_the_clusters_that_a_relink_gives(case):
    chance, ids = random.Random(0), [document.id for document in case.documents()]
    case.store_links("mine", [("d0000", "d0001", 0.9), ("d0001", "d0002", 0.8)])
    case.verdict("different", "d0000", "d0002")
    for _ in range(12):
        pair = chance.sample(ids[chance.randrange(4) :: chance.choice([4, 4, 3])], 2)
        with suppress(ConflictError):
            case.verdict(chance.choice(["same", "different", "different", "clear"]), *pair)
    found = [case.clusters(method=m) for m in (*METHODS, "mine")], case.documents()
    case.relink()
    assert found == ([case.clusters(method=m) for m in (*METHODS, "mine")], case.documents())


def test_undoing_puts_back_what_held_before(case):
    with pytest.raises(NotFoundError, match="no verdict"):
        case.undo_verdict("d0001", "d0002")
    case.verdict("same", "d0001", "d0002", note="one letterhead")
    case.verdict("different", "d0002", "d0001")
    assert case.undo_verdict("d0001", "d0002").note == "one letterhead"
    assert together(case, "d0001", "d0002")
    case.verdict("different", "d0000", "d0004")
    assert case.undo_verdict("d0004", "d0000").kind == "clear"
    assert together(case, "d0000", "d0004")
    assert len(case.verdicts()) == 5


def test_decided_pairs_are_marked_and_leave_the_queue(case):
    ranking, first = case.links(), case.links(undecided=True, limit=5)
    case.verdict("same", ranking[0].document1, ranking[0].document2)
    assert case.links(undecided=True, limit=5, after=first.next) == ranking[5:10]
    case.undo_verdict(ranking[0].document1, ranking[0].document2)

    case.verdict("same", "d0000", "d0004")
    case.verdict("same", "d0004", "d0008")
    case.verdict("different", "d0008", "d0012")
    links = case.links(among=["d0000", "d0008", "d0012", "d0016"])
    marked = {
        tuple(sorted((k.document1, k.document2))): (k.verdict, k.implied)
        for k in links
        if k.verdict
    }
    assert len(links) == 6
    assert marked == {
        ("d0000", "d0008"): ("same", True),
        ("d0008", "d0012"): ("different", False),
        ("d0000", "d0012"): ("different", True),
    }
    assert case.links(undecided=True) == [link for link in case.links() if not link.verdict]
