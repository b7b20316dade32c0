"""The sample sentences are model-written."""

import pytest

from authclust.core.errors import UsageError
from authclust.text.language import detect_language, language_code, usual_language

SENTENCES = {
    "en": "The shop was closed, so we went home.",
    "de": "Der Laden war zu, also sind wir nach Hause gegangen.",
    "fr": "Le magasin était fermé, alors nous sommes rentrés.",
    "nl": "De winkel was dicht, dus we zijn naar huis gegaan.",
    "es": "La tienda estaba cerrada, así que volvimos a casa.",
    "it": "Il negozio era chiuso, quindi siamo tornati a casa.",
    "el": "Το μαγαζί ήταν κλειστό και γυρίσαμε σπίτι.",
    "ru": "Магазин был закрыт, и мы пошли домой.",
    "uk": "Крамниця була зачинена, і ми пішли додому.",
    "ar": "كان المتجر مغلقا فعدنا إلى البيت.",
    "zh": "商店关门了，所以我们回家了。",
    "ja": "店が閉まっていたので、家に帰りました。",
    "sw": "Duka lilikuwa limefungwa, kwa hiyo tulirudi nyumbani.",
}


@pytest.mark.parametrize("code", SENTENCES)
def test_one_sentence_is_enough(code):
    assert detect_language(SENTENCES[code]) == code


@pytest.mark.parametrize(
    "text",
    [
        "lol ok",
        "ok",
        "no",
        "sO sIaN lEh dUnNo wAt 2 dO hAhA",
        "omg u r sooo l8",
        "!!!",
        "😀" * 50,
        "42",
    ],
)
def test_slang_and_noise_are_not_stranded(text):
    assert detect_language(text) == "en"


@pytest.mark.parametrize(
    ("code", "texts"),
    [
        ("es", ["jaja ok", "no", "vale, nos vemos luego", "estoy en casa", "😀"]),
        ("de", ["ja ok", "bin im Bus", "bis gleich dann", "was war das", "42"]),
        ("sv", ["ok", "vi ses snart", "jag är hemma nu", "tack så mycket"]),
    ],
)
def test_a_few_words_take_their_accounts_language(code, texts):
    assert "en" in map(detect_language, texts)
    assert usual_language(texts) == usual_language(reversed(texts)) == code
    assert {detect_language(text, code) for text in texts} == {code}
    assert [detect_language(SENTENCES[other], code) for other in ("en", "el")] == ["en", "el"]


@pytest.mark.parametrize(("opening", "body"), [("en", "de"), ("fr", "en")])
def test_a_foreign_opening_does_not_decide(opening, body):
    assert detect_language(f"{SENTENCES[opening]} " * 8 + f"{SENTENCES[body]} " * 80) == body


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("el", ["gr", "el", "EL", "Greek", "ell", "el_GR"]),
        ("en", ["en-US", " English ", "eng", "en."]),
        ("sw", ["sw", "Swahili"]),
        ("haw", ["Hawaiian"]),
    ],
)
def test_a_language_has_one_code(code, names):
    assert {language_code(name) for name in names} == {code}


@pytest.mark.parametrize("name", ["", "xx", "und", "12", "Englsh"])
def test_a_senseless_name_is_refused(name):
    with pytest.raises(UsageError, match="not a language"):
        language_code(name)
