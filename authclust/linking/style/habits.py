"""The rare n-grams that two sides share, found again in their texts so that a person can see them.

Only an n-gram with a weight in both sides' stored vectors is shown, so each did count in the score.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from authclust.linking.evidence import Habit, Mark
from authclust.linking.pairs import Floats, Ints
from authclust.linking.style.families import FAMILIES, Family, Grams, Keys, Sequences, grams
from authclust.linking.style.origins import Source, best_example
from authclust.linking.style.rates import chance_of_excess
from authclust.linking.style.spelling import Shown, shown, spelt
from authclust.linking.style.tokens import tokenise
from authclust.linking.style.vectoriser import Vectoriser
from authclust.linking.style.vectors import Vectors
from authclust.linking.wordkinds import kind_of

_MOST_OF_A_KIND = 5
_MOST_OF_A_FAMILY = 300
_RARE = 0.2
"""A habit is rare if no more than this share of the texts have it, or only the two."""
_RARE_AMONG_MANY, _FEW_HOLDERS = 0.05, 10
"""Two documents have no others' counts to be tested against, so the share is then lower."""
_VERY_RARE = 0.02
_CHANCE = 0.01
_LONGEST = 40
_SHORT = 700
"""Sides of more words than this, by their geometric mean, share single rare words by chance."""


class Side(NamedTuple):
    """One document, or a group's documents, and their stored vectors."""

    sources: Sequence[Source]
    vectors: Vectors

    @property
    def words(self) -> float:
        return float(self.vectors.lengths.sum())


class _Found(NamedTuple):
    strength: float
    habit: Habit
    spans: Ints
    """Its occurrences in the joined texts, of shape (n_uses, 2)."""


class Habits:
    """Finds what both sides write and few other texts do."""

    def __init__(
        self, vectoriser: Vectoriser, sides: Sequence[Side], others: Sequence[str]
    ) -> None:
        """`others` are normalised texts by other writers, of which there may be none."""
        self._others = " ".join(others)
        self._others_in_lower_case = self._others.lower()
        self._vectoriser, self._sides = vectoriser, sides
        self._sources = [source for side in sides for source in side.sources]
        read = [source.read for source in self._sources]
        self._joined = "\0".join(read) + "\0"
        self._offsets = np.cumsum([0, *(len(text) + 1 for text in read)])
        self._second = self._offsets[len(sides[0].sources)]
        self._sequences = Sequences(tokenise(read), vectoriser.common)
        self._short = sides[0].words * sides[1].words <= _SHORT**2

    def rare(self) -> tuple[tuple[Habit, ...], dict[Source, list[Mark]]]:
        """Return the most telling habits of each kind, and their marks in each text as read."""
        found = [one for family in FAMILIES if not family.commonest for one in self._shared(family)]
        found.sort(key=lambda one: (-one.strength, -len(one.habit.text), one.habit.text))
        used = np.zeros(len(self._joined), bool)
        habits: list[Habit] = []
        marks: dict[Source, list[Mark]] = {source: [] for source in self._sources}
        for _, habit, spans in found:
            full = sum(other.kind == habit.kind for other in habits) == _MOST_OF_A_KIND
            if full or any(used[start:end].any() for start, end in spans):
                continue
            uses: list[list[tuple[Source, int, int]]] = [[], []]
            for start, end in spans.tolist():
                used[start:end] = True
                at = int(self._offsets.searchsorted(start, "right")) - 1
                source, offset = self._sources[at], int(self._offsets[at])
                marks[source].append(Mark(start - offset, end - offset, habit.kind))
                uses[int(start >= self._second)].append((source, start - offset, end - offset))
            habits.append(replace(habit, examples=(best_example(uses[0]), best_example(uses[1]))))
        return tuple(habits), marks

    def _shared(self, family: Family) -> Iterator[_Found]:
        vectoriser, found = self._vectoriser, self._grams(family)
        second, size = found.starts >= self._second, vectoriser.size[0]
        own = [np.unique(found.keys[chosen], return_counts=True) for chosen in (~second, second)]
        keys, *which = np.intersect1d(own[0][0], own[1][0], return_indices=True)
        places = np.minimum(vectoriser.keys.searchsorted(keys), len(vectoriser.keys) - 1)
        # Texts added since the statistics were taken are not among the holders.
        known = vectoriser.keys[places] == keys
        holders = np.maximum(np.where(known, vectoriser.frequencies[places], 0), 2)
        fewest = np.minimum(own[0][1][which[0]], own[1][1][which[1]])
        strength = np.log1p(fewest) * np.log((size + 1) / holders)
        rare = (holders <= max(2, _RARE * size)) & (self._weights(keys) > 0).all(axis=0)
        if not self._others:
            rare &= holders <= max(_FEW_HOLDERS, _RARE_AMONG_MANY * size)
        rare &= self._short | (fewest > 1)
        order = np.argsort(-strength, kind="stable")
        for at in order[rare[order]][:_MOST_OF_A_FAMILY]:
            uses = slice(
                found.keys.searchsorted(keys[at]), found.keys.searchsorted(keys[at], "right")
            )
            spans = spelt(
                self._joined, np.column_stack((found.starts[uses], found.ends[uses])).tolist()
            )
            seen = shown(self._joined, spans, family) if spans else None
            if spans is None or seen is None:
                continue
            habit = self._habit(seen, int(holders[at]))
            # One family reads a content word as its shape, and a comma beside one is no habit.
            shape = family.read is Sequences.skeleton
            if habit.kind == "content words" and (shape or "," in self._joined[slice(*spans[0])]):
                continue
            repeated = fewest[at] > 1 or (seen.striking and _very_rare(habit, size))
            if repeated and (
                family.read is Sequences.edges or self._beyond_chance(habit, spans[0])
            ):
                yield _Found(float(strength[at]), habit, np.array(seen.spans))

    def _beyond_chance(self, habit: Habit, span: Sequence[int]) -> bool:
        """Whether both sides use it clearly more than others do, since long texts share much."""
        if not self._others:
            return (
                self._short or " " not in habit.text or _very_rare(habit, self._vectoriser.size[0])
            )
        gram = " " * (self._joined[span[0] - 1] in " \0") + self._joined[slice(*span)]
        # Longer words that begin alike are counted too, which can only hide a habit.
        others = (
            self._others.count(gram)
            if habit.place
            else self._others_in_lower_case.count(gram.lower())
        )
        sizes = self._second, len(self._joined) - self._second
        return all(
            chance_of_excess(uses, size, others, len(self._others)) < _CHANCE
            for uses, size in zip(habit.uses, sizes, strict=True)
        )

    def _habit(self, seen: Shown, holders: int) -> Habit:
        text, language = self._joined[slice(*seen.spans[0])], self._sources[0].text.language
        first = sum(int(start < self._second) for start, _ in seen.spans)
        uses = first, len(seen.spans) - first
        return Habit(text, seen.place, kind_of(text, language), uses, holders)

    def _grams(self, family: Family) -> Grams:
        """Return those of whole words and marks, by key. Parts of words tell a reader little."""
        tokens = self._sequences.tokens
        starts, ends = np.zeros((2, len(self._joined) + 1), bool)
        starts[tokens.starts] = ends[tokens.ends] = True
        found = Grams(*map(np.concatenate, zip(*grams(self._sequences, family), strict=True)))
        legible = tokens.codes[found.ends - 1] != 0
        legible &= starts[found.starts] & ends[found.ends] & (found.ends - found.starts <= _LONGEST)
        order = np.flatnonzero(legible)[np.argsort(found.keys[legible], kind="stable")]
        return Grams._make(column[order] for column in found)

    def _weights(self, keys: Keys) -> Floats:
        """Return each key's weight on each side, averaged over that side's stored vectors."""
        dense, rare = self._vectoriser.columns(keys)
        weights = np.zeros((2, len(keys)))
        for side, (_, vectors) in enumerate(self._sides):
            if len(vectors.columns):
                columns, which = np.unique(vectors.columns, return_inverse=True)
                at = np.minimum(columns.searchsorted(rare), len(columns) - 1)
                sums = np.bincount(which, vectors.weights)[at] * (columns[at] == rare)
                weights[side] = sums / len(vectors)
            weights[side, dense >= 0] = vectors.dense[:, dense[dense >= 0]].mean(axis=0)
        return weights


def _very_rare(habit: Habit, texts: int) -> bool:
    """Whether a habit that one side has only once is still worth showing.

    A few texts cannot show that a content word is rare, unless it opens or closes both.
    """
    if habit.kind == "punctuation":
        return True
    topical = habit.kind == "content words" and not habit.place
    return habit.holders <= max(_VERY_RARE * texts, 0 if topical else 2)
