"""Group copies under representatives. MinHash (Broder 1997) says which texts to compare."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain

import numpy as np

from authclust.linking.pairs import BoolArray, Ints
from authclust.linking.reuse.letters import BASE
from authclust.linking.reuse.likeness import SHORTEST_NEAR_COPY, copied_words, notes_in_template
from authclust.linking.reuse.words import Hashes, HashSet, Words
from authclust.linking.shards import in_order

_BANDS = 32
_AGREEING = 3
# These two bound the work for each text, however many texts look like it.
_BUCKET, _TRIES = 8, 3
_TEXTS_AT_ONCE = 20_000
_EMPTY = np.iinfo(np.uint64).max


def sketch(words: Words) -> Hashes:
    """Return MinHash keys of shape (n_texts, 32), 0 for none. Texts that are alike share many."""
    keys = np.zeros((len(words.counts), _BANDS), np.uint32)
    for hashes, text, _ in words.shingles(3):
        if len(text):
            batch = keys[text[0] : text[-1] + 1]
            least = np.full(2 * batch.size, _EMPTY, np.uint64)
            bins = (hashes >> np.uint64(32)).astype(np.int64) & (2 * _BANDS - 1)
            np.minimum.at(least, (text - text[0]) * 2 * _BANDS + bins, hashes)
            left, right = least.reshape(-1, _BANDS, 2).transpose(2, 0, 1)
            batch[:] = (left * np.uint64(BASE) + right) >> np.uint64(32)
            batch[(left == _EMPTY) & (right == _EMPTY)] = 0
    # One or two words make no shingle, so the first word stands in.
    tiny = (words.counts > 0) & (words.counts < 3)
    keys[tiny, 0] = words.hashes[(np.cumsum(words.counts) - words.counts)[tiny]] | 1
    return keys


def may_be_copies(sketches: Hashes, counts: Ints, keys: Hashes) -> BoolArray:
    """Return which texts have enough of the `keys` to be worth comparing."""
    return _enough(_holding(sketches, keys), counts)


def _holding(sketches: Hashes, keys: Hashes) -> BoolArray:
    """Return which cells of the sketches are among the keys, in batches that bound memory."""
    wanted = HashSet(np.unique(keys[keys != 0]))
    batches = np.array_split(sketches, len(sketches) // _TEXTS_AT_ONCE + 1)
    return np.concatenate([wanted.holds(batch) for batch in batches])


def _enough(holding: BoolArray, counts: Ints) -> BoolArray:
    agreeing = holding.sum(axis=1)
    enough: BoolArray = agreeing >= np.where(counts < SHORTEST_NEAR_COPY, 1, _AGREEING)
    return enough


def find_copies(words: Words, sketches: Hashes, order: Ints) -> tuple[Ints, Ints]:
    """Return each text's representative (itself if it is no copy), and how many words it copies.

    The texts are taken in `order`. A text is compared with the representative and never with a copy
    alone, so chains of edits cannot drift.
    """
    representative = np.arange(len(words.counts))
    copied = np.zeros(len(words.counts), np.int64)
    keys = in_order([sketches.ravel()])
    repeated = _holding(sketches, keys[1:][keys[1:] == keys[:-1]])
    suspect, texts = _enough(repeated, words.counts), words.each()
    # A key that only one text has can bring no other to it, and would cost a bucket.
    groups, members = _Groups(texts, sketches * repeated), defaultdict(list)
    for text in order[suspect[order]].tolist():
        representative[text], copied[text] = groups.find(text)
        groups.add(text, int(representative[text]), int(copied[text]))
        members[int(representative[text])].append(text)
    for own in members.values():
        if len(own) > 2 and (notes := notes_in_template([texts[text] for text in own])):
            first: dict[bytes, int] = {}
            for text, note in zip(own, notes, strict=True):
                source = first.setdefault(note, text)
                copied[text] = 0 if source == text else copied_words(texts[text], texts[source])
                representative[text] = source if copied[text] else text
    return representative, copied


class _Groups:
    """The groups of copies so far, found again by their representatives' MinHash keys."""

    def __init__(self, texts: Sequence[Hashes], sketches: Hashes) -> None:
        self._texts, self._sketches = texts, sketches
        self._buckets: dict[int, tuple[int, ...]] = {}
        self._identical: dict[bytes, tuple[int, int]] = {}
        self._longest: dict[int, int] = {}

    def add(self, text: int, representative: int, copied: int) -> None:
        words = self._texts[text]
        if len(words) > len(self._texts[self._longest.setdefault(representative, representative)]):
            self._longest[representative] = text
        if text == representative:
            copied = len(words)
            for key in self._keys(text):
                self._buckets[key] = (*self._buckets.get(key, ()), text)[-_BUCKET:]
        if copied:
            self._identical.setdefault(words.tobytes(), (representative, copied))

    def find(self, text: int) -> tuple[int, int]:
        words = self._texts[text]
        if known := self._identical.get(words.tobytes()):
            return known
        votes = Counter(chain.from_iterable(self._buckets.get(key, ()) for key in self._keys(text)))
        for other, agreeing in votes.most_common(_TRIES):
            if agreeing >= _AGREEING and (copied := copied_words(words, self._texts[other])):
                # Or a bare footer would gather every note that was later written above it.
                longest = self._longest[other]
                if longest == other or copied_words(words, self._texts[longest]):
                    return other, copied
        return text, 0

    def _keys(self, text: int) -> list[int]:
        return [key for key in self._sketches[text].tolist() if key]
