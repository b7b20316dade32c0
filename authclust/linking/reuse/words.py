"""Texts as arrays of word hashes, and the way back from words to characters."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from authclust.core.spool import Lazy
from authclust.linking.blocks import slices
from authclust.linking.pairs import BoolArray, Ints
from authclust.linking.reuse.letters import BASE, GAP, LETTER, SILENT, letters_for
from authclust.linking.shards import map_shards

Hashes = NDArray[np.uint32]
Shingles = NDArray[np.uint64]
Span = tuple[int, int]

# Work on this many characters or words at once, so that it stays in the processor's cache.
_BATCH = 1 << 16
# A letter's place in its word counts modulo this.
_PLACES = 1 << 10
_TEXTS_A_TASK = 1024
_MOST_SIEVE_BITS = 24


@dataclass(frozen=True)
class Words:
    """The words of many texts, end to end."""

    hashes: Hashes
    counts: Ints

    @classmethod
    def read(cls, texts: Sequence[str]) -> Self:
        tasks = Lazy(texts.__getitem__, slices(len(texts), _TEXTS_A_TASK) or [slice(0)])
        return cls(*map_shards(_read, tasks, name="Reading words", total=len(tasks)).columns)

    @classmethod
    def of(cls, texts: Sequence[Hashes]) -> Self:
        counts = np.array([len(text) for text in texts], np.int64)
        return cls(np.concatenate([np.zeros(0, np.uint32), *texts]), counts)

    def each(self) -> Sequence[Hashes]:
        ends = np.cumsum(self.counts)
        starts = ends - self.counts
        return Lazy(lambda at: self.hashes[starts[at] : ends[at]], range(len(ends)))

    def parts(self) -> Iterator[tuple[int, Self]]:
        """Yield some texts at a time, at least once, with the position of the first."""
        done = 0
        for block in slices(len(self.counts), _TEXTS_A_TASK) or [slice(0, 0)]:
            counts = self.counts[block]
            yield block.start, type(self)(self.hashes[done : (done := done + counts.sum())], counts)

    def edges(self, size: int) -> tuple[Self, Ints]:
        """Return each text's first and last `size` words, and how many lie between them."""
        kept = np.minimum(self.counts, 2 * size)
        skipped, place = self.counts - kept, places(kept)
        place += np.repeat(skipped, kept) * (place >= size)
        place += np.repeat(np.cumsum(self.counts) - self.counts, kept)
        return type(self)(self.hashes[place], kept), skipped

    def at(self, text: Ints, place: Ints, size: int) -> Shingles:
        """Return a hash of the `size` words from each of these places."""
        starts = (np.cumsum(self.counts) - self.counts)[text] + place
        hashes = np.full(len(text), size, np.uint64)
        for step in range(size):
            hashes = (hashes + self.hashes[starts + step]) * np.uint64(BASE)
        return hashes

    def shingles(self, size: int) -> Iterator[tuple[Shingles, Ints, Ints]]:
        """Yield every run of `size` words, in batches: its hash, its text and its place there."""
        done = 0
        for batch in _batches(self.counts):
            counts = self.counts[batch]
            hashes = shingles(self.hashes[done : done + counts.sum()], size)
            done += counts.sum()
            fitting = np.maximum(counts - size + 1, 0)
            place = places(fitting)
            text = np.repeat(np.arange(batch.start, batch.stop), fitting)
            yield hashes[np.repeat(np.cumsum(counts) - counts, fitting) + place], text, place


def _read(texts: Sequence[str]) -> tuple[Hashes, Ints]:
    hashes, counts = [np.zeros(0, np.uint32)], [np.zeros(0, np.int64)]
    sizes = np.array([len(text) + 1 for text in texts], np.int64)
    for batch in _batches(sizes):
        found, starts, _ = locate("\n".join(texts[batch]))
        hashes.append(found)
        counts.append(np.diff(np.searchsorted(starts, np.cumsum(sizes[batch])), prepend=0))
    return np.concatenate(hashes), np.concatenate(counts)


def shingles(words: Hashes, size: int) -> Shingles:
    """Return the hash of each run of `size` words, built by doubling."""
    if len(words) < size:
        return np.zeros(0, np.uint64)
    if size == 1:
        return words.astype(np.uint64) * np.uint64(BASE)
    half = size // 2
    halves = shingles(words, half)
    hashes = halves[:-half] * np.uint64(pow(BASE, half, 2**64)) + halves[half:]
    return (hashes[:-1] + words[size - 1 :]) * np.uint64(BASE) if size % 2 else hashes


def places(counts: Ints) -> Ints:
    """Count 0, 1, 2… within each of the groups that have these sizes."""
    return np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)


def runs(flags: BoolArray) -> tuple[Ints, Ints]:
    """Return where each run of true flags starts and ends."""
    padded = np.concatenate(([False], flags, [False]))
    edges = np.flatnonzero(padded[1:] != padded[:-1])
    return edges[::2], edges[1::2]


def covered(starts: Ints, size: int, total: int) -> BoolArray:
    """Return which of `total` words lie in a run of `size` from one of the distinct `starts`."""
    steps = np.zeros(total + 1, np.int32)
    steps[starts] += 1
    steps[starts + size] -= 1
    return np.cumsum(steps[:-1]) > 0


def among(values: NDArray[Any], ordered: NDArray[Any]) -> BoolArray:
    """Do as `np.isin` does, for a second array that is already sorted."""
    if not len(ordered):
        return np.zeros(values.shape, bool)
    found: BoolArray = ordered.take(np.searchsorted(ordered, values), mode="clip") == values
    return found


class HashSet:
    """Sorted hashes, in which a whole corpus's can be looked up."""

    def __init__(self, ordered: NDArray[Any]) -> None:
        self._ordered = ordered
        # Most are not there, and a table of leading bits turns them away faster than a search.
        bits = min(len(ordered).bit_length() + 6, _MOST_SIEVE_BITS)
        self._shift = ordered.dtype.type(8 * ordered.itemsize - bits)
        self._sieve = np.zeros(1 << bits, bool)
        self._sieve[ordered >> self._shift] = True

    def holds(self, hashes: NDArray[Any]) -> BoolArray:
        found: BoolArray = self._sieve[hashes >> self._shift]
        likely = found.nonzero()
        found[likely] = among(hashes[likely], self._ordered)
        return found


def locate(text: str) -> tuple[Hashes, Ints, Ints]:
    """Return each word's hash, and the offsets at which it starts and ends."""
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32).astype(np.int64)
    letters = letters_for(codes)
    kinds = letters.kind.take(codes)
    sounded = np.flatnonzero(kinds != SILENT)
    kinds = kinds.take(sounded)
    follows = np.concatenate(([False], (kinds[1:] == LETTER) & (kinds[:-1] == LETTER)))
    in_word = np.flatnonzero(kinds != GAP)
    offsets = sounded.take(in_word)
    first = np.flatnonzero(~follows.take(in_word))
    if not len(first):
        return np.zeros(0, np.uint32), first, first
    codes = codes.take(offsets)
    lengths = letters.length.take(codes)
    place = np.cumsum(lengths, dtype=np.int64) - lengths
    sizes = np.diff(first, append=len(codes))
    place -= np.repeat(place[first], sizes)
    terms = letters.hash.take(codes) * _powers().take(place & (_PLACES - 1))
    hashes = np.add.reduceat(terms, first) * np.uint64(BASE) >> np.uint64(32)
    return hashes.astype(np.uint32), offsets[first], offsets[first + sizes - 1] + 1


def character_spans(text: str, ranges: Iterable[Span]) -> list[Span]:
    """Turn ranges of words into offsets, with the punctuation that belongs to no other word."""
    _, starts, ends = locate(text)
    spans = []
    for first, stop in ranges:
        start, end = int(starts[first]), int(ends[stop - 1])
        before = text[ends[first - 1] if first else 0 : start]
        after = text[end : starts[stop] if stop < len(starts) else len(text)]
        if first:
            before = before[_clinging(before, unless=("Ps", "Pi")) :]
        if stop < len(starts):
            theirs = _clinging(after[::-1], unless=("Pe", "Pf", "Po", "Mn", "Mc"))
            after = after[: len(after) - theirs]
        spans.append((start - len(before.lstrip()), end + len(after.rstrip())))
    return spans


def _clinging(gap: str, *, unless: tuple[str, ...]) -> int:
    """Return how much of a gap goes with the word before it. With no space, categories decide."""
    if space := re.search(r"\s", gap):
        return space.start()
    parting = (at for at, mark in enumerate(gap) if unicodedata.category(mark) in unless)
    return next(parting, len(gap))


@cache
def _powers() -> Shingles:
    return np.array([pow(BASE, place, 2**64) for place in range(_PLACES)], np.uint64)


def _batches(sizes: Ints) -> Iterator[slice]:
    cuts = np.flatnonzero(np.diff((np.cumsum(sizes) - sizes) // _BATCH, prepend=-1))
    return (slice(start, stop) for start, stop in pairwise([*cuts.tolist(), len(sizes)]))
