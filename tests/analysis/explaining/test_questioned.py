"""A questioned text against a known author."""

import datetime
import math
from dataclasses import replace

import pytest

from authclust import Corpus, Document, NotFoundError, UsageError
from authclust.analysis.attribution.records import OCR, StoredId
from tests.corpora import documents, written

HABIT = "We shall stay whilst it rains ~~ and no longer."
OTHER = "They came upon it, and upon that they left; so it went."


def text(author, number, *sentences):
    words = written(author, number, 150).split()
    return ". ".join([" ".join(words[:75]), " ".join([*sentences, *words[75:]])])


@pytest.fixture(scope="module")
def known(server):
    corpus = Corpus(f"questioned-{datetime.datetime.now():%H%M%S%f}")
    corpus.add(
        Document(
            f"a{n % 6}-{n}",
            text(n % 6, n, *[HABIT if n % 6 == 0 else OTHER] * 2),
            language="en",
            metadata={"author": f"a{n % 6}", "date": datetime.date(2020, 1, 1 + (40 - n) // 2)},
        )
        for n in range(36)
    )
    yield corpus
    corpus.drop()


LETTER = Document("letter", text(0, 99, HABIT, HABIT, HABIT), language="en")


def test_it_agrees_with_identify_and_the_factors_add_up(known):
    [answer] = known.identify(LETTER, by="author", prior_none=0.2).texts
    for place in (1, 4):
        candidate = answer.candidates[place - 1]
        found = known.explain(LETTER, candidate.name, by="author", prior_none=0.2)
        assert (found.standings[0].score, found.standings[0].places[0]) == (
            candidate.probability,
            place,
        )
        assert found.style.likelihood_ratio == candidate.likelihood_ratio
        total = sum(factor.log_odds for factor in found.style.factors)
        assert 1 / (1 + math.exp(-total)) == pytest.approx(candidate.probability, abs=1e-4)
        assert found.questioned and candidate.support.split()[0] in found.summary


def test_habits_for_and_against_are_quoted_from_identified_texts(known):
    style = known.explain(LETTER, "a0", by="author").style
    [whilst] = [rate for rate in style.rates if rate.word == "whilst"]
    assert (whilst.alike, whilst.uses, whilst.others) == (True, (3, 12), 0)
    ours, theirs = whilst.examples
    assert (ours.document, ours.sentence, ours.sentence[ours.start : ours.end]) == (
        "letter",
        HABIT,
        "whilst",
    )
    assert theirs.document.startswith("a0-") and theirs.sentence in known.show(theirs.document).text

    against = [r for r in known.explain(LETTER, "a1", by="author").style.rates if not r.alike]
    assert any(rate.uses[1] == 0 < rate.uses[0] and rate.examples[1] is None for rate in against)


def test_a_stored_text_is_hidden_from_its_own_author_whose_posts_come_by_date(known):
    side = known.explain("a0-0", "a0", by="author").sides[1]
    assert [part.id for part in side.parts] == [f"a0-{n}" for n in (30, 24, 18, 12, 6)]
    for part in side.parts:
        stored = known.show(part.id)
        assert (side.text[part.start : part.end], part.date) == (
            stored.text,
            stored.metadata["date"],
        )


def test_a_file_is_questioned_but_a_stored_id_is_never_a_path(known, run, tmp_path):
    (file := tmp_path / "letter.txt").write_text(LETTER.text)
    ran = run("explain", file, "a0", "--by", "author", "--language", "en", "--corpus", known.name)
    assert (
        "times likelier if a0 wrote it" in ran.out
        and "letter.txt: We shall stay ⟦whilst⟧" in ran.out
    )
    with pytest.raises(NotFoundError, match="as its author or as its id"):
        known.explain(StoredId(file), "a0", by="author")


def test_mistakes_are_explained(known):
    with pytest.raises(NotFoundError, match="'nobody' as its author"):
        known.explain(LETTER, "nobody", by="author")
    with pytest.raises(UsageError, match="--by FIELD"):
        known.explain(LETTER, "a0-0")
    with pytest.raises(UsageError, match="2 texts"):
        known.explain(["a0-0", "a0-6"], "a0", by="author")
    with pytest.raises(UsageError, match="leave them out"):
        known.explain("a0", "a1", by="author", genre="mail")
    dutch = Document("brief", LETTER.text, language="nl")
    assert "not compared with a0" in known.explain(dutch, "a0", by="author").summary


def test_every_kind_of_evidence_warns_once_of_a_text_that_was_read_by_ocr(corpus, tmp_path):
    first, *rest = documents(16)
    corpus.add([replace(first, metadata={"author": "a0", "ocr": True}), *rest])
    scan, by = replace(LETTER, id="scan", metadata={"ocr": True}), {"by": "author"}

    def warnings(*sides, **options):
        return corpus.explain(*sides, **options).warnings.count(OCR)

    assert [warnings("d0001", "d0000"), warnings("d0001", "d0002")] == [1, 0]
    assert [warnings("a1", "a0", **by), warnings("a1", "a2", **by)] == [1, 0]
    assert [warnings(LETTER, "a0", **by), warnings(LETTER, "a1", **by)] == [1, 0]
    assert [warnings(scan, "a0", **by), warnings(scan, "a1", **by)] == [1, 1]
    for options in ({}, by):
        answers = corpus.identify(scan, "d0000", "d0001", **options).texts
        assert [OCR in answer.cautions for answer in answers] == [True, True, False]
    assert OCR in corpus.identify(LETTER, scan, together=True, **by).texts[0].cautions
    corpus.report(tmp_path / "case.html", identify=scan, **by)
    assert "read by OCR" in (tmp_path / "case.html").read_text("utf-8")
