"""The linguist's own checks: `concordance`, `features`, `search` and the method `delta`."""

import csv

import numpy as np
import pytest

from authclust import Corpus, Document, LinkOptions, TooLargeError, UsageError
from authclust.analysis import delta
from authclust.analysis.concordance import pattern_of
from tests.corpora import documents

TEXTS = {
    "a1": ("ann", "Upon my word, it’s upon\nthe table... Coupons lie there."),
    "a2": ("ann", "It's the [red]end\x1b of the matter"),
    "b1": ("=bob", "The cat sat upon the mat, and the dog sat on the cat"),
}


@pytest.fixture(scope="module")
def case(module_corpus):
    texts = [
        Document(id_, text, language="en", metadata={"by": by}) for id_, (by, text) in TEXTS.items()
    ]
    module_corpus.add(texts, linking=LinkOptions(methods=["style"]))
    module_corpus.add(
        [Document("usual", "Upon upon upon reflection", language="en")], reference=True
    )
    return module_corpus


@pytest.mark.parametrize(
    ("phrase", "text", "uses"),
    [
        ("upon", "Upon a coupon, upon. Uponx", 2),
        ("it's  so", "It’s\nso; it's so", 2),
        ("...", "Well… no... yes.", 2),
        (".*", "a .* b", 1),
        (", and", "one, and two,and", 1),
        ("猫", "黑猫白猫", 2),
    ],
)
def test_a_phrase_is_matched_whole_and_as_text(phrase, text, uses):
    assert len(pattern_of(phrase).findall(text)) == uses


def test_a_concordance_has_every_use_and_each_groups_rate(case):
    found = case.concordance("upon", by="by")
    assert [(use.group, use.id, use.match) for use in found.lines] == [
        ("ann", "a1", "Upon"),
        ("ann", "a1", "upon"),
        ("=bob", "b1", "upon"),
    ]
    assert found.lines[1].after.startswith(" the table")
    assert [(own.uses, own.documents, own.words) for own in found.rates] == [(2, 1, 16), (1, 1, 13)]
    assert found.rates[0].per_thousand == 125
    few = case.concordance("upon", by="by", limit=2)
    assert (few.uses, few.rates) == (3, found.rates)
    assert [use.group for use in few.lines] == ["ann", "=bob"]


def test_features_are_shares_of_the_words(case, tmp_path):
    table = case.features(tmp_path / "words.csv", by="by", words=2)
    assert (table.ids, table.words) == (("=bob", "ann"), ("the", "upon"))
    assert table.to_frame().loc["=bob"].tolist() == pytest.approx([4 / 13, 1 / 13])
    header, first, _ = csv.reader((tmp_path / "words.csv").read_text("utf-8-sig").splitlines())
    assert header == ["id", "the", "upon"] and first[0] == "'=bob"
    assert case.features().ids == (*TEXTS,)
    assert case.features().values.sum(axis=1) == pytest.approx(1)


def test_bad_requests_are_refused(case):
    for phrase in (" ", "x" * 201):
        with pytest.raises(UsageError, match="200 characters"):
            case.concordance(phrase)
    with pytest.raises(UsageError, match="1 or more"):
        case.features(words=0)
    with pytest.raises(TooLargeError, match="limit"):
        case.features(words=10**8)


def test_the_commands(case, run, tmp_path):
    named = ("--corpus", case.name)
    shown = run("concordance", "the", "--by", "by", *named).out
    assert "7 uses" in shown and "[red]end" in shown and "\x1b" not in shown
    assert run("concordance", "upon", "--json", *named).json["uses"] == 3
    assert [hit["id"] for hit in run("search", "cat", "dog", "--json", *named).json] == ["b1"]
    assert "a2" in run("search", '"the matter"', *named).out
    assert run("features", "-o", tmp_path / "words.csv", *named).status == 0
    assert len((tmp_path / "words.csv").read_text("utf-8").splitlines()) == 4


def test_delta_is_stored_as_the_plots_compute_it(corpus, tmp_path):
    texts = documents(16, authors=4, words=400)
    corpus.add(texts, linking=LinkOptions(methods=["style", "delta"]))
    expected = 1 - delta.distances(delta.z_scores([own.text for own in texts])) / 2
    place, links = {own.id: at for at, own in enumerate(texts)}, corpus.links(method="delta")
    pairs = np.array([(place[link.document1], place[link.document2]) for link in links])
    assert [link.score for link in links] == pytest.approx(expected[*pairs.T], abs=1e-5)
    joined = [own for own in corpus.clusters(method="delta") if len(own) > 1]
    assert len(joined) >= 4 and all(len({place[id_] % 4 for id_ in own}) == 1 for own in joined)
    assert len(corpus.explain(links[0].document1, links[0].document2).delta) == 8

    corpus.backup(tmp_path / "backup.jsonl.gz")
    corpus.drop()
    restored = Corpus(corpus.name)
    restored.restore(tmp_path / "backup.jsonl.gz")
    assert restored.links(method="delta") == links
