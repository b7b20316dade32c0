"""Tell function words from content words, for a reader. No score depends on this."""

import re
import runpy
from functools import cache
from importlib.util import find_spec
from itertools import filterfalse
from pathlib import Path

from authclust.linking.evidence import WordKind

_NOT = re.compile("n['’]t")
_WORD = re.compile(r"[^\W_]+")


# spaCy's English list lacks these formal and informal words, which no subject calls for either.
_MORE_ENGLISH = """
    whilst shall ought amid amidst albeit till unto lest notwithstanding accordingly consequently
    wo ai sha dont cant wont didnt doesnt isnt wasnt im ive thats alot gonna wanna gotta kinda
    u ur tho thru cuz ok okay yeah yep nope oh hmm haha lol btw imo imho etc
"""
# It does have these, which are facts of the subject.
_ENGLISH_NUMBERS = re.compile(
    "two|three|four|five|six|eight|nine|ten|eleven|twelve|fifteen|.*ty|hundred"
)
# These follow whom a text is about, and say little of who wrote it.
_PRONOUNS = re.compile("i|me|my|mine|we|us|ours?|you|yours?|he|him|his|she|hers?|they|them|their")


def has_function_words(language: str) -> bool:
    return bool(_function_words(language))


def is_pronoun(word: str, language: str) -> bool:
    return language == "en" and bool(_PRONOUNS.fullmatch(word))


def kind_of(text: str, language: str) -> WordKind:
    words = _WORD.findall(_NOT.sub(" not", text.lower()))
    if not words:
        return "punctuation"
    return "function words" if _function_words(language).issuperset(words) else "content words"


@cache
def _function_words(language: str) -> frozenset[str]:
    """Read spaCy's stop list from its own file, since spaCy itself takes a second to import."""
    spacy = find_spec("spacy")
    assert spacy and spacy.origin
    lists = {f.parent.name: f for f in Path(spacy.origin).parent.glob("lang/*/stop_words.py")}
    entries = runpy.run_path(str(lists[language]))["STOP_WORDS"] if language in lists else ()
    if language == "en":
        entries = [*filterfalse(_ENGLISH_NUMBERS.fullmatch, entries), _MORE_ENGLISH]
    return frozenset(word for entry in entries for word in _WORD.findall(entry))
