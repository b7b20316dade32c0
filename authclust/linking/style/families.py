"""The feature families. Each reads a text as a sequence of symbols, whose n-grams are counted.

Masking the content words follows Stamatatos (2017).
"""

from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from authclust.linking.pairs import BoolArray, Ints
from authclust.linking.style.kernels import LABEL_BITS, LABEL_MASK, ngram_keys
from authclust.linking.style.tokens import END, LOWER, SPACE, UPPER, Hashes, Tokens, mix

Keys = NDArray[np.uint32]
FAMILY_SHIFT = 28
"""A key is its family's position in `FAMILIES`, above this many bits of an n-gram's hash."""


class Symbols(NamedTuple):
    values: Hashes
    starts: Ints
    ends: Ints


@dataclass(frozen=True)
class Sequences:
    """What the families read in a batch of texts, given the corpus's commonest words."""

    tokens: Tokens
    common: Hashes = field(default_factory=lambda: np.zeros(0, np.uint64))

    def characters(self) -> Symbols:
        return self._by_character(self.tokens.codes)

    def letter_shapes(self) -> Symbols:
        kinds = self.tokens.kinds
        return self._by_character(np.where(kinds >= LOWER, kinds, self.tokens.codes))

    def words(self) -> Symbols:
        return self._by_token(self.tokens.words)

    def cased_words(self) -> Symbols:
        return self._by_token(self._cased)

    def content_words(self) -> Symbols:
        """By their stems, which brings a word's inflections together in many languages."""
        return self._by_token(self.tokens.stems, self._is_content & ~self._is_capitalised)

    def capitalised_words(self) -> Symbols:
        return self._by_token(self._cased, self._is_content & self._is_capitalised)

    def function_words(self) -> Symbols:
        return self._by_token(self._cased, ~self._is_content & self._is_word)

    def skeleton(self) -> Symbols:
        spaced = mix(self._cased, self._spaced)
        return self._by_token(np.where(self._is_content, self._shapes, spaced))

    def word_shapes(self) -> Symbols:
        return self._by_token(self._shapes)

    def punctuation(self) -> Symbols:
        """Marks, and the shape of the first word of each run of words."""
        return self._by_token(self._shapes, ~self._is_word | ~np.roll(self._is_word, 1))

    def openers(self) -> Symbols:
        """Each token that starts the text or follows a mark, together with that mark."""
        tokens = self.tokens
        values = mix(mix(np.roll(tokens.words, 1), self._spaced), self._cased)
        before = np.roll(tokens.starts, 1)
        starts = np.where(tokens.kinds[before] == END, tokens.starts, before)
        chosen = ~np.roll(self._is_word, 1)
        return Symbols(values[chosen], starts[chosen], tokens.ends[chosen])

    def edges(self) -> Symbols:
        """A text's first two tokens and its last three, each with its place."""
        tokens = self.tokens
        ends = np.flatnonzero(tokens.kinds[tokens.starts] == END)
        firsts = np.append(0, ends[:-1] + 1)
        chosen = np.column_stack((firsts, firsts + 1, ends - 3, ends - 2, ends - 1))
        within = (chosen >= firsts[:, None]) & (chosen < ends[:, None])
        places, chosen = np.nonzero(within)[1].astype(np.uint64), chosen[within]
        return Symbols(
            mix(tokens.words[chosen], places), tokens.starts[chosen], tokens.ends[chosen]
        )

    def rhythm(self) -> Symbols:
        """Each word's length, and each mark with the rough number of words since the last."""
        tokens, marks = self.tokens, np.flatnonzero(~self._is_word)
        values = np.minimum(tokens.ends - tokens.starts, 14).astype(np.uint64)
        gaps = np.round(2 * np.log2(np.diff(marks, prepend=-1))).astype(np.uint64)
        values[marks] = mix(tokens.words[marks], gaps)
        return self._by_token(values)

    @cached_property
    def _is_word(self) -> BoolArray:
        return self.tokens.is_word

    @cached_property
    def _is_content(self) -> BoolArray:
        return self._is_word & ~np.isin(self.tokens.words, self.common)

    @cached_property
    def _is_capitalised(self) -> BoolArray:
        capitalised: BoolArray = self.tokens.kinds[self.tokens.starts] == UPPER
        return capitalised

    @cached_property
    def _spaced(self) -> Hashes:
        return (self.tokens.kinds[self.tokens.starts - 1] <= SPACE).astype(np.uint64)

    @cached_property
    def _case(self) -> Hashes:
        tokens = self.tokens
        return (tokens.kinds[tokens.starts] * 16 + tokens.kinds[tokens.ends - 1]).astype(np.uint64)

    @cached_property
    def _cased(self) -> Hashes:
        return mix(self.tokens.words, self._case)

    @cached_property
    def _shapes(self) -> Hashes:
        return mix(np.where(self._is_word, self._case << 8, self.tokens.words), self._spaced)

    def _by_character(self, values: Hashes) -> Symbols:
        places = np.arange(len(values) + 1)
        return Symbols(values, places[:-1], places[1:])

    def _by_token(self, values: Hashes, chosen: BoolArray | slice = slice(None)) -> Symbols:
        return Symbols(values[chosen], self.tokens.starts[chosen], self.tokens.ends[chosen])


@dataclass(frozen=True)
class Family:
    name: str
    read: Callable[[Sequences], Symbols]
    sizes: tuple[int, ...]
    carries: Literal["habit", "topic", "both"]
    weight: float
    """Its part in the candidate score."""
    _: KW_ONLY
    idf_power: float = 0
    """The power of inverse document frequency that weighs a shared n-gram."""
    commonest: int = 0
    """If set, compare the standardised frequencies of this many n-grams instead (Cosine Delta)."""


# The families that are weighted by IDF come first, and then those of Cosine Delta.
FAMILIES = (
    Family("character 4-grams", Sequences.characters, (4,), "both", 0.35, idf_power=1),
    Family("capitalised words", Sequences.capitalised_words, (1,), "topic", 0.25, idf_power=1),
    Family("content words", Sequences.content_words, (1,), "topic", 0.25, idf_power=1),
    Family("word pairs", Sequences.words, (2,), "both", 0.15, idf_power=0.75),
    Family("function-word patterns", Sequences.skeleton, (1, 2), "habit", 0.15, idf_power=0.5),
    Family("openers", Sequences.openers, (1,), "habit", 0.15, idf_power=0.5),
    Family("word shapes", Sequences.word_shapes, (1, 2, 3, 4), "habit", 0.25, idf_power=0.5),
    Family("punctuation", Sequences.punctuation, (1, 2, 3, 4), "habit", 0.17, idf_power=0.5),
    Family("first and last words", Sequences.edges, (1,), "habit", 0.1, idf_power=1),
    Family("function words", Sequences.function_words, (1,), "habit", 0.15, commonest=300),
    Family("letter shapes", Sequences.letter_shapes, (2, 4), "habit", 0.12, commonest=400),
    Family("rhythm", Sequences.rhythm, (1,), "habit", 0.17, commonest=100),
)


class Grams(NamedTuple):
    """Occurrences of n-grams: each one's key, text, and span in the batch's characters."""

    keys: Keys
    owners: Ints
    starts: Ints
    ends: Ints


def grams(sequences: Sequences, family: Family) -> Iterator[Grams]:
    """Yield a family's n-grams with their places, one size at a time."""
    values, starts, ends = family.read(sequences)
    owners = sequences.tokens.owners[starts]
    for size in family.sizes:
        packed = _packed(family, values, owners, np.arange(len(values)), (size,))
        keys, first = (packed >> LABEL_BITS).astype(np.uint32), packed & LABEL_MASK
        yield Grams(keys, owners[first], starts[first], ends[first + size - 1])


def keys_and_owners(sequences: Sequences, family: Family) -> Ints:
    """Return a number for each of a family's n-grams: its key above `LABEL_BITS`, then its text."""
    values, starts, _ = family.read(sequences)
    owners = sequences.tokens.owners[starts]
    return _packed(family, values, owners, owners, family.sizes)


def _packed(
    family: Family, values: Hashes, owners: Ints, labels: Ints, sizes: tuple[int, ...]
) -> Ints:
    packed = ngram_keys(values, owners, labels, np.array(sizes), 1, FAMILY_SHIFT)
    packed |= FAMILIES.index(family) << FAMILY_SHIFT + LABEL_BITS
    return packed
