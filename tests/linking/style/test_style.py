"""What holds for any corpus, whatever the model has learnt."""

import random
import unicodedata
from dataclasses import replace

import numpy as np
import pytest

from authclust.linking import blocks
from authclust.linking.method import NeedsRelink, Text
from authclust.linking.reuse import WithoutSharedText
from authclust.linking.spec import FEW_DOCUMENTS, FEW_WORDS
from authclust.linking.style import Style
from authclust.linking.style.limits import Limits
from authclust.linking.style.tokens import MOST_CHARACTERS, normalise
from authclust.linking.thinning import components
from authclust.tuning.measuring import in_order
from tests.corpora import written
from tests.linking.made_up import as_stored, by_pair, clusters, corpus, proposed, voiced


def authored(count, *, authors=8, start=0, words=120):
    return [Text(written(at % authors, at, words)) for at in range(start, start + count)]


def link(texts, *, neighbours=None, **options):
    return Style(**options).link(texts, neighbours=neighbours)


def scores(linked):
    return by_pair(linked.pairs, linked.pairs.score.tolist())


def by_author(members, authors=8):
    return {frozenset(at for at in members if at % authors == own) for own in range(authors)}


def test_authors_are_found_and_the_prior_is_their_share():
    linked = link(authored(48))
    assert clusters(proposed(linked.pairs), range(48)) == by_author(range(48))
    assert linked.prior == pytest.approx(5 / 47, rel=0.25)
    assert not linked.warnings


def test_strangers_get_no_sure_link():
    assert link(authored(60, authors=60)).pairs.score.max() < 0.9


@pytest.mark.parametrize("seed", range(4))
def test_the_order_of_texts_makes_no_difference(seed):
    texts = corpus(seed, copies=0)
    order = random.Random(seed).sample(range(len(texts)), len(texts))
    shuffled = scores(link([texts[at] for at in order]))
    restored = {tuple(sorted((order[a], order[b]))): score for (a, b), score in shuffled.items()}
    assert restored == pytest.approx(scores(link(texts)), abs=0.005)


def test_the_language_and_a_single_genre_make_no_difference():
    texts = authored(16)
    labelled = [replace(text, language="el", genre="letters") for text in texts]
    assert scores(link(labelled)) == scores(link(texts))


def test_a_given_genre_is_no_author():
    texts = [f"{voiced(at % 15, at, 6)} {voiced(f'genre {at % 2}', at, 9)}" for at in range(60)]
    found = {}
    for given in (False, True):
        genres = [f"g{at % 2}" if given else None for at in range(60)]
        pairs = link([Text(text, genre=genres[at]) for at, text in enumerate(texts)]).pairs
        author, genre = ((pairs.first - pairs.second) % by == 0 for by in (15, 2))
        found[given] = pairs.score[genre & ~author].mean(), pairs.score[author & ~genre].mean()
    assert found[True][0] < min(found[False][0], 0.05)
    assert found[True][1] > max(found[False][1], 0.3)


def test_the_number_of_cores_makes_no_difference(monkeypatch):
    texts, found = authored(300, authors=60, words=40), []
    for workers in (1, 4):
        monkeypatch.setattr(blocks, "_WORKERS", workers)
        found.append(scores(link(texts)))
    assert found[0] == found[1]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace(" ", "\r\n", 7).replace(" ", " \t ", 9),
        lambda text: f"\ufeff  {text}\n\n",
        lambda text: text.replace(" ", "\xa0").replace("at", "a\xadt"),
        lambda text: text.replace(". ", ".&nbsp; ").replace("'", "&#39;").replace("e", "&#101;"),
        lambda text: unicodedata.normalize("NFD", text).replace("w", "ｗ"),
    ],
)
def test_how_a_text_was_saved_makes_no_difference(save):
    texts = corpus(0)
    saved = [Text(save(text.text)) if at % 2 else text for at, text in enumerate(texts)]
    assert scores(link(saved)) == scores(link(texts))


def test_ignored_spans_are_no_evidence():
    texts, footer = authored(24), " " + written("a company", 0, 150)
    signed = [Text(text.text + footer) for text in texts[:2]]
    hidden = [
        replace(text, ignored=[(len(text.text) - len(footer), len(text.text))]) for text in signed
    ]
    plain = scores(link(texts))
    assert scores(link(hidden + texts[2:])) == plain
    assert scores(link(signed + texts[2:]))[0, 1] > 5 * plain[0, 1]


def test_overlapping_spans_in_any_order():
    assert normalise(Text("aa bb cc dd ee", ignored=[(6, 11), (3, 8), (4, 5)])) == "aa ee"


def test_a_long_text_is_read_from_end_to_end():
    read = normalise(Text("first " + "word " * 100_000 + "last."))
    assert len(read) <= MOST_CHARACTERS
    assert read.startswith("first")
    assert "las" in read[-6:]


@pytest.mark.parametrize("given", [[], ["one text"], ["", " \n"], ["one text", "\u200b"]])
def test_nothing_to_compare(given):
    linked = link([Text(text) for text in given])
    assert (len(linked.pairs), linked.prior) == (0, None)
    assert bool(linked.warnings) == bool(given)
    with pytest.raises(NeedsRelink):
        Style().extend(linked, authored(1), present=np.ones(len(given), bool), neighbours=None)


@pytest.mark.parametrize("size", [2, 3, FEW_DOCUMENTS - 1])
def test_a_small_corpus_gets_low_confidence_and_a_warning(size):
    linked = link(authored(size, authors=2, words=600))
    assert len(linked.pairs) == size * (size - 1) // 2
    assert linked.pairs.score.max() <= 0.5
    assert [warning[:13] for warning in linked.warnings] == ["Too few texts"]


def test_a_short_text_gets_low_confidence_and_a_warning():
    texts = authored(32)
    texts[0] = Text(" ".join(texts[8].text.split()[: FEW_WORDS - 1]))
    linked = link(texts)
    assert linked.pairs.score[linked.pairs.first == 0].max() <= 0.5 < linked.pairs.score.max()
    assert [warning[:19] for warning in linked.warnings] == ["1 text is too short"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "given",
    [
        [written(0, 0)] * 12,
        ["a"] * 9,
        list("abcdefghij"),
        ["!" * size for size in range(1, 12)],
        ["你好世界。" * 9, "مرحبا بالعالم", "สวัสดี", "🙂🙂", "\0a\0", "\ud800 x", "1 2", "İß"] * 2,
    ],
)
def test_odd_corpora_get_probabilities(given):
    pairs = link([Text(text) for text in given]).pairs
    assert len(pairs) == len(given) * (len(given) - 1) // 2
    assert ((pairs.score >= 0) & (pairs.score < 1)).all()


def test_identical_texts_are_the_strongest_link_and_join_as_copies():
    texts = authored(30, authors=30)
    texts.append(texts[3])
    found = scores(link(texts))
    assert max(found, key=found.get) == (3, 30)
    assert proposed(WithoutSharedText(Style()).link(texts, neighbours=None).shared) == {(3, 30)}


def test_reference_texts_inform_and_are_in_no_pair():
    texts = [Text(voiced(at % 2, at)) for at in range(8)]
    background = [Text(voiced(f"other {at}", 0), reference=True) for at in range(40)]
    linked = link(texts + background)
    assert len(linked.pairs) == 28
    assert proposed(linked.pairs) == {(a, b) for b in range(8) for a in range(b % 2, b, 2)}
    assert not linked.warnings


def test_the_closest_pairs_give_the_clusters_that_all_pairs_give():
    texts, _ = in_order([[written(author, at, 250) for at in range(5)] for author in range(50)])
    exact, near = (
        link(texts, neighbours=10, limits=Limits(exact=limit, exhaustive=True))
        for limit in (250, 100)
    )
    assert components(near.pairs, 250).tolist() == components(exact.pairs, 250).tolist()
    full = scores(exact)
    sure = {pair: score for pair, score in scores(near).items() if score > 0.1}
    assert len(sure) > 400
    assert sure == pytest.approx({pair: full[pair] for pair in sure}, abs=1e-3)


def test_an_extension_agrees_with_a_full_link():
    texts, present = authored(88), np.ones(80, bool)
    present[5] = False
    stored = as_stored(link(texts[:80], neighbours=12), present, 12)
    extended = Style().extend(stored, texts[80:], present=present, neighbours=12)
    left = [at for at in range(88) if at != 5]
    assert clusters(proposed(extended.pairs), left) == by_author(left)
    found, full = scores(extended), scores(link(texts))
    assert scores(stored).items() <= found.items()
    new = [pair for pair in found if pair[1] >= 80]
    assert len(new) >= 80
    assert np.mean([abs(found[pair] - full[pair]) for pair in new]) < 0.05
    assert not any(5 in pair for pair in found)
