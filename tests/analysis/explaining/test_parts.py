"""The parts that need no server."""

import math
import random
import unicodedata

import numpy as np
import pytest

from authclust.analysis.explaining import wording
from authclust.analysis.explaining.cautions import topic_carries
from authclust.analysis.explaining.excerpts import pieces, tidied
from authclust.analysis.explaining.records import Side
from authclust.linking.evidence import Factor, Mark, StyleEvidence, likelihood_ratio
from authclust.linking.method import Text
from authclust.linking.reuse import WithoutSharedText
from authclust.linking.style import Style
from authclust.linking.style.explanation import Explainer
from authclust.linking.style.model import shipped
from authclust.linking.style.origins import Source
from authclust.linking.style.spelling import spelt
from authclust.linking.style.tokens import normalise
from authclust.linking.wordkinds import kind_of
from tests.corpora import written


def test_where_only_near_pairs_are_scored_the_shares_still_add_up():
    texts = [Text(written(number % 30, number, 60)) for number in range(150)]
    linked = WithoutSharedText(Style(exact=10)).link(texts, neighbours=3)
    odds, pairs = Explainer(shipped(), linked.state), linked.pairs
    for at in range(0, len(pairs.score), 40):
        shares = odds.shares(odds.rows(np.array([pairs.first[at], pairs.second[at]])), linked.prior)
        total = shares.base + sum(shares.parts.values())
        assert 0.999 / (1 + math.exp(-total)) == pytest.approx(pairs.score[at], abs=1e-4)
    assert np.isfinite(odds.scores(np.array([0]), np.arange(1, 150))).all()


@pytest.mark.parametrize("words", [40, 9_000])
def test_a_mark_finds_its_word_in_the_stored_text(words):
    chance = random.Random(words)
    noise = ["ﬁn", "e\u0301", "\u200b", "…", "a\xadb", "\n\n", "\t", "\xa0", "שלום", "plain"]
    stored = " ".join(f"{chance.choice(noise)} w{number}x" for number in range(words))
    text = Text(stored, ignored=[(20, 60)])
    read = normalise(text)
    wanted = [f" w{n}x " for n in chance.sample(range(words), 30) if f" w{n}x " in read]
    marks = [Mark(read.index(w) + 1, read.index(w) + len(w) - 1, "shared") for w in wanted]
    found = [stored[mark.start : mark.end] for mark in Source("a", text).restored(marks)]
    assert len(wanted) > 3 and found == [word.strip() for word in wanted]


def test_a_mark_covers_a_word_that_normalising_changed():
    text = Text("so ﬁne\u200b indeed")
    [mark] = Source("a", text).restored([Mark(3, 7, "shared")])
    assert unicodedata.normalize("NFKC", text.text[mark.start : mark.end]).startswith("fine")


@pytest.mark.parametrize("seed", range(10))
def test_excerpts_are_true_to_the_text_and_bounded(seed):
    chance, text = random.Random(seed), written(seed, 0, 2_000)
    starts = chance.sample(range(len(text) - 30), chance.choice([0, 5, 200]))
    kinds = ["shared", "punctuation"]
    marks = tidied(Mark(at, at + chance.randint(1, 30), chance.choice(kinds)) for at in starts)
    side = Side("a", "en", None, 2_000, 1, None, text, marks)
    assert "".join(piece.text for piece in pieces(side, None)) == text
    shown = "".join("\0" if kind == "gap" else part for part, kind in pieces(side, 600))
    at = 0
    for run in shown.split("\0"):
        at = text.index(run, at) + len(run)
    assert 100 < len(shown) < 1_500


@pytest.mark.parametrize(
    ("text", "spans", "expected"),
    [
        ("I didn't, he didn't", [(2, 6), (13, 17)], "didn't"),
        ("we'll, you'll", [(3, 5), (11, 13)], "'ll"),
        ("i'm, i do", [(0, 1), (5, 6)], "i"),
        ("we'd, we're", [(0, 3), (6, 9)], None),
        ("One, Two", [(0, 3), (5, 8)], None),
    ],
)
def test_a_habit_has_one_legible_spelling(text, spans, expected):
    found = spelt(text, spans)
    assert (found and text[slice(*found[0])]) == expected


def test_content_words_are_told_from_the_rest():
    kinds = [kind_of(text, "en") for text in ("?!", "of the", "didn’t", "the senate")]
    assert kinds == ["punctuation", "function words", "function words", "content words"]
    assert kind_of("het", "nl") == "function words" != kind_of("het", "../xx")


@pytest.mark.parametrize(
    ("topic", "habit", "expected"), [(2, 1, True), (2, 3, False), (0.3, -1, False)]
)
def test_topic_carries_a_link_if_it_is_telling_and_outweighs_habit(topic, habit, expected):
    assert topic_carries([Factor("a", "topic", topic), Factor("b", "habit", habit)]) == expected


def test_the_ledger_keeps_every_factor():
    parts = [Factor(f"f{n}", "habit", value) for n, value in enumerate([2, 0.1, 0.05, -0.7])]
    style = StyleEvidence(-1.55, (Factor("start", "start", -3), *parts), None, None, 9, (), ())
    effects = [entry.effect for entry in wording.ledger(style)]
    assert effects == [
        "20 to 1 against",
        "for, ×7.3",
        "against, ÷2.0",
        "for, ×1.1",
        "4.7 to 1 against",
    ]


def test_no_figure_is_rounded_up():
    assert [wording.score(s) for s in (0.9999, 0.29, 0.0004)] == ["0.999", "0.290", "<0.001"]
    assert [wording.figure(n) for n in (1.99, 999, 1_000)] == ["1.9", "990", "1,000"]
    assert likelihood_ratio(0.5, 0.01) == pytest.approx(99)
