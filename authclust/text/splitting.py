"""spaCy's rule-based tokenizer, made linear in time and asked once for each distinct chunk."""

import re
import sys
import threading
from collections.abc import Callable
from functools import cache
from itertools import chain, combinations

from spacy import util
from spacy.language import Language
from spacy.tokenizer import Tokenizer  # type: ignore[import-not-found]
from spacy.vocab import Vocab

from authclust.text.scripts import UNSPACED_RANGES

# spaCy strips one affix at a time, which is quadratic in the length of a chunk.
_LONGEST_CHUNK = 64
_REMEMBERED_CHUNKS = 300_000
_FEW_CHUNKS = 10_000
# A tokenizer updates its caches as it works, so threads must take turns.
_ONE_THREAD = threading.Lock()

# spaCy needs further packages to find the words of these scripts, so each character is a token.
_UNSPACED = re.compile(f"([{UNSPACED_RANGES}])")
_ADDRESS = re.compile(r"(?:https?://|www\.)[!-~]*[\w/]", re.ASCII)
_MARKS = "!-/:-@\\[-`{-\xbf\u2000-\u2bff\U0001f000-\U0001faff"
_WORD_OR_MARK = re.compile(f"{_ADDRESS.pattern}|[^{_MARKS}]+|.", re.ASCII)


def spacy_language(language: str) -> type[Language]:
    """Return spaCy's rules for the language, or its multilingual ones."""
    try:
        return util.get_lang_class(language)
    except ImportError:
        return util.get_lang_class("xx")


@cache
def splitter(language: str) -> Callable[[str], list[str]]:
    """Return a function that splits a text of this language into tokens."""
    with _ONE_THREAD:
        chunks = _Chunks(language)

    def split(text: str) -> list[str]:
        with _ONE_THREAD:
            return list(chain.from_iterable(map(chunks.__getitem__, text.split())))

    return split


class _Chunks(dict[str, tuple[str, ...]]):
    """The tokens of each run of text between spaces; spaCy's rules never look beyond one."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._rules = spacy_language(language).Defaults.tokenizer_exceptions or {}
        self._restart()

    def _restart(self) -> None:
        # The tokenizer's vocabulary grows as much as this table does.
        self.clear()
        self._tokenizer, self._unloaded = _tokenizer(self._language), set(self._rules)

    def __missing__(self, chunk: str) -> tuple[str, ...]:
        if len(self) >= _REMEMBERED_CHUNKS:
            self._restart()
        if len(chunk) == 1:
            tokens: tuple[str, ...] = (sys.intern(chunk),)
        elif _UNSPACED.search(chunk):
            tokens = tuple(token for part in _UNSPACED.split(chunk) if part for token in self[part])
        elif self._is_word(chunk):
            tokens = (sys.intern(chunk),)
        elif len(chunk) > _LONGEST_CHUNK:
            tokens = tuple(map(sys.intern, _WORD_OR_MARK.findall(chunk)))
        elif self._is_word_and_mark(chunk):
            tokens = (sys.intern(chunk[:-1]), sys.intern(chunk[-1]))
        else:
            if self._unloaded:
                self._load_rules(chunk)
            tokens = tuple([sys.intern(token.text) for token in self._tokenizer(chunk)])
        if len(chunk) <= _LONGEST_CHUNK:
            self[chunk] = tokens
        return tokens

    def _is_word(self, chunk: str) -> bool:
        return chunk.isalpha() and chunk not in self._rules

    def _is_word_and_mark(self, chunk: str) -> bool:
        """Say whether the chunk is a word and one mark, which the affix rules alone can split."""
        tokenizer = self._tokenizer
        return (
            self._is_word(chunk[:-1])
            and chunk not in self._rules
            and (tokenizer.find_prefix(chunk), tokenizer.find_suffix(chunk)) == (0, 1)
            and not (tokenizer.token_match and tokenizer.token_match(chunk))
        )

    def _load_rules(self, chunk: str) -> None:
        """Load the special cases that the chunk needs, since loading them all can take seconds."""
        parts = (chunk[start:end] for start, end in combinations(range(len(chunk) + 1), 2))
        for rule in self._unloaded.intersection(parts if len(self) < _FEW_CHUNKS else self._rules):
            self._tokenizer.add_special_case(rule, self._rules[rule])
            self._unloaded.remove(rule)


def _tokenizer(language: str) -> Tokenizer:
    # A bare vocabulary skips the word attributes that a blank pipeline would compute.
    rules = spacy_language(language).Defaults
    return Tokenizer(
        Vocab(),
        rules={},
        prefix_search=util.compile_prefix_regex(rules.prefixes).search if rules.prefixes else None,
        suffix_search=util.compile_suffix_regex(rules.suffixes).search if rules.suffixes else None,
        infix_finditer=util.compile_infix_regex(rules.infixes).finditer if rules.infixes else None,
        token_match=rules.token_match,
        url_match=rules.url_match,
        max_cache_size=0,
    )
