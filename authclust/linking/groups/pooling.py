"""From groups of texts to the pooled pieces that are compared, without the text they share."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from authclust.linking.method import Text
from authclust.linking.pairs import Ints, Pairs
from authclust.linking.reuse import SharedText, find_shared_text
from authclust.linking.style.tokens import normalise

Groups = Sequence[Sequence[Text]]

BACKGROUND = -1
"""The owner of a reference text."""

# A few groups cannot show what is usual, so each is dealt into pieces until there are enough.
ENOUGH_PIECES, _MOST_PIECES = 160, 24
_MOST_BACKGROUND = 1000
# Anybody may post "Thank you!", and a copy so short connects nobody.
_FEWEST_SHARED_WORDS = 5


@dataclass(frozen=True)
class Pools:
    """Pieces come in an order that depends on the texts alone."""

    pieces: list[str]
    owners: Ints
    """For each piece, its group's position or `BACKGROUND`."""
    questioned: list[str]
    """What is left to read of each questioned text, which may be nothing."""
    shared: Pairs
    """Text in common. Each questioned text is a group here, numbered after the real ones."""

    @classmethod
    def of(
        cls, groups: Groups, background: Sequence[Text] = (), questioned: Sequence[Text] = ()
    ) -> Self:
        texts, owners = _in_order([*groups, *([text] for text in questioned)], background)
        found = find_shared_text(texts)
        read: dict[int, list[str]] = {}
        for at in _readable(found, owners, len(groups)).tolist():
            source = int(found.representative[at])
            spans = (*texts[source].ignored, *found.spans[source])
            if plain := normalise(replace(texts[source], ignored=spans)):
                read.setdefault(int(owners[at]), []).append(plain)
        asked = ["".join(read.pop(len(groups) + at, ())) for at in range(len(questioned))]
        pieces = [(text, BACKGROUND) for text in read.pop(BACKGROUND, [])[:_MOST_BACKGROUND]]
        count = min(-(-ENOUGH_PIECES // max(len(read), 1)), _MOST_PIECES)
        pieces += [(piece, owner) for owner, own in read.items() for piece in _dealt(own, count)]
        pieces.sort(key=lambda piece: _digest(piece[0]))
        return cls(
            [text for text, _ in pieces],
            np.array([owner for _, owner in pieces], np.int64),
            asked,
            _between_groups(found.edges, texts, owners),
        )

    def texts(self, count: int) -> list[str]:
        """All that is read of each of the `count` groups, one piece a paragraph."""
        parts: dict[int, list[str]] = {}
        for piece, owner in zip(self.pieces, self.owners.tolist(), strict=True):
            parts.setdefault(owner, []).append(piece)
        return ["\n\n".join(parts.get(group, ())) for group in range(count)]


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="surrogatepass")).digest()


def _in_order(groups: Groups, background: Sequence[Text]) -> tuple[list[Text], Ints]:
    """Every text and its owner, by the text's hash and then by its group's."""
    rows = []
    for owner, texts in enumerate([background, *groups], BACKGROUND):
        digests = [_digest(text.text) for text in texts]
        whole = hashlib.sha256(b"".join(sorted(digests))).digest()
        for digest, text in zip(digests, texts, strict=True):
            rows.append((digest + whole, owner, replace(text, reference=owner == BACKGROUND)))
    rows.sort(key=lambda row: row[0])
    return [text for *_, text in rows], np.array([owner for _, owner, _ in rows], np.int64)


def _readable(found: SharedText, owners: Ints, groups: int) -> Ints:
    """Every questioned text, and one of each set of copies unless several owners hold it:
    nobody knows then whose style it shows."""
    source = found.representative
    contested = source[(owners != owners[source]) & (owners != BACKGROUND)]
    positions = np.arange(len(owners))
    return np.flatnonzero((source == positions) & ~np.isin(source, contested) | (owners >= groups))


def _dealt(texts: Sequence[str], count: int) -> list[str]:
    """Whole texts in up to `count` pieces of about one length."""
    count = min(count, len(texts))
    hands: list[list[int]] = [[] for _ in range(count)]
    sizes = [0] * count
    for at in sorted(range(len(texts)), key=lambda at: -len(texts[at])):
        lightest = sizes.index(min(sizes))
        hands[lightest].append(at)
        sizes[lightest] += len(texts[at])
    return [normalise(Text(" ".join(texts[at] for at in sorted(hand)))) for hand in hands]


def _between_groups(edges: Pairs, texts: Sequence[Text], owners: Ints) -> Pairs:
    """Documents' shared text, summed by pair of groups. The score is the holder's share."""
    first_holds = edges.details["first_holds"] > 0
    holders = np.where(first_holds, edges.first, edges.second)
    sources = edges.first + edges.second - holders
    held: Counter[tuple[int, int]] = Counter()
    # A holder's length, counted as its shared words are, is known from its share.
    lengths = np.array([len(text.text.split()) for text in texts], float)
    lengths[holders] = edges.details["words"] / edges.score
    totals = np.bincount(owners - BACKGROUND, lengths)[-BACKGROUND:]
    rows = zip(owners[holders], owners[sources], edges.details["words"], strict=True)
    for holder, source, words in rows:
        if holder != source and words >= _FEWEST_SHARED_WORDS:
            held[int(holder), int(source)] += int(words)

    table = []
    for one, other in sorted({(min(pair), max(pair)) for pair in held}):
        holds = (held[one, other], -totals[one]) >= (held[other, one], -totals[other])
        count = held[one, other] + held[other, one]
        table.append((one, other, count / totals[one if holds else other], count, holds))
    first, second, share, shared, holding = np.array(table, float).reshape(-1, 5).T
    return Pairs(
        first.astype(np.int64),
        second.astype(np.int64),
        np.minimum(share, 1),
        np.zeros(len(table), bool),
        {"words": shared, "first_holds": holding},
    )
