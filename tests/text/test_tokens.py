import os
import random

import pytest
import spacy

from authclust.core.errors import AuthclustError
from authclust.text import splitting
from authclust.text.tokens import parse, pipeline_language

PROSE = "Mr. Lee's dogs weren't well-fed (see https://example.org/a?b=1),\n\n\tso I paid $5.50 :) "
AWKWARD = [
    "",
    " \n",
    "a\0b",
    "\u200b",
    "e\u0301",
    "👩‍👧",
    "!" * 20_000,
    "🙂🙃" * 10_000,
    "x" * 20_000,
]


def parsed(text, language="en", **options):
    [result] = parse([text], language=language, **options)
    return result


@pytest.fixture
def pipeline():
    name = os.environ.get("AUTHCLUST_TEST_PIPELINE", "en_core_web_sm")
    if "AUTHCLUST_TEST_PIPELINE" not in os.environ and not spacy.util.is_package(name):
        pytest.skip("en_core_web_sm is not installed, and AUTHCLUST_TEST_PIPELINE is not set")
    return name


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", PROSE + "I cannot, Im gonna go..."),
        ("nl", "'s Avonds zag dhr. Bos z'n auto's, o.a. een rode."),
        ("el", "Σ' αγαπώ, κ.λπ. «Τι λες;»"),
    ],
)
def test_tokens_are_spacys_without_whitespace(language, text):
    expected = [token.text for token in spacy.blank(language)(text) if not token.is_space]
    assert parsed(text, language).tokens == expected


@pytest.mark.parametrize("language", ["en", "nl", "el", "it"])
def test_a_word_and_a_mark_are_split_as_spacy_does(language):
    words = ("a", "I", "l", "Mr", "dhr", "USA", "cant", "dell", "word", "κ", "λόγος", "XD")
    chunks = [word + mark for word in words for mark in ".,:;!?)'’\"»-…%/+2"]
    tokenizer = spacy.blank(language).tokenizer
    expected = [token.text for chunk in chunks for token in tokenizer(chunk)]
    assert parsed(" ".join(chunks), language).tokens == expected


def test_lemmas_come_from_a_table_where_there_is_one():
    assert parsed("dogs were Zorbs").lemmas == ["dog", "be", "Zorbs"]
    assert parsed("liep", "nl").lemmas == ["lopen"]
    assert parsed("σπίτια", "el").lemmas == ["σπίτια"]
    assert parsed("dogs").tags == []


@pytest.mark.parametrize(
    ("language", "text", "tokens"),
    [
        ("zh", "我爱Python，好", "我 爱 Python ， 好"),
        ("ja", "猫です。", "猫 で す 。"),
        ("ko", "나는 고양이다.", "나는 고양이다 ."),
        ("th", "แมว", "แ ม ว"),
        ("ar", "هل تحب؟", "هل تحب ؟"),
        ("ru", "Да, конечно!", "Да , конечно !"),
        ("vi", "Tôi yêu mèo.", "Tôi yêu mèo ."),
        ("sw", "Ninapenda paka.", "Ninapenda paka ."),
    ],
)
def test_any_language_needs_no_further_install(language, text, tokens):
    assert parsed(text, language).tokens == tokens.split()


@pytest.mark.parametrize("text", AWKWARD, ids=lambda text: ascii(text[:4]))
def test_no_character_is_lost(text):
    result = parsed(text)
    assert "".join(result.tokens) == "".join(text.split())
    assert len(result.lemmas) == len(result.tokens)


def test_a_long_chunk_keeps_its_address_whole():
    address = "https://example.org/" + "a/b?c=d&" * 20 + "e"
    assert parsed(f"({address})!!").tokens == ["(", address, ")", "!", "!"]


def test_a_text_does_not_depend_on_those_before_it(monkeypatch):
    chance = random.Random(0)
    pieces = ["don't", "Mr.", "(", ")", ":)", "...", "a", "-", "'s", " ", " ", '"', "5", "km"]
    texts = ["".join(chance.choices(pieces, k=30)) for _ in range(60)]
    forwards = list(parse(texts, language="en"))
    splitting.splitter.cache_clear()
    monkeypatch.setattr(splitting, "_REMEMBERED_CHUNKS", 100)
    assert list(parse(reversed(texts), language="en")) == forwards[::-1]


def test_a_trained_pipeline_adds_tags_and_better_lemmas(pipeline):
    result = parsed("She saw the saw.", pipeline=pipeline)
    assert result.tags == ["PRP", "VBD", "DT", "NN", "."]
    assert result.lemmas == ["she", "see", "the", "saw", "."]
    long = parsed(PROSE * 150, pipeline=pipeline)
    assert long.tokens == parsed(PROSE * 150).tokens
    assert len(long.tags) == len(long.lemmas) == len(long.tokens)


def test_a_pipeline_is_used_for_its_own_language_only(pipeline):
    assert pipeline_language(pipeline) == "en"
    assert parsed("de huizen", "nl", pipeline=pipeline) == parsed("de huizen", "nl")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("xx_absent_sm", "python -m spacy download xx_absent_sm"),
        ("blank:en", "has no tagger"),
        ("numpy", "could not be loaded"),
    ],
)
def test_an_unusable_pipeline_is_explained(name, message):
    with pytest.raises(AuthclustError, match=message):
        parsed("text", pipeline=name)
