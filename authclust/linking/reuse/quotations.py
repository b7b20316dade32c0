"""Passages that two or more texts hold word for word."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from authclust.linking.pairs import BoolArray, Ints
from authclust.linking.reuse.words import Shingles, Span, Words, among, runs

PASSAGE = 40
"""The fewest words that make a passage."""

_SIEVE_BITS = 24


class Held(NamedTuple):
    """What one text shares."""

    ranges: list[Span]
    """Its shared words."""
    credited: dict[int, int]
    """How many of them it has from each representative. No word counts twice."""


def find_quotations(words: Words, rank: Ints, wanted: BoolArray) -> dict[int, Held]:
    """Find what each `wanted` text shares. A passage's holder of lowest `rank` represents it.

    Texts of negative rank take no part.
    """
    by_rank = dict(zip(rank.tolist(), range(len(rank)), strict=True))
    held = {}
    for text, stretches in groupby(_stretches(words, rank, wanted), itemgetter(0)):
        by_source = defaultdict(list)
        for _, source, start, end in stretches:
            by_source[source].append(slice(start, end))
        shared = np.zeros(words.counts[text], bool)
        credited = {}
        for source in sorted(by_source):
            fresh = 0
            for stretch in by_source[source]:
                fresh += int(np.count_nonzero(~shared[stretch]))
                shared[stretch] = True
            # Holders of a footer often agree on a word or two before it, which is no new passage.
            if source != rank[text] and fresh >= PASSAGE // 2:
                credited[by_rank[source]] = fresh
        starts, ends = runs(shared)
        held[text] = Held(list(zip(starts.tolist(), ends.tolist(), strict=True)), credited)
    return held


def _stretches(words: Words, rank: Ints, wanted: BoolArray) -> Iterator[tuple[int, ...]]:
    """Yield each run of shared words: its text, the lowest rank that holds it, start and end."""
    repeated = _repeated(words, rank)
    if not len(repeated):
        return
    # Most shingles occur once, and a table of leading bits turns them away faster than a search.
    shift = np.uint64(64 - _SIEVE_BITS)
    sieve = np.zeros(1 << _SIEVE_BITS, bool)
    sieve[repeated >> shift] = True
    lowest, highest = np.full(len(repeated), rank.max()), np.full(len(repeated), 0)
    hits = []
    for hashes, text, place in words.shingles(PASSAGE):
        hit = np.flatnonzero(sieve[hashes >> shift] & (rank[text] >= 0))
        hit = hit[among(hashes[hit], repeated)]
        which, text = np.searchsorted(repeated, hashes[hit]), text[hit]
        np.minimum.at(lowest, which, rank[text])
        np.maximum.at(highest, which, rank[text])
        hits.append(np.array([which, text, place[hit]], np.int32)[:, wanted[text]])
    for batch in hits:
        which, text, place = batch[:, lowest[batch[0]] != highest[batch[0]]]
        if len(which):
            source = lowest[which]
            breaks = (np.diff(text) != 0) | (np.diff(source) != 0) | (np.diff(place) != 1)
            first, last = np.append(True, breaks), np.append(breaks, True)
            rows = (text[first], source[first], place[first], place[last] + PASSAGE)
            yield from zip(*(column.tolist() for column in rows), strict=True)


def _repeated(words: Words, rank: Ints) -> Shingles:
    every, filled = np.empty(len(words.hashes), np.uint64), 0
    for hashes, text, _ in words.shingles(PASSAGE):
        taken = hashes[rank[text] >= 0]
        every[filled : filled + len(taken)] = taken
        filled += len(taken)
    every = every[:filled]
    every.sort()
    return every[runs(every[1:] == every[:-1])[0]]
