"""Groups in the graph: made by the first question, and kept current by every change."""

import csv
from dataclasses import replace

import networkx as nx
import pytest

from authclust import AuthclustError, Corpus, Document, LinkOptions
from authclust.core.errors import AuthclustWarning, UsageError
from authclust.linking import groups
from tests.corpora import cypher, written

STYLE = LinkOptions(methods=["style"])
AWKWARD = ["[bold]x[/bold]", "\x1b[31mred", "=1+1", "a\"b'c`}) //", "שלום"]


def account(value, author, *, start=0, **fields):
    fields = {"language": "en", "metadata": {"account": value}} | fields
    return [
        Document(f"{author}-{n}", written(author, n), **fields) for n in range(start, start + 5)
    ]


def accounts():
    """Eight authors, of whom the first also runs `alias`."""
    return [d for n in range(8) for d in account(f"u{n}", n)] + account("alias", 0, start=50)


def joined(corpus):
    return [values for values in corpus.clusters(by="account") if len(values) > 1]


def stored(corpus):
    """The groups and every edge at them, whatever its generation, as Browser would see them."""
    nodes = "MATCH (g:Group {corpus: $name}) RETURN g.value, g.documents, g.words, g.cluster"
    edges = (
        "MATCH (a)-[r]->(b:Group {corpus: $name}) WHERE type(r) <> 'VERDICT' "
        "RETURN type(r), coalesce(a.value, a.id), b.value, r.score, r.accepted"
    )
    return [sorted(cypher(query, name=corpus.name), key=str) for query in (nodes, edges)]


@pytest.fixture
def case(corpus):
    corpus.add(accounts(), linking=STYLE)
    return corpus


def test_the_first_question_stores_the_groups_and_leaves_the_documents(case):
    before = case.links(), case.clusters(), case.documents()
    assert stored(case) == [[], []]
    links = case.links(by="Account")
    assert {links[0].document1, links[0].document2} == {"alias", "u0"}
    assert [link.accepted for link in links] == [True] + [False] * 35
    assert joined(case) == [["alias", "u0"]]
    assert len(case.clusters(by="account", min_score=1)) == 9
    assert {link.document1 for link in case.links("u3", by="account")} == {"u3"}
    nodes, edges = stored(case)
    assert ["u0", 5, 600, "alias"] in nodes
    assert [edge[0] for edge in edges] == ["GROUP_LINK"] * 36 + ["IN_GROUP"] * 45
    assert (case.links(), case.clusters(), case.documents()) == before

    revision = case.info().revision
    assert case.links(by="meta_account") == links
    assert (case.info().revision, case.info().groups) == (revision, ("account",))


def test_changes_leave_the_graph_that_one_ingest_would(case, new_corpus):
    case.links(by="account")
    renamed = account("renamed", 1)
    case.add(account("second", 2, start=50))
    case.add(renamed)
    case.remove(*(document.id for document in account("alias", 0, start=50)))
    after = stored(case)

    fresh = new_corpus()
    kept = [d for d in accounts() if d.metadata["account"] not in ("alias", "u1")]
    fresh.add([*renamed, *kept, *account("second", 2, start=50)], linking=STYLE)
    assert joined(fresh) == [["second", "u2"]]
    assert after == stored(fresh)


def test_new_linking_options_reach_the_groups(case):
    everything = case.links(by="account")
    case.add([], linking=LinkOptions(neighbours=1))
    assert set(case.links(by="account")) < set(everything)


def test_verdicts_decide_clusters_and_survive_everything(case, name, tmp_path):
    scores = [link.score for link in case.links(by="account")]
    case.verdict("different", "alias", "u0", by="account", note="two people")
    case.verdict("same", "u1", "u2", by="account")
    case.verdict("same", "u0", "u1", by="account")
    with pytest.raises(AuthclustError, match="contradicts"):
        case.verdict("same", "alias", "u2", by="account")
    case.verdict("clear", "u0", "u1", by="account")
    assert [link.score for link in case.links(by="account")] == scores
    history = case.verdicts(by="account")
    assert (len(history), case.verdicts()) == (4, [])

    case.add(account("u8", 8))
    with pytest.warns(AuthclustWarning, match="were kept"):
        case.relink(forget_groups=True)
    case.backup(tmp_path / "case.backup")
    copy = Corpus.restore(tmp_path / "case.backup", name=f"{name}-copy")
    try:
        assert stored(copy) == stored(case)
        for corpus in (case, copy):
            assert corpus.verdicts(by="account") == history
            assert joined(corpus) == [["u1", "u2"]]
    finally:
        copy.drop()
    assert cypher("MATCH (n:Authclust {corpus: $name}) RETURN n", name=copy.name) == []


def test_forgotten_groups_leave_the_graph(case):
    case.links(by="account")
    case.relink(forget_groups=True)
    case.add(account("u8", 8))
    assert (stored(case), case.info().groups) == ([[], []], ())


def test_reference_texts_inform_and_are_in_no_group(case):
    before = case.links(by="account")
    case.add([d for n in range(20, 24) for d in account("u0", n)], reference=True)
    after = case.links(by="account")
    assert len(after) == len(before) and after != before
    assert ["u0", 5, 600, "alias"] in stored(case)[0]


def test_shared_text_is_an_edge_of_its_own(case):
    [source] = account("u1", 1)[:1]
    case.add([replace(source, id="repost", metadata={"account": "u2"})])
    [shared] = case.shared_text(by="account")
    assert ({shared.holder, shared.representative}, shared.copy) == ({"u1", "u2"}, False)
    assert shared.words > 100
    assert joined(case) == [["alias", "u0"]]


def test_what_was_not_compared_is_said(case):
    case.add(
        [
            *account("de", 30, language="de"),
            *account("u1", 31, language="de")[:2],
            *account("", 32, metadata={}),
            *account("paper", 33, genre="news"),
            *account("diary", 34, genre="blog"),
        ]
    )
    with pytest.warns(AuthclustWarning) as caught:
        links = case.links(by="account")
    said = " ".join(str(warning.message) for warning in caught)
    for expected in ("no group: 5.", "de 1, en 11.", "not compared: 2.", "different genres"):
        assert expected in said
    assert "de" not in {end for link in links for end in (link.document1, link.document2)}


def test_bad_questions_are_refused_and_store_nothing(case):
    with pytest.raises(AuthclustError, match="no field 'acount'; it has account"):
        case.links(by="acount")
    with pytest.raises(UsageError, match="style only"):
        case.clusters(by="account", method="spatium")
    with pytest.raises(AuthclustError, match="'nobody' as its account"):
        case.verdict("same", "u1", "nobody", by="account")
    assert stored(case) == [[], []]


def test_values_stay_text(corpus, run, tmp_path):
    corpus.add([d for n, value in enumerate(AWKWARD) for d in account(value, n)], linking=STYLE)
    named = ("--by", "account", "--corpus", corpus.name)
    assert run("verdict", "same", *AWKWARD[:2], *named).status == 0
    for command in ("links", "clusters", "verdicts"):
        out = run(command, *named).out
        assert "[bold]x[/bold]" in out and r"\x1b[31mred" in out and "\x1b" not in out
    assert sorted(v for values in corpus.clusters(by="account") for v in values) == sorted(AWKWARD)

    corpus.export(tmp_path, format="csv", by="account")
    with (tmp_path / "clusters.csv").open(encoding="utf-8-sig", newline="") as file:
        assert "'=1+1" in [row["id"] for row in csv.DictReader(file)]
    [file] = corpus.export(tmp_path, format="graphml", by="account")
    assert len(nx.read_graphml(file)) == len(AWKWARD)


def test_an_addition_to_a_large_corpus_compares_only_its_groups(corpus, as_if_large, monkeypatch):
    def scores():
        return {frozenset((k.document1, k.document2)): k.score for k in corpus.links(by="account")}

    given = [d for n in range(20) for d in account(f"u{n}", n)] + account("twin", 9, start=50)
    corpus.add(given, linking=STYLE)
    corpus.verdict("different", "twin", "u9", by="account")
    before = scores()
    corpus.undo_verdict("twin", "u9", by="account")

    monkeypatch.setattr(groups, "compare_groups", None)
    told = corpus.add([*account("alias", 0, start=50), *account("u1", 1, start=5)[:1]])
    corpus.add(account("u3", 2)[:1])  # only its metadata changes
    corpus.remove("4-0")
    after, touched = scores(), {"alias", "u1", "u2", "u3", "u4"}
    untouched = [pair for pair in after if pair in before and not pair & touched]
    assert len(untouched) > 50
    assert all(after[pair] == before[pair] for pair in untouched)
    assert all({c.document1, c.document2} & {"alias", "u1"} for c in told.groups["account"])
    assert joined(corpus) == [["alias", "u0"], ["twin", "u9"]]

    nodes, edges = stored(corpus)
    assert ["u1", 6, 720, "u1"] in nodes
    assert ["u0", 5, 600, "alias"] in nodes
    assert sorted(edge[1:3] for edge in edges if edge[0] == "IN_GROUP") == sorted(
        [document.id, document.metadata["account"]] for document in corpus.documents()
    )
    assert sum(edge[0] == "GROUP_LINK" for edge in edges) == len(after)


def test_a_verdict_follows_a_renamed_group_and_lapses_with_its_texts(case):
    def moved(name, author):
        case.add([replace(d, metadata={"account": name}) for d in account(f"u{author}", author)])

    case.verdict("same", "u1", "u2", by="account", note="one phone", who="Ann")
    case.verdict("same", "u3", "u4", by="account")
    case.verdict("same", "u5", "u6", by="account")
    moved("renamed", 1)
    assert ["renamed", "u2"] in joined(case)
    moved("u7", 3)
    case.add(
        [replace(d, text=written(99, at)) for at, d in enumerate(account("u5", 5))], replace=True
    )
    history = case.verdicts(by="account")
    assert [(v.document1, v.state, v.cause) for v in history] == [
        ("u1", "lapsed", "'u1' was renamed 'renamed'."),
        ("renamed", "current", ""),
        ("u3", "lapsed", "The texts of 'u3' went to other groups, such as 'u7'."),
        ("u5", "lapsed", "The texts of 'u5' were removed or replaced."),
    ]
    assert (history[1].by, history[1].note, history[1].at) == ("Ann", "one phone", history[0].at)
    assert not any({"u5", "u6"} <= set(members) for members in joined(case))
