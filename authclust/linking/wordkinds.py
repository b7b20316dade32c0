"""Tell function words from content words, for a reader. No score depends on this."""

import re
import runpy
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from authclust.linking.evidence import WordKind

_NOT = re.compile("n['’]t")
_WORD = re.compile(r"[^\W_]+")


def kind_of(text: str, language: str) -> WordKind:
    words = _WORD.findall(_NOT.sub(" not", text.lower()))
    if not words:
        return "punctuation"
    return "function words" if _function_words(language).issuperset(words) else "content words"


@cache
def _function_words(language: str) -> frozenset[str]:
    """spaCy's stop list, if it has one. The file stands alone, and spaCy takes a second to load."""
    spacy = find_spec("spacy")
    assert spacy and spacy.origin
    lists = {f.parent.name: f for f in Path(spacy.origin).parent.glob("lang/*/stop_words.py")}
    entries = runpy.run_path(str(lists[language]))["STOP_WORDS"] if language in lists else ()
    return frozenset(word for entry in entries for word in _WORD.findall(entry))
