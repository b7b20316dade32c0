"""The daily hunt for second accounts: the evidence, the best matches and the watch list."""

import csv
import math
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from authclust import Corpus, Document, LinkOptions, NotFoundError, UsageError
from tests.corpora import cypher, written

STYLE = LinkOptions(methods=["style"])
SIGNATURE = "<b>Zed</b> of [red]Leeds"


def account(value, author, *, start=0):
    def fields(number):
        time = datetime(2024, 1, 1, 3 * author % 24, tzinfo=UTC) + timedelta(9 * number + author)
        signature = f"Writer{author}" if author else SIGNATURE
        return {"account": value, "date": time, "signature": signature}

    return [
        Document(f"{author}-{n}", written(author, n), language="en", metadata=fields(n))
        for n in range(start, start + 6)
    ]


def accounts():
    return [d for n in range(10) for d in account(f"u{n}", n)] + account("alias", 0, start=6)


@pytest.fixture(scope="module")
def case(module_corpus):
    module_corpus.add(accounts(), linking=STYLE)
    module_corpus.prepare(by="account")
    return module_corpus


def test_each_kind_of_evidence_has_a_line_and_the_lines_add_up(case, run, tmp_path):
    for link in case.links(by="account", top=3):
        found = case.explain(link.document1, link.document2, by="account")
        every = found.style.factors
        style = [part for part in every if part.kind != "behaviour"]
        for parts, score in ((every, link.score), (style, link.style_score)):
            odds = math.exp(sum(part.log_odds for part in parts))
            assert 0.999 * odds / (1 + odds) == pytest.approx(score, abs=1e-4)
        assert found.style_score == pytest.approx(link.style_score, abs=1e-5)
    found = case.explain("u0", "alias", by="account")
    assert [(own.hours[0], own.signature) for own in found.routines] == [(6, SIGNATURE)] * 2
    out = run("explain", "u0", "alias", "--by", "account", "--corpus", case.name).out
    case.report(tmp_path / "report.html", by="account")
    page = (tmp_path / "report.html").read_text("utf-8")
    for words in ("Hours of activity", "By style alone", "anybody can copy a signature"):
        assert words in out and words in page
    assert SIGNATURE in out and "<b>Zed" not in page and 'class="hours"' in page


def test_each_account_is_listed_with_its_best_match(case, run, tmp_path):
    best = case.links(by="account", best=True)
    assert sorted(best, key=str) == sorted(
        (case.links(group.value, by="account")[0] for group in case.groups("account")), key=str
    )
    assert [link.score for link in best] == sorted((link.score for link in best), reverse=True)
    listed = run("links", "--by", "account", "--best", "--json", "--corpus", case.name).json
    assert [own["style_score"] for own in listed] == [link.style_score for link in best]
    with pytest.raises(UsageError, match="needs --by"):
        case.links(best=True)
    case.export(tmp_path, by="account", format="csv")
    with (tmp_path / "links.csv").open(encoding="utf-8-sig") as file:
        assert float(next(csv.DictReader(file))["style_score"]) == best[0].style_score


def test_a_corpus_can_follow_style_alone(case, corpus, run):
    corpus.add(accounts(), linking=STYLE)
    corpus.prepare(by="account")
    assert run("relink", "--set", "groups.evidence=style", "--corpus", corpus.name).status == 0
    links = corpus.links(by="account")
    assert all(link.score == link.style_score for link in links)
    assert [k.score for k in links] == sorted(k.style_score for k in case.links(by="account"))[::-1]
    assert not corpus.explain("u0", "alias", by="account").routines
    refused = run("relink", "--set", "groups.evidence=some", "--corpus", corpus.name)
    assert refused.status == 2 and "'all' or 'style'" in refused.err


def test_a_corrected_field_reaches_the_scores_of_a_large_corpus(corpus, as_if_large):
    corpus.add(accounts(), linking=STYLE)
    before = corpus.explain("u1", "u2", by="account").standings[0].score
    signed = [replace(d, metadata={**d.metadata, "signature": "Writer1"}) for d in account("u2", 2)]
    corpus.add(signed)
    found = corpus.explain("u1", "u2", by="account")
    assert found.standings[0].score > before
    assert found.routines[1].signature == "Writer1"


def test_watched_accounts_come_first_and_the_list_is_kept(corpus, new_corpus, run, tmp_path):
    corpus.add(accounts()[:-6], linking=STYLE)
    where = "--by", "account", "--corpus", corpus.name
    assert run("watch", "add", "u3", "u4", *where).status == 0
    assert run("watch", "remove", "u4", *where).status == 0
    assert run("watch", "list", *where, "--json").json == [{"by": "account", "value": "u3"}]
    for change in (corpus.watch, corpus.unwatch):
        with pytest.raises(NotFoundError, match="nobody"):
            change("nobody", by="account")

    added = corpus.add([*account("alias", 0, start=6), *account("other", 3, start=6)[:2]])
    for changes in (added.groups["account"], corpus.changes(by="account")):
        found = [(change.document1, change.document2, change.watched) for change in changes]
        assert found[:2] == [("other", "u3", True), ("alias", "u0", False)]
        assert changes[0].after <= changes[1].after

    corpus.backup(tmp_path / "backup")
    cypher("MATCH (c:Corpus {name: $name}) DETACH DELETE c", name=corpus.name)
    for kept in (corpus, Corpus.restore(tmp_path / "backup", name=new_corpus().name)):
        assert kept.watched() == {"account": ["u3"]}


def test_ones_own_scores_for_accounts_obey_verdicts_and_outlast_a_backup(corpus, tmp_path):
    corpus.add([d for n in range(4) for d in account(f"u{n}", n)], linking=STYLE)
    own, scores = {"by": "account", "method": "mine"}, [("u1", "u0", 0.9), ("u2", "u3", 0.2)]
    corpus.store_links("mine", scores, by="account")
    assert corpus.clusters(**own) == [["u0", "u1"], ["u2"], ["u3"]]
    assert [len(corpus.links(among=some, **own)) for some in ([], ["u2", "u3"], None)] == [0, 1, 2]
    with pytest.raises(NotFoundError, match="nobody"):
        corpus.store_links("mine", [("u0", "nobody", 1)], by="account")
    corpus.verdict("different", "u0", "u1", by="account")
    corpus.backup(tmp_path / "backup.jsonl.gz")
    corpus.drop()
    corpus.restore(tmp_path / "backup.jsonl.gz")
    corpus.add(account("u0", 0, start=6))
    assert [(link.document1, link.score, link.accepted) for link in corpus.links(**own)] == [
        ("u0", 0.9, False),
        ("u2", 0.2, False),
    ]
    assert len(corpus.clusters(**own)) == 4
