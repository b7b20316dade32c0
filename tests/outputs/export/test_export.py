import csv
import json
from dataclasses import replace

import networkx
import openpyxl
import pytest

from authclust import AuthclustWarning
from tests.corpora import documents, write_files

IDS = ["=1+1", "<script>&", "a,\"b\";'c'", "שלום", "@SUM(1)", "[bold]", "'=1+1", "007", "{=1}"]


@pytest.fixture
def case(corpus):
    given = documents(24)
    given[: len(IDS)] = [
        replace(
            d, id=id_, metadata={"note": f"{id_}\x1b[31m", "amount": -at, "mixed": at or "none"}
        )
        for at, (d, id_) in enumerate(zip(given, IDS, strict=False))
    ]
    corpus.add(given)
    return corpus


def test_pan(case, tmp_path):
    with pytest.warns(AuthclustWarning, match="--neighbours all"):
        clustering, ranking = (json.loads(f.read_text("ascii")) for f in case.export(tmp_path))
    assert clustering == [[{"document": id_} for id_ in ids] for ids in case.clusters()]
    assert [tuple(link.values()) for link in ranking] == [
        (link.document1, link.document2, link.score) for link in case.links()
    ]


def test_csv_has_no_formulas(case, tmp_path):
    clusters, links = (
        list(csv.DictReader(file.read_text("utf-8-sig").splitlines()))
        for file in case.export(tmp_path, format="csv", min_score=0.5)
    )
    assert {"'=1+1", "''=1+1", "'@SUM(1)", *IDS[1:4]} <= {row["id"] for row in clusters}
    assert not any(cell.startswith(("=", "@")) for row in clusters + links for cell in row.values())
    assert "-1" in {row["meta_amount"] for row in clusters}
    assert 0 < len(links) == len(case.links(min_score=0.5)) < len(case.links())


def test_a_workbook_keeps_ids_as_text(case, tmp_path):
    case.verdict("different", *case.clusters()[0][:2])
    [file] = case.export(tmp_path, format="xlsx")
    clusters, links = openpyxl.load_workbook(file)
    assert set(IDS) <= {cell.value for cell in clusters["A"] if cell.data_type == "s"}
    assert [row[:5] for row in list(links.values)[1:]] == [
        (x.document1, x.document2, pytest.approx(x.score), x.accepted, x.verdict)
        for x in case.links()
    ]


def test_graphml_opens_in_networkx(case, tmp_path):
    [file] = case.export(tmp_path, format="graphml")
    found = networkx.read_graphml(file)
    assert set(found) == {document.id for document in case.documents()}
    assert (found.nodes["שלום"]["meta_amount"], found.nodes["שלום"]["words"]) == (-3, 120)
    assert [found.nodes[id_]["meta_mixed"] for id_ in IDS[:2]] == ["none", "1"]
    for link in case.links():
        edge = found.edges[link.document1, link.document2]
        assert (edge["weight"], edge["accepted"]) == (link.score, link.accepted)


def test_every_format_obeys_the_verdicts(case, tmp_path):
    strong = case.links()[0]
    apart = {strong.document1, strong.document2}
    linked = {frozenset((link.document1, link.document2)) for link in case.links()}
    ids = [document.id for document in case.documents() if document.id.startswith("d0")]
    same = next(
        {a, b} for a in ids for b in ids if a != b and {a, b} not in linked and not apart & {a, b}
    )
    case.verdict("different", *apart, who="Ann", note="they met")
    case.verdict("same", *same, who="Bob")

    ranking = json.loads(case.export(tmp_path)[1].read_bytes())
    pairs = [{link["document1"], link["document2"]} for link in ranking]
    assert (pairs[0], ranking[0]["score"]) == (same, 1) and apart not in pairs

    rows = csv.DictReader(
        case.export(tmp_path, format="csv")[1].read_text("utf-8-sig").splitlines()
    )
    different, unlinked = (row for row in rows if row["verdict"])
    assert (different["verdict"], different["verdict_by"], different["verdict_note"]) == (
        "different",
        "Ann",
        "they met",
    )
    assert different["verdict_at"] == case.verdicts()[0].at.isoformat()
    assert {unlinked["document1"], unlinked["document2"]} == same
    assert float(unlinked["score"]) == pytest.approx(case.explain(*same).standings[0].score)

    graph = networkx.read_graphml(*case.export(tmp_path, format="graphml"))
    assert [graph.edges[tuple(pair)]["verdict"] for pair in (apart, same)] == ["different", "same"]


def test_a_source_starts_where_the_user_named_it(corpus, tmp_path):
    corpus.ingest(write_files(tmp_path / "letters" / "old", documents(2)).parent)
    content = corpus.export(tmp_path, format="csv")[0].read_text("utf-8")
    assert "letters/old/d0000.txt" in content and tmp_path.name not in content
