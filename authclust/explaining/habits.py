"""The n-grams behind `style`'s views, found again in the two texts so that a person can see them.

Only an n-gram with a weight in both stored vectors is shown, so each one did count in the score.
"""

import math
import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from authclust.explaining.records import Habit, Mark, Rate
from authclust.explaining.words import kind_of
from authclust.linking.method import Text
from authclust.linking.pairs import Ints
from authclust.linking.style.space import Space
from authclust.linking.style.tokens import normalise, tokenise
from authclust.linking.style.vectors import Vectors
from authclust.linking.style.views import VIEWS, Grams, Reading, View, grams

_MOST_OF_A_KIND = 6
_MOST_RATES = 5
_RARE = 0.2
"""A habit is rare if no more than this share of the texts have it, or only the two."""
_LONGEST = 40
_RUN = re.compile(r"\S+")


@dataclass(frozen=True)
class _Found:
    strength: float
    habit: Habit
    spans: tuple[Ints, Ints]
    """Its occurrences in each text, as rows of a start and an end among the characters read."""


class Habits:
    def __init__(self, space: Space, vectors: Vectors, texts: Sequence[Text]) -> None:
        """`vectors` are the two texts' stored ones, in the same order."""
        self._space, self._vectors, self._texts = space, vectors, texts
        self._read = [normalise(text) for text in texts]
        self._joined = "\0".join(self._read) + "\0"
        self._reading = Reading(tokenise(self._read), space.common)
        tokens = self._reading.tokens
        self._starts, self._ends = (np.zeros(len(self._joined) + 1, bool) for _ in range(2))
        self._starts[tokens.starts] = self._ends[tokens.ends] = True

    def rare(self) -> tuple[tuple[Habit, ...], list[list[Mark]]]:
        """The most telling habits of each kind, and their marks in each text."""
        found = [f for view in VIEWS if not view.commonest for f in self._shared(view)]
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
        marks = []
        for side, offset in enumerate((0, len(self._read[0]) + 1)):
            origin = _origins(self._texts[side], self._read[side])
            marks.append(
                [
                    Mark(int(origin[0, start]), int(origin[1, end - 1]), one.habit.kind)
                    for one in chosen
                    for start, end in (one.spans[side] - offset).tolist()
                ]
            )
        return tuple(one.habit for one in chosen), marks

    def rates(self) -> tuple[Rate, ...]:
        """The largest terms, for and against, of the cosine of the common words' frequencies."""
        view = next(view for view in VIEWS if view.read is Reading.function_words)
        found = self._grams(view)
        keys, first, which = np.unique(found.keys, return_index=True, return_inverse=True)
        uses = np.array([np.bincount(which[found.owners == s], None, len(keys)) for s in (0, 1)])
        weights = self._weights(keys)
        products, per_thousand = weights.prod(axis=0), 1000 * uses.T / self._vectors.lengths
        order = np.argsort(-np.abs(products), kind="stable")
        repeated = uses > 1
        alike = (weights > 0).all(axis=0) & repeated.all(axis=0)
        unlike = (products < 0) & (repeated & (weights > 0)).any(axis=0)
        return tuple(
            Rate(
                word := self._joined[found.starts[first[at]] : found.ends[first[at]]],
                kind_of(word, self._texts[0].language),
                (float(per_thousand[at, 0]), float(per_thousand[at, 1])),
                kind is alike,
            )
            for kind in (alike, unlike)
            for at in order[kind[order]][:_MOST_RATES]
        )

    def _shared(self, view: View) -> Iterator[_Found]:
        space, found = self._space, self._grams(view)
        keys = np.intersect1d(found.keys[found.owners == 0], found.keys[found.owners == 1])
        keys = keys[(self._weights(keys) > 0).all(axis=0)]
        places = np.minimum(space.keys.searchsorted(keys), len(space.keys) - 1)
        # Texts added since the statistics were taken are not among the holders.
        holders = np.maximum(np.where(space.keys[places] == keys, space.holders[places], 0), 2)
        rare = holders <= max(2, _RARE * space.size[0])
        order = np.argsort(found.keys, kind="stable")
        bounds = [found.keys[order].searchsorted(keys[rare], side) for side in ("left", "right")]
        for low, high, count in zip(*bounds, holders[rare].tolist(), strict=True):
            at = order[low:high]
            spans = np.column_stack((found.starts[at], found.ends[at]))
            spelt = [self._joined[start:end] for start, end in spans.tolist()]
            # A pattern of shapes has many spellings, and then no one of them is the habit.
            if len({spelling.casefold() for spelling in spelt}) == 1:
                sides = spans[found.owners[at] == 0], spans[found.owners[at] == 1]
                uses = len(sides[0]), len(sides[1])
                strength = math.log1p(min(uses)) * math.log((space.size[0] + 1) / count)
                kind = kind_of(spelt[0], self._texts[0].language)
                yield _Found(strength, Habit(spelt[0], kind, uses, count), sides)

    def _grams(self, view: View) -> Grams:
        """Those made of whole words and marks, since pieces of words tell a reader little."""
        found = Grams(*map(np.concatenate, zip(*grams(self._reading, view), strict=True)))
        legible = (found.owners >= 0) & (self._reading.tokens.codes[found.ends - 1] != 0)
        legible &= self._starts[found.starts] & self._ends[found.ends]
        legible &= found.ends - found.starts <= _LONGEST
        return Grams(*(column[legible] for column in found))

    def _weights(self, keys: np.ndarray) -> Ints:
        """Each key's weight in each stored vector."""
        vectors, (dense, rare) = self._vectors, self._space.columns(keys)
        weights = np.zeros((2, len(keys)), np.int64)
        weights[:, dense >= 0] = vectors.dense[:, dense[dense >= 0]]
        for side in (0, 1):
            entries = slice(*vectors.offsets[side : side + 2])
            held = dict(zip(vectors.columns[entries].tolist(), vectors.weights[entries].tolist()))  # noqa: B905
            weights[side, dense < 0] = [held.get(column, 0) for column in rare[dense < 0].tolist()]
        return weights


def _origins(text: Text, read: str) -> Ints:
    """For each character that `style` read, its start and end in the text as it is stored."""
    visible = list(text.text)
    for start, end in text.ignored:
        visible[start:end] = " " * (end - start)
    pieces, starts, ends = [], [], []
    for run in _RUN.finditer("".join(visible)):
        if (
            piece := run[0]
            if run[0].isascii() and run[0].isprintable()
            else normalise(Text(run[0]))
        ):
            pieces.append(piece)
            same = len(piece) == len(run[0])
            starts += [*(range(*run.span()) if same else [run.start()] * len(piece)), run.end()]
            ends += [*(range(run.start() + 1, run.end() + 1) if same else [run.end()] * len(piece))]
            ends.append(run.end())
    origins, whole = np.array([starts, ends], np.int64), " ".join(pieces)
    if whole == read:
        return origins
    # Of a long text, passages were read. Follow them through it.
    places, at = [], 0
    while len(places) < len(read):
        rest = read[len(places) :]
        size = _longest_start(rest, whole, at)
        at = whole.find(rest[:size], at) if size else at
        places += range(at, at + size) if size else [min(at, len(whole) - 1)]
        at += size
    return origins[:, places]


def _longest_start(rest: str, whole: str, at: int) -> int:
    return bisect(range(1, len(rest) + 1), False, key=lambda size: whole.find(rest[:size], at) < 0)
