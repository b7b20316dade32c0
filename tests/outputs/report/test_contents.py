import re
from itertools import pairwise

import pytest
from lxml import html as parser

from authclust import Document, LinkOptions
from authclust.outputs.report import clusters, selection
from authclust.outputs.report.clusters import Join, described
from tests.corpora import cypher, documents, write_files, written


def test_it_says_when_it_was_not_validated_and_else_gives_the_counts(tangled, html):
    assert "not validated on this material" in html(tangled, top=1)
    page = html(tangled, top=1, by="account", validate="account", without=["SECRET-a3"])
    rates = tangled.validate(by="account", without=["SECRET-a3"]).identify[-1]
    assert "not validated" not in page and f"{rates.misses} of {rates.same} (" in page
    assert 'id="prior"' in page and "(likelihood ratio " in page


def test_a_verdict_from_browser_makes_the_scores_stale_until_the_relink(corpus, html):
    corpus.add(documents(12), linking=LinkOptions(methods=["style"]))
    assert 'id="stale"' not in html(corpus, top=1)
    cypher(
        "MATCH (a:Authclust {corpus: $name, id: 'd0000'}), (b:Authclust {corpus: $name, id: "
        "'d0001'}) CREATE (a)-[:VERDICT {same: true, by: 'the desk', at: datetime()}]->(b)",
        name=corpus.name,
    )
    page = html(corpus, top=1)
    assert 'id="stale"' in page and "not yet in force" in page and "Rests on" not in page
    corpus.relink()
    page = html(corpus, top=1)
    assert 'id="stale"' not in page and "Rests on a verdict" in page


def test_only_a_verdict_that_links_do_not_bear_out_is_marked():
    links = [Join("a", "b", "link", 0.9), Join("b", "c", "link", 0.6), Join("a", "c", "link", 0.3)]
    needed = Join("c", "d", "verdict")
    cluster = described(1, "abcd", [*links, Join("a", "b", "verdict"), needed], beyond=False)
    assert cluster.by_verdict == [needed] and cluster.weakest == links[1]


def test_members_that_only_outsiders_join_are_drawn_apart():
    cluster = described(1, "ab", [], beyond=True)
    assert len(set(cluster.drawn.values())) == 2 and not cluster.lines


def test_a_large_cluster_is_drawn_in_part_with_its_verdict():
    ids = [f"n{number:03}" for number in range(300)]
    joins = [Join(a, b, "link", 0.9) for a, b in pairwise(ids[:-1])]
    cluster = described(1, ids, [*joins, Join(ids[-2], ids[-1], "verdict")], beyond=False)
    assert len(cluster.drawn) == clusters._MOST_DRAWN and ids[-1] in cluster.drawn
    assert len(set(cluster.drawn.values())) == len(cluster.drawn)


def test_a_large_corpus_shows_its_strongest_findings(tangled, html, monkeypatch):
    monkeypatch.setattr(selection, "_MOST_CLUSTERS", 1)
    monkeypatch.setattr(selection, "MOST_IN_MAP", 4)
    page = html(tangled, top=2)
    assert (page.count("<figure"), page.count("<article")) == (1, 2)
    assert "Here are 1 of the" in page and len(re.findall(r'<td class="(?:s\d|unsc)', page)) <= 16


def test_provenance_names_the_file_but_not_its_folders(corpus, html, tmp_path):
    corpus.ingest(write_files(tmp_path / "client-smith", documents(2)), language="en")
    page = html(corpus)
    assert corpus.show("d0000.txt").source_sha256 in page and "client-smith" not in page


@pytest.mark.parametrize("count", [1, 2])
def test_a_corpus_with_next_to_nothing_in_it(corpus, html, count):
    corpus.add(Document(f"d{n}", written(n, n), metadata={"account": "a"}) for n in range(count))
    assert "Too few texts" in html(corpus)
    assert "No two of them" in html(corpus, by="account")


@pytest.mark.parametrize("method", ["beta-compact", "mine"])
def test_other_methods_claim_no_probability(corpus, html, method):
    corpus.add(documents(8), linking=LinkOptions(methods=["beta-compact"]))
    corpus.store_links("mine", [("d0000", "d0001", 0.7)])
    page = html(corpus, method=method, top=1)
    assert "is no probability" in page and "Likelihood ratio" not in page


@pytest.mark.parametrize(
    ("arguments", "status"),
    [(["--top", "0"], 2), (["--without", "x"], 2), (["--identify", "nowhere"], 1)],
)
def test_a_refusal_leaves_the_old_file(tangled, run, tmp_path, arguments, status):
    (old := tmp_path / "report.html").write_text("old")
    assert run("report", "-o", old, "--corpus", tangled.name, *arguments).status == status
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_each_cluster_leads_to_its_own_evidence(corpus, html):
    corpus.add(documents(12, words=300), linking=LinkOptions(methods=["style"]))
    page = parser.fromstring(html(corpus, top=1))
    figures = page.xpath("//figure")
    assert len(figures) > 1
    for figure in figures:
        [address] = figure.xpath(".//a/@href")
        explained = page.get_element_by_id(address[1:]).xpath(".//h3/bdi/text()")
        assert len(explained) == 2 and {*explained} <= {*figure.xpath(".//li/bdi/text()")}
