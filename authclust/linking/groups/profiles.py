"""Author profiles: each group's texts, pooled into chunks and featurised as `style` does.

Among many groups, each is one chunk, as in profile-based attribution (Stamatatos 2009). A few
groups cannot show what is usual, so each is then split into chunks of whole texts, and two groups'
similarities are the means over their pairs of chunks.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import median_low
from typing import Any, Self

import numpy as np
from scipy import sparse

from authclust.linking.blocks import slices
from authclust.linking.groups.reading import REFERENCE, Owned, digest
from authclust.linking.pairs import BoolArray, Float32Array, Ints, pair_ends, pair_key
from authclust.linking.style.cohort import BLENDS
from authclust.linking.style.featuriser import Featuriser
from authclust.linking.style.similarities import (
    ENCODER_COSINE,
    ENCODER_SCORE,
    LEVELS,
    SCORES,
    VALUE_NAMES,
    Documents,
)
from authclust.linking.style.tokens import normalise

ENOUGH_CHUNKS = 160
_MOST_CHUNKS_A_GROUP = 24
_MOST_REFERENCES = 1000
_CELLS = 1 << 18
_LONG, _NEVER_CUT = 3, 1_200
"""A text is cut to so many times its group's median length, or else to so many characters."""
_MOST_CHARACTERS, _SHORTEST_CUT = 2_000_000, 200
"""In a group of more characters than this, every text is cut, but none to under the second."""

SUMMARY_NAMES = ("n-grams", "habits", "encoder", "encoder's cosine", "level")
"""Fixed weightings of a pair's similarities. The last two are not normalised by the cohort."""
_SUMMARIES = np.zeros((len(VALUE_NAMES), len(SUMMARY_NAMES)), np.float32)
_SUMMARIES[SCORES, :2] = np.column_stack((BLENDS.sum(axis=0), BLENDS[1]))[SCORES] / 2
_SUMMARIES[ENCODER_SCORE, 2], _SUMMARIES[ENCODER_COSINE, 3], _SUMMARIES[LEVELS, 4] = 0.7, 4, 0.5


def summaries(values: Float32Array) -> Float32Array:
    """Reduce the last axis from a pair's similarities to the summaries of `SUMMARY_NAMES`."""
    reduced: Float32Array = np.arcsinh(values @ _SUMMARIES)
    return reduced


def compressed(values: Float32Array) -> dict[str, Float32Array]:
    """Name the similarities along the last axis, and compress their long tails for a network."""
    return dict(zip(VALUE_NAMES, np.arcsinh(np.moveaxis(values, -1, 0)), strict=True))


@dataclass(frozen=True)
class Profiles:
    """The groups that have anything to read, numbered by their texts and not by the caller."""

    featuriser: Featuriser
    added: Documents
    """The chunks that came after the featuriser was fitted."""
    owners: Ints
    """For each chunk, the number of its profile, or `REFERENCE`."""
    positions: Ints
    """For each profile, the caller's position of its group."""
    texts: Ints
    """For each profile, how many texts were read."""
    lengths: Float32Array
    """For each chunk, its number of words."""

    @classmethod
    def fit(cls, owned: Owned) -> Self | None:
        """Return `None` if no group can be read, or if there are fewer than two chunks."""
        plain = normalised(owned)
        references = sorted(plain.pop(REFERENCE, []), key=digest)[:_MOST_REFERENCES]
        chunks, owners, positions = _chunks(plain, len(plain), references)
        if len(chunks) < 2 or not plain:
            return None
        featuriser = Featuriser.fit(chunks)
        texts = np.array([len(plain[position]) for position in positions.tolist()], np.int64)
        lengths = featuriser.documents.vectors.lengths
        return cls(featuriser, featuriser.transform([]), owners, positions, texts, lengths)

    def extended(self, owned: Owned, present: BoolArray) -> Self:
        """Add further groups' profiles. `present` says which earlier profiles still count."""
        plain = normalised(owned)
        chunks, owners, positions = _chunks(plain, self.fitted_count, [])
        absent = np.flatnonzero(~np.append(present, True)[self.owners])
        new = self.featuriser.transform(chunks, absent=absent)
        texts = np.array([len(plain[position]) for position in positions.tolist()], np.int64)
        return replace(
            self,
            added=Documents.join([self.added, new]),
            owners=np.append(self.owners, owners + len(self)),
            positions=np.append(self.positions, positions),
            texts=np.append(self.texts, texts),
            lengths=np.append(self.lengths, new.vectors.lengths),
        )

    def __len__(self) -> int:
        return len(self.positions)

    @property
    def fitted_count(self) -> int:
        """The number of profiles that the statistics were learnt from."""
        return int(self.owners[: len(self.featuriser.documents)].max()) + 1

    @property
    def words(self) -> Float32Array:
        """For each profile, how many words were read."""
        return np.bincount(self.owners + 1, self.lengths)[1:].astype(np.float32)

    def chunks(self, profiles: Ints | Sequence[int]) -> Ints:
        return np.flatnonzero(np.isin(self.owners, profiles))

    def documents(self, chunks: Ints) -> Documents:
        """Return the features of rising `chunks`."""
        return self.featuriser.comparer(self.added).documents(chunks)

    def compare(self, rows: Documents, columns: Documents) -> Iterator[tuple[Ints, Float32Array]]:
        """Yield blocks of rows, each with its similarities, shape (n_rows, n_columns, n_values)."""
        comparer = self.featuriser.comparer()
        for block in slices(len(rows), max(_CELLS // max(len(columns), 1), 16)):
            at = np.arange(block.start, block.stop)
            yield at, np.moveaxis(comparer.tile(rows[at], columns), 0, -1)

    def by_profile(
        self, first: Ints, second: Ints, values: Float32Array
    ) -> tuple[Ints, Ints, Float32Array]:
        """Average the similarities of pairs of chunks for each pair of different profiles."""
        one, other = self.owners[first], self.owners[second]
        low, high = np.minimum(one, other), np.maximum(one, other)
        across = (low != high) & (low != REFERENCE)
        keys, which = np.unique(pair_key(low, high)[across], return_inverse=True)
        return *pair_ends(keys), averaging(which, len(keys)) @ values[across]


def averaging(owners: Ints, size: int) -> Any:
    """Return the sparse matrix, of shape (size, n_rows), that averages each owner's rows."""
    shares = (1 / np.bincount(owners)[owners]).astype(np.float32)
    return sparse.csr_array((shares, (owners, np.arange(len(owners)))), (size, len(owners)))


def normalised(owned: Owned) -> dict[int, list[str]]:
    """Return what is read of each owner's texts, for the owners who have anything to read."""
    plain = {
        owner: [read for text in texts if text and (read := normalise(text))]
        for owner, texts in owned.items()
    }
    return {owner: texts for owner, texts in plain.items() if texts}


def _chunks(
    plain: dict[int, list[str]], groups: int, references: Sequence[str]
) -> tuple[list[str], Ints, Ints]:
    """Return the chunks in hash order, their profiles, and the position of each profile."""
    count = min(-(-ENOUGH_CHUNKS // max(groups, 1)), _MOST_CHUNKS_A_GROUP)
    chunks = [(text, REFERENCE) for text in references]
    chunks += [(chunk, owner) for owner, own in plain.items() for chunk in _split(own, count)]
    chunks.sort(key=lambda chunk: digest(chunk[0]))
    positions = list(dict.fromkeys(owner for _, owner in chunks if owner != REFERENCE))
    numbers = {REFERENCE: REFERENCE} | {position: at for at, position in enumerate(positions)}
    owners = np.array([numbers[owner] for _, owner in chunks], np.int64)
    return [text for text, _ in chunks], owners, np.array(positions, np.int64)


def _split(texts: Sequence[str], count: int) -> list[str]:
    """Pool texts into up to `count` chunks of about one length."""
    texts = _evened(sorted(texts, key=digest))
    if len(texts) <= count:
        return texts
    members: list[list[int]] = [[] for _ in range(count)]
    sizes = [0] * count
    for at in sorted(range(len(texts)), key=lambda at: -len(texts[at])):
        shortest = sizes.index(min(sizes))
        members[shortest].append(at)
        sizes[shortest] += len(texts[at])
    return [" ".join(texts[at] for at in sorted(own)) for own in members]


def _evened(texts: Sequence[str]) -> list[str]:
    """Cut the middle out of a text that is much longer than its group's others.

    It may be a pasted article, which would otherwise fill the profile.
    """
    usual = median_low(map(len, texts))
    most = min(max(_LONG * usual, _NEVER_CUT), max(_MOST_CHARACTERS // len(texts), _SHORTEST_CUT))
    return [t if len(t) <= most else f"{t[: most - most // 4]} {t[-most // 4 :]}" for t in texts]
