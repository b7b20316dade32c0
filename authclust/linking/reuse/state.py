"""What is kept of each text, so that later ones can be compared with it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np

from authclust.linking.method import State
from authclust.linking.pairs import BoolArray, Floats, Ints
from authclust.linking.reuse.copies import may_be_copies, sketch
from authclust.linking.reuse.quotations import PASSAGE, windows
from authclust.linking.reuse.words import Hashes, HashSet, Words
from authclust.linking.shards import Columns, collect

_INNER = "inner."
# Wherever a passage starts, it holds one of the text's consecutive blocks of half its length.
_BLOCK = PASSAGE // 2


@dataclass(frozen=True)
class WordIndex:
    """The word hashes of consecutive texts, with the MinHash keys and blocks that find them."""

    hashes: Hashes
    counts: Ints
    sketches: Hashes
    blocks: Hashes

    @classmethod
    def of(cls, words: Words) -> Self:
        def indexed(part: Words) -> Columns:
            blocks = [hashes[place % _BLOCK == 0] for hashes, place in _blocks(part)]
            return sketch(part), Words.of(blocks).hashes

        found = collect(indexed(part) for _, part in words.parts())
        return cls(words.hashes, words.counts, *found.columns)

    def without(self, texts: BoolArray) -> Self:
        """Return the index with these texts blanked, since words can be guessed from hashes."""
        if not texts.any():
            return self
        hashes = np.where(np.repeat(texts, self.counts), np.uint32(0), self.hashes)
        return replace(self, hashes=hashes)

    def then(self, other: Self) -> Self:
        names = [field.name for field in fields(self)]
        return type(self)(*(np.concatenate([getattr(s, n) for s in (self, other)]) for n in names))


@dataclass(frozen=True)
class Roles:
    """What each text so far is: a copy or an original, a reference text, present or removed."""

    representative: Ints
    seniority: Ints
    reference: BoolArray
    present: BoolArray
    times: Floats
    hidden: Ints
    """What is ignored in the texts, as `finding.hidden` gives it."""

    def originals(self) -> Ints:
        """Return the positions of the texts that the inner method has, in its order."""
        return np.flatnonzero(self.representative == np.arange(len(self.representative)))

    def inner_positions(self) -> Ints:
        return np.searchsorted(self.originals(), self.representative)


@dataclass(frozen=True)
class ReuseState:
    """The fitted state of the search for shared text."""

    base: WordIndex
    """The texts of the last full link. These arrays are large, and never change."""
    added: WordIndex
    roles: Roles

    @classmethod
    def load(cls, state: State) -> Self:
        base, added, roles = (_under(f"{field.name}.", state) for field in fields(cls))
        return cls(WordIndex(**base), WordIndex(**added), Roles(**roles))

    def state(self, inner: State) -> State:
        state = {_INNER + name: array for name, array in inner.items()}
        for prefix, part in vars(self).items():
            state |= {f"{prefix}.{name}": array for name, array in vars(part).items()}
        return state

    def words(self, positions: Ints) -> list[Hashes]:
        """Return the word hashes of the texts at these rising positions."""
        texts, offset = [], 0
        for index in (self.base, self.added):
            here = positions[(positions >= offset) & (positions < offset + len(index.counts))]
            hashes, ends = np.asarray(index.hashes), np.cumsum(index.counts)[here - offset]
            starts = ends - index.counts[here - offset]
            texts += [hashes[start:end] for start, end in zip(starts, ends, strict=True)]
            offset += len(index.counts)
        return texts

    def may_share_passages(self, texts: Sequence[Hashes]) -> BoolArray:
        """Return which stored texts could hold a passage of these. None that does is missed."""
        found, given = np.zeros(len(self.roles.present), bool), Words.of(texts)
        if not texts:
            return found
        blocks = HashSet(np.unique(Words.of([hashes for hashes, _ in _blocks(given)]).hashes))
        edges = HashSet(np.sort(np.concatenate([w[0] for w in windows(given, inside=False)])))
        for offset, index in ((0, self.base), (len(self.base.counts), self.added)):
            hits = np.flatnonzero(blocks.holds(index.blocks))
            found[offset + np.cumsum(index.counts // _BLOCK).searchsorted(hits, "right")] = True
            for hashes, text, _, _ in windows(Words(index.hashes, index.counts), inside=False):
                found[offset + text[edges.holds(hashes)]] = True
        return found

    def may_be_copies(self, keys: Hashes) -> BoolArray:
        indexes = (self.base, self.added)
        return np.concatenate([may_be_copies(s.sketches, s.counts, keys) for s in indexes])


def inner_state(state: State) -> tuple[State, Ints]:
    """Return the wrapped method's state, and each text's position in it.

    A copy has its representative's position there.
    """
    return _under(_INNER, state), ReuseState.load(state).roles.inner_positions()


def ignored_spans(state: State, position: int) -> list[tuple[int, int]]:
    """Return the characters of a text that were ignored, since other texts have them too."""
    rows = ReuseState.load(state).roles.hidden
    return [(start, end) for start, end in rows[rows[:, 0] == position, 3:].tolist() if end]


def _under(prefix: str, state: State) -> State:
    return {name.removeprefix(prefix): state[name] for name in state if name.startswith(prefix)}


def _blocks(words: Words) -> Iterator[tuple[Hashes, Ints]]:
    for hashes, _, place in words.shingles(_BLOCK):
        yield (hashes >> np.uint64(32)).astype(np.uint32), place
