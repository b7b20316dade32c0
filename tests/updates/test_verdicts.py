import pytest

from authclust import AuthclustError, AuthclustWarning, Document
from tests.corpora import cypher, documents, written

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


def test_one_from_browser_waits_for_the_relink(case):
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
        case.relink()
    assert together(case, "d0001", "d0002", "d0003")
    assert [v.state for v in case.verdicts()] == ["current", "current", "refused", "refused"]
    assert not case.info().stale
