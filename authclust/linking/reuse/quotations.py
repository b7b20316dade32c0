"""Passages that two or more texts hold word for word.

Footers, signatures and letterheads are shorter than quotations, so fewer words make a passage near
the start or the end of a text. A greeting or a sign-off of up to four words is never one.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from authclust.linking.pairs import BoolArray, Ints
from authclust.linking.reuse.words import HashSet, Shingles, Span, Words, runs
from authclust.linking.shards import blockwise, distinct, in_order

PASSAGE = 40
"""The fewest words that make a passage anywhere in a text."""
NEAR_EDGE = 8
"""The fewest among its first or last `EDGE` words."""
AT_EDGE = 5
"""The fewest that make one as its very first or last words."""
EDGE = PASSAGE + NEAR_EDGE

_GOES_ON = re.compile(r"[\w,][^\S\n]*\w")


class Held(NamedTuple):
    """What one text shares."""

    ranges: list[Span]
    """Its shared words that are no evidence of its style."""
    credited: dict[int, int]
    """How many shared words it has from each representative. No word counts twice."""


def windows(words: Words, *, inside: bool = True) -> Iterator[tuple[Shingles, Ints, Ints, int]]:
    """Yield each run of words that would be a passage if another text had it too.

    They come in batches: their hashes, their texts, their places there, and their one size.
    Without `inside`, only those near the edges come.
    """
    for start, part in words.parts():
        for hashes, text, place, size in _windows(part, inside):
            yield hashes, start + text, place, size


def _windows(words: Words, inside: bool) -> Iterator[tuple[Shingles, Ints, Ints, int]]:
    if inside:
        yield from ((*batch, PASSAGE) for batch in words.shingles(PASSAGE))
    edges, skipped = words.edges(EDGE)
    for hashes, text, place in edges.shingles(NEAR_EDGE):
        is_whole = (skipped[text] == 0) | (place <= EDGE - NEAR_EDGE) | (place >= EDGE)
        place = place + skipped[text] * (place >= EDGE)
        yield hashes[is_whole], text[is_whole], place[is_whole], NEAR_EDGE
    for size in range(AT_EDGE, NEAR_EDGE):
        text = np.flatnonzero(words.counts >= size)
        for place in (np.zeros_like(text), words.counts[text] - size):
            yield words.at(text, place, size), text, place, size


def find_quotations(
    words: Words, rank: Ints, may_be_source: Callable[[int, int], bool]
) -> dict[int, Held]:
    """Find what each text shares. A passage's holder of lowest `rank` represents it.

    Texts of negative rank take no part. A text that others quote whole keeps the words that only
    those have, if it `may_be_source` of each.
    """
    which, text, place, size = _shared(words, rank >= 0)
    holdings = np.unique(which << 32 | text)
    holder, starts = holdings & 0xFFFFFFFF, np.flatnonzero(np.diff(holdings >> 32, prepend=-1))
    holders = np.diff(starts, append=len(holdings))
    lowest = np.minimum.reduceat(rank[holder], starts) if len(starts) else starts
    order = np.flatnonzero(holders[which] > 1)
    order = order[np.argsort(text[order], kind="stable")]
    texts, firsts = np.unique(text[order], return_index=True)
    hits = dict(zip(texts.tolist(), np.split(order, firsts[1:]), strict=False))
    by_rank, each = np.zeros(rank.max(initial=0) + 2, np.int64), words.each()
    by_rank[rank] = np.arange(len(rank))  # The spare last place takes the rank -1.

    def quoting(at: int, own: Ints) -> list[int]:
        """The longer texts that hold all of this one."""
        longest = own[size[own] == size[own].max()]
        rarest = which[longest[np.argmin(holders[which[longest]])]]
        others = holder[starts[rarest] : starts[rarest] + holders[rarest]].tolist()
        whole = each[at].tobytes()
        return [t for t in others if len(each[t]) > len(each[at]) and whole in each[t].tobytes()]

    held = {}
    for at, own in hits.items():
        shared, credited = np.zeros(words.counts[at], bool), {}
        by_source = defaultdict(list)
        for source, start, length in zip(
            *(c.tolist() for c in (lowest[which[own]], place[own], size[own])), strict=True
        ):
            by_source[source].append(slice(start, start + length))
        for source in sorted(by_source):
            before = int(shared.sum())
            for stretch in by_source[source]:
                shared[stretch] = True
            # Holders of a footer often agree on a word or two before it, which is no new passage.
            if source != rank[at] and (fresh := int(shared.sum()) - before) >= NEAR_EDGE:
                credited[int(by_rank[source])] = fresh
        if (
            shared.all()
            and (quoters := quoting(at, own))
            and all(may_be_source(at, t) for t in quoters)
        ):
            theirs = np.sort(np.concatenate([np.unique(which[hits[t]]) for t in quoters]))
            among_them = theirs.searchsorted(which[own], "right") - theirs.searchsorted(which[own])
            shared[:] = False
            for hit in own[holders[which[own]] > 1 + among_them].tolist():
                shared[place[hit] : place[hit] + size[hit]] = True
        held[at] = Held(list(zip(*(ends.tolist() for ends in runs(shared)), strict=True)), credited)
    return held


def is_opening_phrase(text: str, words: Span, characters: Span) -> bool:
    """Whether a short passage only begins a sentence that goes on, which is a habit."""
    rest = text[characters[1] - 1 :]
    return words[0] == 0 and words[1] < NEAR_EDGE and bool(_GOES_ON.match(rest))


def _shared(words: Words, taking_part: BoolArray) -> Ints:
    """Return four rows on the windows that recur: which each is, its text, place and size."""
    every = in_order(hashes[taking_part[text]] for hashes, text, _, _ in windows(words))
    repeated = distinct(blockwise(lambda own, before: (own[own == before],), every[1:], every[:-1]))
    del every
    found = [np.zeros((4, 0), np.int64)]
    if len(repeated):
        wanted = HashSet(repeated)
        for hashes, text, place, size in windows(words):
            hit = np.flatnonzero(wanted.holds(hashes) & taking_part[text])
            which = np.searchsorted(repeated, hashes[hit])
            found.append(np.array([which, text[hit], place[hit], np.full(len(hit), size)]))
    return np.hstack(found)
