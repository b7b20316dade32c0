"""What each code point adds to a word, whatever its case, accents or Unicode form."""

import sys
import unicodedata
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from authclust.text.scripts import is_unspaced

BASE = 0x9E3779B97F4A7C15
"""The base of the polynomial hashes, which wrap at 64 bits."""

_UNSEEN, SILENT, GAP, LETTER, WORD = range(5)
"""A silent character is skipped, a gap ends a word, and some letters are a word each."""

_APOSTROPHES = "'`´ʹʻʼ‘’‚‛′＇"


class Letters(NamedTuple):
    """Indexed by code point. One may stand for several letters: `ß` has the hash of `ss`."""

    kind: NDArray[np.uint8]
    hash: NDArray[np.uint64]
    length: NDArray[np.uint8]


def letters_for(codes: NDArray[Any]) -> Letters:
    """Return the table, filled in for these code points. All of Unicode would take seconds."""
    table = _table()
    for code in np.unique(codes[table.kind.take(codes) == _UNSEEN]).tolist():
        kind, plain = _fold(chr(code))
        table.hash[code] = sum(ord(part) * BASE**at for at, part in enumerate(plain)) % 2**64
        table.length[code] = len(plain)
        table.kind[code] = kind
    return table


@cache
def _table() -> Letters:
    size = sys.maxunicode + 1
    return Letters(np.zeros(size, np.uint8), np.zeros(size, np.uint64), np.zeros(size, np.uint8))


def _fold(character: str) -> tuple[int, str]:
    if character in _APOSTROPHES:
        return SILENT, ""
    category = unicodedata.category(character)
    if category[0] not in "LMN" and category != "Cf":
        return GAP, ""
    # Accents go too, since Greek and French lose them in capitals.
    folded = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    plain = "".join(filter(_is_sounded, folded))
    if not plain:
        return SILENT, ""
    return (WORD if is_unspaced(plain[0]) else LETTER), plain


def _is_sounded(character: str) -> bool:
    if unicodedata.category(character)[0] != "M":
        return character.isalnum()
    # What is left of the marks are the vowels of Indic scripts.
    return not (
        unicodedata.combining(character)
        or is_unspaced(character)
        or unicodedata.name(character, "").startswith(("VARIATION", "COMBINING"))
    )
