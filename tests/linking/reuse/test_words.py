import random
import re
import textwrap
import unicodedata

import numpy as np
import pytest

from authclust.linking.reuse.words import Words, character_spans, locate, shingles

SENTENCES = [
    "\"Don't go,\" she said; the well-known café on the Straße isn't 'open' until 9.",
    "Καλημέρα σας, ο καιρός είναι ωραίος σήμερα.",
    "Tiếng Việt có nhiều dấu, phải không?",
    "오늘 날씨가 정말 좋습니다.",
    "आज मौसम बहुत अच्छा है। ज़रूर आइए।",
    "مَرْحَبًا، كيف حالك اليوم؟",
    "今日はいい天気ですが、データがありません。",
    "วันนี้อากาศดีมาก น้ำใส",
]
CHANGES = {
    "capitals": str.upper,
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "compatible": lambda text: unicodedata.normalize("NFKC", text),
    "wrapped": lambda text: "\r\n> ".join(textwrap.wrap(text, 12)),
    "spaces": lambda text: text.replace(" ", "\u00a0\t "),
    "curly": lambda text: text.replace("'", "’").replace('"', "”"),
    "invisible": lambda text: "\ufeff" + "\u00ad".join(text),
}


@pytest.mark.parametrize("sentence", SENTENCES)
@pytest.mark.parametrize("change", CHANGES)
def test_form_does_not_change_words(sentence, change):
    words = locate(sentence)[0].tolist()
    assert len(words) >= 4
    assert locate(CHANGES[change](sentence))[0].tolist() == words


def test_different_words_differ():
    words = locate("form from for forms a aa 1 11 कम काम " + "a" * 1024 + " " + "a" * 1025)[0]
    assert len(set(words.tolist())) == 12


def test_words_are_those_of_a_regular_expression():
    rng = random.Random(0)
    texts = ["".join(rng.choices("abc  ,\n\0\ud800", k=rng.randrange(400))) for _ in range(700)]
    read = Words.read(texts)
    expected = [re.findall("[abc]+", text) for text in texts]
    assert read.counts.tolist() == [len(words) for words in expected]
    flat = [word for words in expected for word in words]
    both = set(zip(flat, read.hashes.tolist(), strict=True))
    assert len(both) == len(set(flat)) == len(set(read.hashes.tolist()))


@pytest.mark.parametrize("size", [1, 2, 3, 5, 20, 40])
def test_shingles_are_equal_exactly_when_their_words_are(size):
    words = (np.random.default_rng(size).random(3000) < 0.05).astype(np.uint32) + 7
    plain = [tuple(words[at : at + size]) for at in range(len(words) - size + 1)]
    hashes = shingles(words, size).tolist()
    assert len(set(zip(plain, hashes, strict=True))) == len(set(plain)) == len(set(hashes))


@pytest.mark.parametrize(
    ("text", "words", "expected"),
    [
        ('He said: "one two!" (Then left.)', (2, 4), '"one two!"'),
        ("Bye.\n-- \none two.\n****\n", (1, 3), "-- \none two.\n****"),
        ("Il dit : « un deux » puis", (2, 4), ": « un deux »"),
        ("他说：“你好。”然后", (2, 4), "“你好。”"),
        ("a cafe\u0301 b", (1, 2), "cafe\u0301"),
        ("🙂🙂 x 'one two' y", (1, 3), "'one two'"),
    ],
)
def test_spans_take_their_edge_punctuation(text, words, expected):
    [(start, end)] = character_spans(text, [words])
    assert text[start:end] == expected
