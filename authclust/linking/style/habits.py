"""The n-grams behind `style`'s views, found again in the two texts so that a person can see them.

Only an n-gram with a weight in both stored vectors is shown, so each one did count in the score.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from authclust.linking.evidence import Habit, Mark, Rate
from authclust.linking.pairs import Floats, Ints
from authclust.linking.style.families import FAMILIES, Family, Grams, Keys, Sequences, grams
from authclust.linking.style.spelling import Spans, place, spelt
from authclust.linking.style.tokens import tokenise
from authclust.linking.style.vectoriser import Vectoriser
from authclust.linking.style.vectors import Vectors
from authclust.linking.wordkinds import kind_of

_MOST_OF_A_KIND = 6
_MOST_OF_A_VIEW = 300
_MOST_RATES = 5
_RARE = 0.2
"""A habit is rare if no more than this share of the texts have it, or only the two."""
_LONGEST = 40


@dataclass(frozen=True)
class _Found:
    strength: float
    habit: Habit
    spans: tuple[Ints, Ints]
    """Its occurrences in each text, as rows of a start and an end among the characters read."""


class Habits:
    def __init__(
        self, space: Vectoriser, vectors: Sequence[Vectors], read: Sequence[str], language: str
    ) -> None:
        """`read` are two normalised texts. Each has one stored vector, or one for each piece."""
        self._space, self._vectors, self._language = space, vectors, language
        self.texts = int(space.size[0])
        self.words = float(vectors[0].lengths.sum()), float(vectors[1].lengths.sum())
        self._joined = "\0".join(read) + "\0"
        self._offsets = 0, len(read[0]) + 1
        self._reading = Sequences(tokenise(read), space.common)
        tokens = self._reading.tokens
        self._starts, self._ends = (np.zeros(len(self._joined) + 1, bool) for _ in range(2))
        self._starts[tokens.starts] = self._ends[tokens.ends] = True

    def rare(self) -> tuple[tuple[Habit, ...], list[list[Mark]]]:
        """The most telling habits of each kind, and their marks in each text as it was read."""
        found = [f for view in FAMILIES if not view.commonest for f in self._shared(view)]
        found.sort(key=lambda f: (-f.strength, -len(f.habit.text), f.habit.text))
        used = np.zeros(len(self._joined), bool)
        chosen: list[_Found] = []
        for one in found:
            spans = np.vstack(one.spans).tolist()
            full = sum(c.habit.kind == one.habit.kind for c in chosen) == _MOST_OF_A_KIND
            if not full and not any(used[start:end].any() for start, end in spans):
                chosen.append(one)
                for start, end in spans:
                    used[start:end] = True
        marks = [
            [Mark(a, b, c.habit.kind) for c in chosen for a, b in (c.spans[side] - offset).tolist()]
            for side, offset in enumerate(self._offsets)
        ]
        return tuple(one.habit for one in chosen), marks

    def rates(self) -> tuple[Rate, ...]:
        """The largest terms, for and against, of the cosine of the common words' frequencies."""
        found = self._grams(
            next(view for view in FAMILIES if view.read is Sequences.function_words)
        )
        keys, which = np.unique(found.keys, return_inverse=True)
        uses = np.array([np.bincount(which[found.owners == s], None, len(keys)) for s in (0, 1)])
        weights = self._weights(keys)
        products, per_thousand = (
            weights.prod(axis=0),
            1000 * uses.T / self._reading.tokens.lengths(),
        )
        order = np.argsort(-np.abs(products), kind="stable")
        much = (uses > 1) & (weights > 0)
        kinds = {True: np.flatnonzero(much.all(axis=0))}
        kinds[False] = np.flatnonzero(much.any(axis=0) & (products < 0))
        return tuple(
            Rate(
                word := self._joined[slice(*spans[0])],
                kind_of(word, self._language),
                (float(per_thousand[at, 0]), float(per_thousand[at, 1])),
                alike,
            )
            for alike, terms in kinds.items()
            for at in order[np.isin(order, terms)][:_MOST_RATES]
            if (spans := self._spelt(found, np.flatnonzero(which == at)))
        )

    def _shared(self, view: Family) -> Iterator[_Found]:
        space, found = self._space, self._grams(view)
        own = [np.unique(found.keys[found.owners == side], return_counts=True) for side in (0, 1)]
        keys, *which = np.intersect1d(own[0][0], own[1][0], return_indices=True)
        places = np.minimum(space.keys.searchsorted(keys), len(space.keys) - 1)
        # Texts added since the statistics were taken are not among the holders.
        holders = np.maximum(np.where(space.keys[places] == keys, space.frequencies[places], 0), 2)
        fewest = np.minimum(own[0][1][which[0]], own[1][1][which[1]])
        strength = np.log1p(fewest) * np.log((space.size[0] + 1) / holders)
        rare = (holders <= max(2, _RARE * space.size[0])) & (self._weights(keys) > 0).all(axis=0)
        order = np.argsort(-strength, kind="stable")
        for at in order[rare[order]][:_MOST_OF_A_VIEW]:
            uses = np.flatnonzero(found.keys == keys[at])
            if spans := self._spelt(found, uses):
                text, owners = self._joined[slice(*spans[0])], found.owners[uses]
                sides = np.array(spans)[owners == 0], np.array(spans)[owners == 1]
                habit = Habit(
                    text,
                    place(self._joined, spans, view),
                    kind_of(text, self._language),
                    (len(sides[0]), len(sides[1])),
                    int(holders[at]),
                )
                yield _Found(float(strength[at]), habit, sides)

    def _spelt(self, found: Grams, uses: Ints) -> Spans | None:
        return spelt(self._joined, np.column_stack((found.starts[uses], found.ends[uses])).tolist())

    def _grams(self, view: Family) -> Grams:
        """Those made of whole words and marks, since pieces of words tell a reader little."""
        found = Grams(*map(np.concatenate, zip(*grams(self._reading, view), strict=True)))
        legible = (found.owners >= 0) & (self._reading.tokens.codes[found.ends - 1] != 0)
        legible &= self._starts[found.starts] & self._ends[found.ends]
        legible &= found.ends - found.starts <= _LONGEST
        return Grams(*(column[legible] for column in found))

    def _weights(self, keys: Keys) -> Floats:
        """Each key's weight on each side, averaged over its stored vectors."""
        dense, rare = self._space.columns(keys)
        weights = np.zeros((2, len(keys)))
        for side, vectors in enumerate(self._vectors):
            sums = np.bincount(vectors.columns, vectors.weights, rare.max(initial=0) + 1)
            weights[side] = sums[rare] / len(vectors)
            weights[side, dense >= 0] = vectors.dense[:, dense[dense >= 0]].mean(axis=0)
        return weights
