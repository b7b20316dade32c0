"""N-grams as 64-bit hashes, which are the same in every process and need no vocabulary."""

from collections.abc import Collection
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_REMEMBERED_TERMS = 500_000


class TermHasher(dict[str, int]):
    """Hashes strings, and remembers them because most recur."""

    def __call__(self, terms: Collection[str]) -> Hashes:
        if len(self) > _REMEMBERED_TERMS:
            self.clear()
        return np.fromiter(map(self.__getitem__, terms), np.uint64, len(terms))

    def __missing__(self, term: str) -> int:
        value = self[term] = int.from_bytes(blake2b(term.encode(), digest_size=8).digest())
        return value


def code_points(text: str) -> Hashes:
    return np.frombuffer(text.encode("utf-32-le"), "<u4").astype(np.uint64)


def ngrams(units: Hashes, n: int) -> Hashes:
    """One hash for each run of `n` characters or terms."""
    runs = max(len(units) - n + 1, 0)
    hashes = units[:runs]
    for offset in range(1, n):
        hashes = hashes * _MULTIPLIER + units[offset : offset + runs]
    return hashes
