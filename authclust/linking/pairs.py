"""Scored pairs of documents, as parallel arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Float32Array = NDArray[np.float32]
Int8Array = NDArray[np.int8]
BoolArray = NDArray[np.bool_]

_RANKED_AT_ONCE = 1 << 19


def pair_key(first: Ints, second: Ints) -> Ints:
    """Return one number for each pair, which sorts by `first` and then by `second`."""
    return first << 32 | second


def pair_ends(keys: Ints) -> tuple[Ints, Ints]:
    """Undo `pair_key`."""
    return keys >> 32, keys & 0xFFFFFFFF


@dataclass(frozen=True)
class Pairs:
    """Pairs of document positions, with `first < second`."""

    first: Ints
    second: Ints
    score: Floats
    proposed: BoolArray
    """Whether the method would join the two."""
    details: Mapping[str, Floats] = field(default_factory=dict)
    """Further numbers for each pair, stored as properties of its edge."""

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, chosen: BoolArray | Ints | slice) -> Self:
        return type(self)(
            self.first[chosen],
            self.second[chosen],
            self.score[chosen],
            self.proposed[chosen],
            {name: values[chosen] for name, values in self.details.items()},
        )

    @classmethod
    def empty(cls) -> Self:
        nobody = np.zeros(0, np.int64)
        return cls(nobody, nobody, np.zeros(0), np.zeros(0, bool))

    @classmethod
    def union(cls, parts: Sequence[Self]) -> Self:
        """Each pair once, in position order. Of repeats, a proposed one wins, then the first."""
        parts = [part for part in parts if len(part)]
        if not parts:
            return cls.empty()
        pairs = cls(
            np.concatenate([part.first for part in parts]),
            np.concatenate([part.second for part in parts]),
            np.concatenate([part.score for part in parts]),
            np.concatenate([part.proposed for part in parts]),
            {name: np.concatenate([p.details[name] for p in parts]) for name in parts[0].details},
        )
        keys = pairs.keys()
        order = np.lexsort((~pairs.proposed, keys))
        return pairs[order[np.unique(keys[order], return_index=True)[1]]]

    def keys(self) -> Ints:
        """One number for each pair, for set operations."""
        return pair_key(self.first, self.second)

    def best_first(self) -> Ints:
        """The order of falling score. Ties go by position, so never by name or time of arrival."""
        return np.lexsort((self.keys(), -self.score))

    def among_best(self, neighbours: int, *, since: int = 0) -> BoolArray:
        """Which pairs are among the `neighbours` best of any document from `since` on."""
        best, size = np.zeros(len(self), bool), int(self.second.max(initial=0)) + 1
        step = size // (len(self) // _RANKED_AT_ONCE + 1) + 1
        for start in range(since, size, step):
            one, other = (
                (start <= end) & (end < start + step) for end in (self.first, self.second)
            )
            order = np.flatnonzero(one | other)
            order = order[self[order].best_first()]
            ends = np.column_stack((self.first[order], self.second[order])).ravel()
            by_end = np.flatnonzero(np.column_stack((one[order], other[order])))
            by_end = by_end[np.argsort(ends[by_end], kind="stable")]
            sizes = np.bincount(ends[by_end] - start)
            rank = np.arange(len(by_end)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
            best[order[by_end[rank < neighbours] // 2]] = True
        return best


def grid(pairs: Pairs, rows: Ints, columns: Ints, values: Floats | None = None) -> Floats:
    """The scores, or other `values`, of each row with each column; NaN where there is no pair."""
    wanted = pair_key(np.minimum.outer(rows, columns), np.maximum.outer(rows, columns))
    kept = np.flatnonzero(np.isin(pairs.first, rows) | np.isin(pairs.second, rows))
    keys = pairs[kept].keys()
    order = np.argsort(keys)
    keys = np.append(keys[order], -1)
    scores = np.append((pairs.score if values is None else values)[kept[order]], np.nan)
    places = np.searchsorted(keys[:-1], wanted)
    return np.where(keys[places] == wanted, scores[places], np.nan)
