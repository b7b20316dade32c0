"""Join two documents when each is unusually close to the other."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from authclust.linking.counts import GrowingCounts
from authclust.linking.method import Linked, NeedsRelink, State, Text
from authclust.linking.pairs import BoolArray, Floats, Ints, Pairs
from authclust.linking.spatium.distances import PARTS, Group, Parts
from authclust.linking.spatium.indications import Norms
from authclust.linking.spatium.profiles import Profiles
from authclust.linking.spatium.settings import SpatiumSettings, recipe_of
from authclust.linking.spatium.tiles import Tiles
from authclust.linking.thinning import components, cut_off

_TILE_SIDE = 1_300


@dataclass(frozen=True)
class _Corpus:
    counts: GrowingCounts
    profiles: GrowingCounts
    lengths: Floats

    def groups(self, positions: Ints, size: int) -> list[Group]:
        pieces = math.ceil(len(positions) / size)
        return [
            Group(
                some,
                Profiles(self.counts.select(some), self.profiles.select(some), self.lengths[some]),
            )
            for some in (np.array_split(positions, pieces) if pieces else [])
        ]


class Spatium:
    def __init__(self, settings: SpatiumSettings | None = None, *, parts: Parts | None = None):
        """`parts` replaces the settings' distance."""
        self.settings = settings or SpatiumSettings()
        self._recipe = recipe_of(self.settings)
        self._parts = parts or PARTS[self._recipe.distance]
        self.needs = frozenset({"tokens"} if self._recipe.features == "words" else ())

    def link(self, texts: Sequence[Text], *, neighbours: int | None) -> Linked:
        read = Profiles.of(texts, self._recipe)
        corpus = _Corpus(
            GrowingCounts.of(read.counts), GrowingCounts.of(read.profiles), read.lengths
        )
        everyone = np.ones(len(texts), bool)
        tiles = self._tiles(corpus, everyone, everyone)
        norms = tiles.norms(len(texts))
        base = read.counts.arrays("counts") | read.profiles.arrays("profiles")
        return _linked(tiles.pairs(norms, neighbours), base, corpus, norms)

    def extend(
        self, linked: Linked, texts: Sequence[Text], *, present: BoolArray, neighbours: int | None
    ) -> Linked:
        state, earlier = linked.state, len(present)
        if not earlier:
            raise NeedsRelink
        counts, profiles = (GrowingCounts.restore(state, name) for name in ("counts", "profiles"))
        read = Profiles.of(texts, self._recipe, counts.base)
        lengths = np.append(state["lengths"], read.lengths)
        corpus = _Corpus(counts.plus(read.counts), profiles.plus(read.profiles), lengths)

        scored = np.arange(len(lengths)) >= earlier
        scored[cut_off(state["clusters"], linked.pairs, present)] = True
        tiles = self._tiles(corpus, scored, np.append(present, scored[earlier:]))
        found = tiles.norms(len(lengths))
        norms = Norms(
            np.hstack([state["mean"], found.mean[:, earlier:]]),
            np.hstack([state["deviation"], found.deviation[:, earlier:]]),
        )
        pairs = Pairs.union([linked.pairs, tiles.pairs(norms, neighbours)])
        return _linked(pairs, state, corpus, norms)

    def _tiles(self, corpus: _Corpus, scored: BoolArray, present: BoolArray) -> Tiles:
        rows = np.flatnonzero(scored)
        rest = np.flatnonzero(present & ~scored) if len(rows) else rows
        width = _TILE_SIDE**2 // min(max(len(rows), 1), _TILE_SIDE)
        groups, others = corpus.groups(rows, _TILE_SIDE), corpus.groups(rest, width)
        return Tiles(groups, others, self._recipe, self._parts)


def _linked(pairs: Pairs, base: State, corpus: _Corpus, norms: Norms) -> Linked:
    if not len(pairs):
        pairs = replace(pairs, details=dict.fromkeys(("z_forward", "z_backward"), np.zeros(0)))
    state = {
        **base,
        **corpus.counts.added_arrays("counts"),
        **corpus.profiles.added_arrays("profiles"),
        "lengths": corpus.lengths,
        "mean": norms.mean,
        "deviation": norms.deviation,
        "clusters": components(pairs, len(corpus.lengths)),
    }
    return Linked(pairs, state)
