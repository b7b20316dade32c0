"""Decide what is read of each group: its texts, less the copies and passages that are shared."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from authclust.linking.method import Text
from authclust.linking.pairs import BoolArray, Ints, Pairs
from authclust.linking.reuse import additions, finding
from authclust.linking.reuse.state import ReuseState, Roles, WordIndex
from authclust.linking.reuse.words import Span, Words

Groups = Sequence[Sequence[Text]]
Owned = Mapping[int, Sequence[Text | None]]
"""Texts by the position of their group. See `Reading.texts`."""

REFERENCE = -1
"""The owner of a reference text, which is in no group."""

# Anybody may post "Thank you!", and a copy so short connects nobody.
_FEWEST_SHARED_WORDS = 5


@dataclass(frozen=True)
class TextIndex:
    """The hashed words of the texts read so far, in which later texts' passages are looked up."""

    memory: ReuseState
    owners: Ints
    """For each text, the position of its group, or `REFERENCE`."""


@dataclass(frozen=True)
class Reading:
    texts: dict[int, list[Text | None]]
    """By owner, each text with its shared passages ignored, or `None` if it is a copy."""
    shared: Pairs
    """The pairs of groups that have text in common. The score is the share of the holder's."""
    index: TextIndex

    @classmethod
    def of(cls, groups: Groups, background: Sequence[Text] = ()) -> Self:
        """Read a whole corpus. The result does not depend on the order of groups or texts."""
        given = dict(enumerate([background, *groups], REFERENCE))
        texts, owners, places = _in_hash_order(given)
        words = Words.read([text.text for text in texts])
        shelf = WordIndex.of(words)
        found = finding.compare(texts, words, shelf.sketches, dated=True)
        # Reference texts were ranked last above. Later texts need not take their place.
        nobody = np.zeros(len(texts), bool)
        hidden = finding.hidden(found.held, found.spans, 0, 0)
        seniority = finding.seniority(words.counts)
        roles = Roles(
            found.representative, seniority, nobody, ~nobody, finding.times(texts), hidden
        )
        index = TextIndex(ReuseState(shelf, WordIndex.of(Words.of([])), roles), owners)
        read = _unshared(given, places, found.spans, index)
        return cls(read, _between_groups(found.edges, index, since=0), index)

    @classmethod
    def after(cls, index: TextIndex, groups: Groups, present: BoolArray) -> Self:
        """Read further groups, which take the positions after those that `present` describes.

        What they share with an earlier text is left out of them alone, so that nothing changes
        for the earlier groups. The result holds only the new groups and their pairs.
        """
        given = dict(enumerate(groups, len(present)))
        texts, owners, places = _in_hash_order(given)
        roles, kept = index.memory.roles, np.append(present, True)[index.owners]
        # The copies of a text that has gone now stand for themselves.
        sources = np.where(kept[roles.representative], roles.representative, np.arange(len(kept)))
        memory = replace(index.memory, roles=replace(roles, representative=sources, present=kept))
        memory, spans, edges = additions.add(memory, Pairs.empty(), texts, kept, frozen=True)
        index = TextIndex(memory, np.append(index.owners, owners))
        read = _unshared(given, places, spans, index)
        return cls(read, _between_groups(edges, index, since=len(present)), index)


def digest(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="surrogatepass")).digest()


def _in_hash_order(given: dict[int, Sequence[Text]]) -> tuple[list[Text], Ints, list[int]]:
    """Return every text, its owner and its place there, by its hash and then by its group's."""
    rows = []
    for owner, texts in given.items():
        digests = [digest(text.text) for text in texts]
        whole = hashlib.sha256(b"".join(sorted(digests))).digest()
        rows += [(own + whole, owner, place) for place, own in enumerate(digests)]
    rows.sort()
    return (
        [replace(given[owner][place], reference=owner == REFERENCE) for _, owner, place in rows],
        np.array([owner for _, owner, _ in rows], np.int64),
        [place for *_, place in rows],
    )


def _unshared(
    given: dict[int, Sequence[Text]],
    places: Sequence[int],
    spans: Sequence[Sequence[Span]],
    index: TextIndex,
) -> dict[int, list[Text | None]]:
    """Read the index's last texts. One of a set of copies is kept, unless several groups hold it,
    since nobody knows then whose style it shows."""
    owners, sources = index.owners, index.memory.roles.representative
    kept = sources == np.arange(len(owners))
    kept[sources[(owners != owners[sources]) & (owners != REFERENCE)]] = False
    read: dict[int, list[Text | None]] = {owner: [None] * len(own) for owner, own in given.items()}
    for at, (place, own) in enumerate(zip(places, spans, strict=True), len(owners) - len(places)):
        if kept[at]:
            text = given[int(owners[at])][place]
            read[int(owners[at])][place] = replace(text, ignored=(*text.ignored, *own))
    return read


def _between_groups(edges: Pairs, index: TextIndex, *, since: int) -> Pairs:
    """Sum the texts' shared words for each pair of groups that has a group from `since` on."""
    owners, memory = index.owners, index.memory
    totals = np.bincount(owners + 1, np.append(memory.base.counts, memory.added.counts))[1:]
    holders = np.where(edges.details["first_holds"] > 0, edges.first, edges.second)
    ends = owners[holders].tolist(), owners[edges.first + edges.second - holders].tolist()
    held: Counter[tuple[int, int]] = Counter()
    for pair, words in zip(zip(*ends, strict=True), edges.details["words"], strict=True):
        if REFERENCE < min(pair) < max(pair) >= since and words >= _FEWEST_SHARED_WORDS:
            held[pair] += int(words)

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
