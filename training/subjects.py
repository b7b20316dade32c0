"""Find texts on the same subjects, so that corpora can be drawn in which strangers really share
a vocabulary, and the tone that goes with it."""

import re

import numpy as np
from scipy import sparse

from authclust.tuning.sampling import Pool, Sampler, pool_of

_CHARACTERS = 4000
_LEAST_FREQUENCY = 5
# A subject is the centre of so many texts, lest one text's own author be all that is near it.
_CENTRE_TEXTS = 20


class Subjects:
    def __init__(self, pool: Pool) -> None:
        self._rows = [(text, author) for author, texts in enumerate(pool) for text in texts]
        numbers: dict[str, int] = {}
        bags = [
            [numbers.setdefault(word, len(numbers)) for word in _words(text)]
            for text, _ in self._rows
        ]
        columns = np.concatenate(bags).astype(int)
        frequencies = np.bincount(columns)[columns]
        idf = np.log(len(bags) / frequencies) * (frequencies >= _LEAST_FREQUENCY)
        words = sparse.csr_array((idf, columns, np.cumsum([0, *map(len, bags)])))
        self._words = sparse.diags_array(((words * words).sum(axis=1) + 1) ** -0.5) @ words

    def pool(self, count: int, size: float, sampler: Sampler) -> Pool:
        """About `size` texts on `count` subjects, by whoever wrote them."""
        chosen: set[int] = set()
        for seed in sampler.random.integers(len(self._rows), size=count).tolist():
            chosen.update(self._nearest(self._nearest([seed], _CENTRE_TEXTS), round(size / count)))
        return pool_of(self._rows[at] for at in chosen)

    def _nearest(self, rows: list[int], count: int) -> list[int]:
        similarities = self._words @ self._words[rows].sum(axis=0)
        nearest: list[int] = np.argsort(-similarities, kind="stable")[:count].tolist()
        return nearest


def _words(text: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"\w{4,}", text[:_CHARACTERS].lower())))
