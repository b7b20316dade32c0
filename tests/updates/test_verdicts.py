import random
from contextlib import suppress

import pytest

from authclust import (
    AuthclustError,
    AuthclustWarning,
    ConflictError,
    Document,
    LinkOptions,
    NotFoundError,
    collect_warnings,
)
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
    case.add([Document("d0003", written(3, 777)), *documents(3, start=24)], replace=True)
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
    assert ([v.state for v in case.verdicts()], case.info().stale) == (["lapsed"], False)


def test_a_verdict_lapses_with_its_text_and_is_not_undone_into_force(case):
    case.verdict("different", "d0001", "d0002", note="first")
    case.verdict("same", "d0001", "d0002", note="then")
    case.verdict("same", "d0003", "d0006")
    with pytest.warns(AuthclustWarning, match="1 verdict lapsed. 'd0001' was edited"):
        case.add([Document("d0001", f"{written(1, 1)} And one more line.")])
    assert not together(case, "d0001", "d0002") and together(case, "d0003", "d0006")
    assert [(v.state, v.note, v.cause) for v in case.verdicts()] == [
        ("replaced", "first", "'d0001' was edited."),
        ("lapsed", "then", "'d0001' was edited."),
        ("current", "", ""),
    ]
    with pytest.raises(NotFoundError):
        case.undo_verdict("d0001", "d0002")


def test_each_person_undoes_their_own_verdict(case):
    pair = "d0001", "d0002"
    by_ann = case.verdict("same", *pair, note="one letterhead", who="Ann")
    case.verdict("different", *pair, who="Bob")
    assert case.undo_verdict(*pair, who="Bob") == by_ann and together(case, *pair)
    with pytest.raises(NotFoundError, match="no verdict by 'Bob'"):
        case.undo_verdict(*pair, who="Bob")

    case.verdict("different", *pair, who="Bob")
    again = case.verdict("same", *pair, who="Ann")
    assert case.undo_verdict(*pair, who="Bob") == again and together(case, *pair)
    assert [(v.by, v.state) for v in case.verdicts()] == [
        ("Ann", "replaced"),
        ("Bob", "undone"),
        ("Bob", "undone"),
        ("Ann", "current"),
    ]
    assert case.verdicts()[1].cause.startswith("Bob undid it on")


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
    assert [v.state for v in case.verdicts()] == ["current", "undone", "undone", "current"]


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


def test_two_people_disagree_until_one_gives_way(corpus):
    corpus.add(documents(4), linking=LinkOptions(methods=["spatium"]))

    def after(kind, who, ends=("d0000", "d0001")):
        with collect_warnings() as said:
            if kind == "undo":
                corpus.undo_verdict(*ends, who=who)
            else:
                corpus.verdict(kind, *ends, who=who)
        found = [[(v.by, v.kind) for v in pair.verdicts] for pair in corpus.disagreements()]
        return found, any("has said" in warning for warning in said)

    assert after("different", "Ann") == after("same", "Ann") == ([], False)
    opposed = [[("Ann", "same"), ("Bob", "different")]]
    assert after("different", "Bob", ("d0001", "d0000")) == (opposed, True)
    assert after("same", "Bob") == ([], False)
    assert after("undo", "Bob") == (opposed, False)
    assert after("clear", "Bob") == ([], False)
