"""Texts as arrays of code points and tokens, for any script, with no language resources."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from authclust.linking.method import Text
from authclust.linking.pairs import BoolArray, Ints
from authclust.linking.style.pasted import pasted_spans
from authclust.text.entities import unescaped
from authclust.text.scripts import is_unspaced

Hashes = NDArray[np.uint64]

MOST_CHARACTERS = 24_000
"""Of a longer text, this much is read, in evenly spaced passages."""
_PASSAGES = 12

# Control codes, soft hyphens, zero-width and direction marks, and the byte-order mark.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff]"
)

# Kinds of character. From HAN on they are scripts written without spaces: a character is a token.
END, SPACE, MARK, LOWER, UPPER, DIGIT, HAN, HIRAGANA, SYLLABIC = range(9)

MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def normalise(text: Text) -> str:
    """Return what `style` reads of a text, which is the same however the file was saved.

    The ignored spans, and pasted code, logs and tables, are left out.
    """
    visible = _INVISIBLE.sub("", unescaped(_without(text.text, text.ignored)))
    plain = " ".join(unicodedata.normalize("NFKC", visible).split())
    if pasted := pasted_spans(plain):
        plain = " ".join(_without(plain, pasted).split())
    if len(plain) <= MOST_CHARACTERS:
        return plain
    size = MOST_CHARACTERS // _PASSAGES
    starts = np.linspace(0, len(plain) - size, _PASSAGES).astype(int)
    return " ".join(plain[start : start + size - 1].strip() for start in starts)


def _without(text: str, spans: Sequence[tuple[int, int]]) -> str:
    kept, position = [], 0
    for start, end in sorted(spans):
        kept.append(text[position:start])
        position = max(position, end)
    return " ".join([*kept, text[position:]])


def mix(earlier: Hashes, later: Hashes) -> Hashes:
    """A hash of two values in order. Its high half is the well-mixed one."""
    mixed = earlier >> np.uint64(29)
    mixed ^= earlier
    mixed += later
    mixed *= MULTIPLIER
    return mixed


@dataclass(frozen=True)
class Tokens:
    """A batch of normalised texts, each followed by an END character, which is a token too."""

    codes: Hashes
    kinds: NDArray[np.uint8]
    owners: Ints
    """For each character, its text's position in the batch."""
    starts: Ints
    ends: Ints
    words: Hashes
    """For each token, a hash of its lower-case form."""
    stems: Hashes
    """The same, of its first five characters."""

    @property
    def is_word(self) -> BoolArray:
        return self.kinds[self.starts] >= LOWER

    def lengths(self) -> NDArray[np.float32]:
        """Each text's length in words, of which an unspaced character is about a half."""
        kinds = self.kinds[self.starts]
        worth = np.select([kinds == SYLLABIC, kinds >= HAN, kinds >= LOWER], [0.25, 0.5, 1])
        return np.bincount(self.owners[self.starts], worth).astype(np.float32)


def tokenise(texts: Sequence[str]) -> Tokens:
    """Split normalised texts into words (runs of letters and digits) and single marks."""
    codes = np.frombuffer(("\0".join(texts) + "\0").encode("utf-32-le"), np.uint32).astype(np.intp)
    present = np.flatnonzero(np.bincount(codes))
    table = np.zeros((2, present[-1] + 1), np.uint64)
    table[:, present] = np.array([_describe(code) for code in present.tolist()]).T
    kinds, lowered = table[0].astype(np.uint8)[codes], table[1][codes]

    joins = (kinds >= LOWER) & (kinds <= DIGIT)
    continues = np.append(False, joins[1:] & joins[:-1])
    starts = np.flatnonzero((kinds != SPACE) & ~continues)
    ends = np.flatnonzero((kinds != SPACE) & ~np.append(continues[1:], False)) + 1

    # A word's hash is the sum of its letters' hashes, each mixed with its place in the word.
    runs = np.flatnonzero(~continues)
    places = np.arange(len(codes)) - np.repeat(runs, np.diff(runs, append=len(codes)))
    letters = mix(mix(lowered * MULTIPLIER, places.view(np.uint64)), lowered)
    letters[kinds == SPACE] = 0
    owners = np.repeat(np.arange(len(texts)), [len(text) + 1 for text in texts])
    words = np.add.reduceat(letters, starts)
    letters[places >= 5] = 0
    stems = np.add.reduceat(letters, starts)
    return Tokens(codes.view(np.uint64), kinds, owners, starts, ends, words, stems)


@cache
def _describe(code: int) -> tuple[int, int]:
    """A character's kind, and the code of its lower-case form."""
    character = chr(code)
    category = unicodedata.category(character)
    if character in "\0 ":
        kind = SPACE if code else END
    elif category[0] == "N":
        kind = DIGIT
    elif category[0] in "LM" and is_unspaced(character):
        script = unicodedata.name(character).split()[0]
        kind = {"CJK": HAN, "HIRAGANA": HIRAGANA}.get(script, SYLLABIC)
    elif category[0] in "LM":
        kind = UPPER if category in ("Lu", "Lt") else LOWER
    else:
        kind = MARK
    return kind, ord(character.casefold()[0])
