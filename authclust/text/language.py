"""Which language a text is in, and one code for each language."""

import math
import re
import unicodedata
import zlib
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from authclust.core.errors import UsageError

# PAN's spelling of Greek, and everyday names that ISO 639 words differently or has withdrawn.
_ALIASES = {
    "gr": "el",
    "greek": "el",
    "farsi": "fa",
    "mandarin": "zh",
    "filipino": "tl",
    "fil": "tl",
    "nb": "no",
    "iw": "he",
    "jp": "ja",
    **{"slovene": "sl", "flemish": "nl", "cantonese": "yue", "swahili": "sw", "malay": "ms"},
    **{"deutsch": "de", "français": "fr", "español": "es", "italiano": "it", "português": "pt"},
    **{"nederlands": "nl", "polski": "pl", "русский": "ru", "ελληνικά": "el", "中文": "zh"},
}
_NOT_LANGUAGES = {"und", "zxx", "mul", "mis"}
_NOT_WORDS = re.compile(r"(?:https?://|www\.)\S+|[@#&]\w+|[\d_]+")

_ONLY_ENGLISH = {
    *("the", "and", "that", "with", "this", "have", "you", "it", "but", "not", "they", "she"),
    *("from", "his", "what", "would", "there", "their", "which", "been", "were", "about", "just"),
    *("when", "your", "out", "like", "one", "said", "who", "some", "them", "because", "know"),
}

_IN_LATIN = {
    *("en", "de", "es", "fr", "it", "nl", "pl", "pt", "sv", "da", "no", "fi", "cs", "sk", "sl"),
    *("hr", "hu", "ro", "tr", "id", "ms", "vi", "ca", "et", "lt", "lv", "sw", "tl", "la"),
}
_NOT_IN_LATIN = {"ar", "bg", "el", "fa", "he", "hi", "ja", "ko", "ru", "th", "uk", "ur", "zh"}

SHORT = 200
"""The characters below which a text alone may not show its language."""
_ONE_WORD = 8
_GLANCE = 900
_CLOSE_LOOK = 1500
# Head starts, in log-likelihood per square root of a byte. Slang, names and lyrics make English
# resemble some small language, and a wrong guess strands a text where it can link to nothing.
_ENGLISH_LEAD = 7.0
_WIDESPREAD_LEAD = 4.0
_USUAL_LEAD = 6.0
_WIDESPREAD = ("ar", "de", "el", "es", "fr", "it", "ja", "nl", "pl", "pt", "ru", "zh")


@cache
def language_code(name: str) -> str:
    """The ISO 639 code for a code, locale or English name: `gr`, `EL` and `Greek` give `el`."""
    word = re.split(r"[-_(,]", unicodedata.normalize("NFKC", name).lower())[0].strip(" .\t\n")
    if word in _ALIASES:
        return _ALIASES[word]
    if word == "en" or word in _WIDESPREAD:
        return word

    from iso639 import Lang, is_language

    for spelling in (word, word.title()):
        if word not in _NOT_LANGUAGES and is_language(spelling):
            language = Lang(spelling)
            if code := language.pt1 or language.pt3:
                return _ALIASES.get(code, code)
    raise UsageError(
        f"{name!r} is not a language. Give an ISO 639 code or an English name, such as el or Greek."
    )


@lru_cache(maxsize=256)
def language_in_cell(value: str) -> str | None:
    """The code for a table's cell, or None where exports write `unk`, `any` or `n/a`.

    ISO 639-3 has a language for most short words, so only those of ISO 639-2 are believed.
    """
    try:
        code = language_code(value)
    except UsageError:
        return None
    if len(code) == 2 or code in _ALIASES.values():
        return None if value.strip().lower() in ("na", "nan") else code

    from iso639 import Lang

    return code if Lang(code).pt2b else None


def is_in_another_script(text: str, language: str) -> bool:
    """Whether a text has hardly any Latin letters though its language has them, or the reverse."""
    if language in _IN_LATIN and text.isascii():
        return False
    letters = [letter for letter in _NOT_WORDS.sub("", _sample(text, _GLANCE)) if letter.isalpha()]
    if len(letters) < 40:
        return False
    latin = sum(letter < "\u0370" or "\u1e00" <= letter < "\u1f00" for letter in letters) / len(
        letters
    )
    return latin < 0.2 if language in _IN_LATIN else latin > 0.95 and language in _NOT_IN_LATIN


def detect_language(text: str, usual: str | None = None) -> str:
    """The code of the language that most of `text` is in; `en` where nothing tells.

    `usual` is the language of its account's other texts, which then takes the place of English.
    """
    if _is_plainly_english(_sample(text, _GLANCE)):
        return "en"
    sample = _NOT_WORDS.sub(" ", _sample(text, _CLOSE_LOOK))
    is_word = usual and len(sample.strip()) < _ONE_WORD and sample.isascii()
    if is_word or not any(character.isalpha() for character in sample):
        return usual or "en"
    scale = math.sqrt(len(sample.encode(errors="replace")))
    leads = dict.fromkeys(_WIDESPREAD, _WIDESPREAD_LEAD) | {"en": _ENGLISH_LEAD}
    if usual and usual != "en":
        leads |= {"en": _WIDESPREAD_LEAD, usual: _USUAL_LEAD}
    scores: dict[str, float] = dict(_identifier().rank(sample))
    if len(set(scores.values())) == 1:  # it knows none of the letters' sequences, as in "ok"
        return usual or "en"
    return max(scores, key=lambda code: scores[code] / scale + leads.get(code, 0.0))


def usual_language(texts: Iterable[str]) -> str:
    """The language of most of an account's words, whatever the order of its texts."""
    return detect_language(" ".join(sorted({text[:_GLANCE] for text in texts}, key=_shuffled)))


def _shuffled(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def _is_plainly_english(sample: str) -> bool:
    """Spares most English texts the identifier, which takes longer to load than they to link."""
    words = sample.split()
    common = [word for word in words if word in _ONLY_ENGLISH]
    is_latin = len(sample.encode(errors="replace")) < 1.1 * len(sample)
    return is_latin and len(set(common)) >= 5 and len(common) >= len(words) / 7


def _sample(text: str, size: int) -> str:
    """Three stretches from across the text, so that a foreign opening does not decide."""
    if len(text) > size:
        starts = ((len(text) - size // 3) * sixth // 6 for sixth in (1, 3, 5))
        text = " ".join(text[start : start + size // 3] for start in starts)
    return " ".join(text.lower().split())


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    # The three-letter labels are mostly close kin of a larger language, and would split its texts.
    identifier.set_languages([code for code in identifier.labels if len(code) == 2])
    identifier.nb_ptc = identifier.nb_ptc.copy()  # back in row order, which is what scoring reads
    return identifier
