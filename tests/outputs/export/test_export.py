import csv
import json
from dataclasses import replace

import networkx
import openpyxl
import pytest

from authclust import AuthclustWarning
from tests.corpora import documents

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
    assert list(links.values)[1:] == [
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
