"""The relative frequencies of the commonest words, which Cosine Delta standardises."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from authclust.linking.pairs import Floats
from authclust.text.scripts import UNSPACED_RANGES

WORDS = 300
"""By default, this many of the commonest words are compared."""

# Marks that combine with a letter belong to its word, and `\w` leaves them out.
_WORD = re.compile(
    rf"[{UNSPACED_RANGES}]|(?:(?![{UNSPACED_RANGES}])[\w\u0300-\u036f\u0900-\u0963\u0966-\u0dff])+|\S"
)


def tokens_of(text: str, *, marks: bool = True) -> Counter[str]:
    found = _WORD.findall(text.casefold())
    return Counter(found if marks else (token for token in found if token[0].isalnum()))


def commonest(counts: Iterable[Counter[str]], most: int) -> list[str]:
    """Words are ranked by how many texts have them, so that no one text's subject gets in."""
    spread, total = Counter[str](), Counter[str]()
    for own in counts:
        spread.update(own.keys())
        total.update(own)
    return sorted(total, key=lambda word: (-spread[word], -total[word], word))[:most]


def frequencies(counts: Iterable[Counter[str]], words: Sequence[str]) -> Floats:
    """Return each word's share of each text's tokens, of shape (n_texts, n_words)."""
    rows = [np.array([own.get(word, 0) for word in words]) / (own.total() or 1) for own in counts]
    return np.array(rows, float).reshape(len(rows), len(words))


def moments(table: Floats) -> Floats:
    """Return the words' means and deviations. A word that never varies then counts for nothing."""
    deviations = table.std(axis=0)
    return np.array([table.mean(axis=0), np.where(deviations > 1e-12, deviations, np.inf)])


def units(rows: Floats) -> Floats:
    scaled: Floats = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12)
    return scaled
