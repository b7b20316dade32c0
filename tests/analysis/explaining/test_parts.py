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
from authclust.linking.style.families import FAMILIES
from authclust.linking.style.limits import Limits
from authclust.linking.style.model import shipped
from authclust.linking.style.origins import Source
from authclust.linking.style.rates import rates
from authclust.linking.style.spelling import shown, spelt
from authclust.linking.style.tokens import normalise
from authclust.linking.wordkinds import kind_of
from tests.corpora import written


@pytest.mark.parametrize("size", [150, 120])
def test_where_only_near_pairs_are_scored_the_shares_still_add_up(size):
    """The texts past `size` are added in batches, and each batch removes an earlier text."""
    texts = [Text(written(number % 30, number, 60)) for number in range(150)]
    method = WithoutSharedText(Style(limits=Limits(exact=10)))
    linked = method.link(texts[:size], neighbours=3)
    for start in range(size, 150, 10):
        present = ~np.isin(np.arange(start), np.arange(size, start + 1, 10) - 95)
        linked = method.extend(linked, texts[start : start + 10], present=present, neighbours=3)
    odds, pairs = Explainer(shipped(), linked.state), linked.pairs
    for at in range(0, len(pairs.score), 17):
        shares = odds.shares(odds.rows(np.array([pairs.first[at], pairs.second[at]])), linked.prior)
        total = shares.base + sum(shares.parts.values())
        assert 0.999 / (1 + math.exp(-total)) == pytest.approx(pairs.score[at], abs=1e-4)
    assert np.isfinite(odds.scores(np.array([0]), np.arange(1, 150))).all()


@pytest.mark.parametrize("words", [40, 9_000])
def test_a_mark_finds_its_word_in_the_stored_text(words):
    chance = random.Random(words)
    noise = ["ﬁn", "e\u0301", "\u200b", "…", "a\xadb", "\n\n", "\t", "\xa0", "שלום", "plain"]
    noise += ["so.&nbsp;", "&amp;", "&nbsp;"]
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


@pytest.mark.parametrize(
    ("family", "text", "gram", "expected"),
    [
        ("openers", "Done. your turn", ". your", ("your", "opening a sentence in lower case")),
        ("openers", "Done. Your turn", ". Your", ("Your", "opening a sentence")),
        ("openers", "so,and then", ",and", (",and", "with no space")),
        ("word pairs", "in 04 is it", "04 is", None),
        ("word pairs", "see (the end)", "(the", None),
        ("word pairs", "at the end. So", "end.", None),
        ("word shapes", "so , then", ",", (",", "after a space")),
        ("word shapes", "it is Paris", "is Paris", None),
    ],
)
def test_only_what_a_reader_would_call_a_habit_is_shown(family, text, gram, expected):
    [family] = [one for one in FAMILIES if one.name == family]
    seen = shown(text + "\0", [(text.index(gram), text.index(gram) + len(gram))], family)
    assert (seen and (text[slice(*seen.spans[0])], seen.place)) == expected


def test_a_quotation_is_a_whole_sentence_of_the_stored_text():
    source = Source("a", Text("It rained. Mr. J. Smith stayed,\nwhilst  we left! Then no more."))
    found = source.example(source.read.index("whilst"), source.read.index(" we"))
    assert found.sentence == "Mr. J. Smith stayed, whilst we left!"
    assert found.sentence[found.start : found.end] == "whilst"


def test_pasted_code_is_marked_and_later_marks_still_find_their_words():
    code = "x = f(a); y = g(b); z = x + y; print(z)"
    source = Source(
        "a", Text(f"Here is what I tried at first: {code} plainly it never worked at all.")
    )
    [pasted] = source.pasted()
    assert "y = g(b)" in source.text.text[pasted.start : pasted.end] and "g(b)" not in source.read
    at = source.read.index("plainly")
    [mark] = source.restored([Mark(at, at + 7, "content words")])
    assert source.text.text[mark.start : mark.end] == "plainly"


def test_rates_speak_for_a_writer_only_where_others_differ_and_against_where_the_two_do():
    def side(name, words):
        return [Source(name, Text(f"{words} the cat sat on the mat, she said. " * 12))]

    letter, writer = side("a", "whilst"), side("b", "whilst upon") * 3
    found = {rate.word: rate.alike for rate in rates(letter, writer, [side("c", "so")[0].read] * 5)}
    assert found == {"whilst": True, "so": True, "upon": False}
    assert [rate.word for rate in rates(letter, writer, [])] == ["upon"]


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


def test_the_ledger_starts_from_strangers_and_names_the_encoder_honestly():
    factors = [
        ("start", "start", -3),
        ("learned style encoder", "both", 12.02),
        ("setting", "setting", -9),
    ]
    style = StyleEvidence(0.02, tuple(Factor(*f) for f in factors), None, None, 9, (), ())
    start, encoder, result = wording.ledger(style)
    assert (start.effect, result.effect) == ("160,000 to 1 against", "even odds")
    assert "learned summary" in encoder.name and "subject" in encoder.reflects
    assert "cannot be traced" in " ".join(wording.ledger_notes(style))


def test_a_low_probability_beside_a_ratio_in_favour_is_explained():
    said = wording.strength(StyleEvidence(-3.4, (), 0.01, 3.1, 9, (), ()))
    assert "3.1 times likelier with one author" in said and "too little to outweigh" in said
    assert (wording.ratio(0.97), wording.times(0.97)) == ("1", "none")


def test_no_figure_is_rounded_up():
    assert [wording.score(s) for s in (0.9999, 0.29, 0.0004)] == ["0.999", "0.290", "<0.001"]
    assert [wording.figure(n) for n in (1.99, 999, 1_000)] == ["1.9", "990", "1,000"]
    assert likelihood_ratio(0.5, 0.01, (0.1, 100)) == pytest.approx(99)
