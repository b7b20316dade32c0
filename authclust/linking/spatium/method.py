"""Join two documents when each is unusually close to the other."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from authclust.linking.counts import GrowingCounts, TermCounts
from authclust.linking.evidence import Distance
from authclust.linking.method import Evidence, Linked, NeedsRelink, ScoredTexts, State, Text
from authclust.linking.pairs import BoolArray, Floats, Ints, Pairs, grid
from authclust.linking.spatium.distances import PARTS, Block, as_parts
from authclust.linking.spatium.explanation import contributions
from authclust.linking.spatium.indications import FROM, DistanceStatistics
from authclust.linking.spatium.profiles import Profiles
from authclust.linking.spatium.settings import SpatiumSettings, parameters_of
from authclust.linking.spatium.tiles import Tiles
from authclust.linking.thinning import components, cut_off

_TILE_SIDE = 1_300


@dataclass(frozen=True)
class _Corpus:
    counts: GrowingCounts
    profiles: GrowingCounts
    lengths: Floats

    def blocks(self, positions: Ints, size: int) -> list[Block]:
        pieces = math.ceil(len(positions) / size)
        return [
            Block(
                some,
                Profiles(self.counts.select(some), self.profiles.select(some), self.lengths[some]),
            )
            for some in (np.array_split(positions, pieces) if pieces else [])
        ]


class Spatium:
    """Implements `Method`. It compares all pairs, so its time is quadratic in the documents."""

    def __init__(
        self,
        settings: SpatiumSettings | None = None,
        *,
        distance: Callable[[Floats, Floats], float] | None = None,
    ) -> None:
        """`distance`, a function of two vectors of frequencies, replaces that of the settings."""
        self.settings = settings or SpatiumSettings()
        self._parameters = parameters_of(self.settings)
        self._parts = as_parts(distance) if distance else PARTS[self._parameters.distance]
        self.needs = frozenset({"tokens"} if self._parameters.features == "words" else ())

    def link(self, texts: Sequence[Text], *, neighbours: int | None) -> Linked:
        read = Profiles.of(texts, self._parameters)
        corpus = _Corpus(
            GrowingCounts.of(read.counts), GrowingCounts.of(read.profiles), read.lengths
        )
        everyone = np.ones(len(texts), bool)
        tiles = self._tiles(corpus, everyone, everyone)
        statistics = tiles.statistics(len(texts))
        base = read.counts.arrays("counts") | read.profiles.arrays("profiles")
        return _linked(tiles.pairs(statistics, neighbours), base, corpus, statistics)

    def extend(
        self, linked: Linked, texts: Sequence[Text], *, present: BoolArray, neighbours: int | None
    ) -> Linked:
        state, earlier = linked.state, len(present)
        if not earlier:
            raise NeedsRelink
        counts, profiles = (GrowingCounts.restore(state, name) for name in ("counts", "profiles"))
        read = Profiles.of(texts, self._parameters, counts.base)
        lengths = np.append(state["lengths"], read.lengths)
        corpus = _Corpus(counts.plus(read.counts), profiles.plus(read.profiles), lengths)

        scored = np.arange(len(lengths)) >= earlier
        scored[cut_off(state["clusters"], linked.pairs, present)] = True
        tiles = self._tiles(corpus, scored, np.append(present, scored[earlier:]))
        found = tiles.statistics(len(lengths))
        statistics = DistanceStatistics(
            np.hstack([state["mean"], found.mean[:, earlier:]]),
            np.hstack([state["deviation"], found.deviation[:, earlier:]]),
        )
        pairs = Pairs.union([linked.pairs, tiles.pairs(statistics, neighbours)])
        return _linked(pairs, state, corpus, statistics)

    def score_pairs(self, linked: Linked, rows: Ints, columns: Ints) -> Floats:
        state = linked.state
        counts, profiles = (GrowingCounts.restore(state, name) for name in ("counts", "profiles"))
        corpus, parameters = (
            _Corpus(counts, profiles, state["lengths"]),
            replace(self._parameters, ranking="all"),
        )
        own, others = (
            corpus.blocks(some, _TILE_SIDE)
            for some in (np.unique(rows), np.setdiff1d(columns, rows))
        )
        tiles = Tiles(own, others, parameters, self._parts)
        return grid(
            tiles.pairs(DistanceStatistics(state["mean"], state["deviation"]), None), rows, columns
        )

    def explain(self, linked: Linked, pair: ScoredTexts) -> Evidence:
        """Give the distance each way. A text that repeats no term has no distance from it."""
        statistics = DistanceStatistics(linked.state["mean"], linked.state["deviation"])
        corpus, found = TermCounts.restore(linked.state, "counts"), []
        for own, other in ((0, 1), (1, 0)):
            terms = contributions(pair.texts[own], pair.texts[other], self._parameters, corpus)
            if own:
                terms = [replace(term, frequencies=term.frequencies[::-1]) for term in terms]
            total, at = sum(term.distance for term in terms), pair.positions[own : own + 1]
            z, usual = (
                statistics.z(FROM, at, np.array([total])).item(),
                statistics.mean[FROM][at].item(),
            )
            if terms:
                found.append(Distance(pair.names[own], total, usual, z, tuple(terms)))
        return Evidence(tuple(found))

    def _tiles(self, corpus: _Corpus, scored: BoolArray, present: BoolArray) -> Tiles:
        rows = np.flatnonzero(scored)
        rest = np.flatnonzero(present & ~scored) if len(rows) else rows
        width = _TILE_SIDE**2 // min(max(len(rows), 1), _TILE_SIDE)
        blocks, others = corpus.blocks(rows, _TILE_SIDE), corpus.blocks(rest, width)
        return Tiles(blocks, others, self._parameters, self._parts)


def _linked(pairs: Pairs, base: State, corpus: _Corpus, statistics: DistanceStatistics) -> Linked:
    if not len(pairs):
        pairs = replace(pairs, details=dict.fromkeys(("z_forward", "z_backward"), np.zeros(0)))
    state = {
        **base,
        **corpus.counts.added_arrays("counts"),
        **corpus.profiles.added_arrays("profiles"),
        "lengths": corpus.lengths,
        "mean": statistics.mean,
        "deviation": statistics.deviation,
        "clusters": components(pairs, len(corpus.lengths)),
    }
    return Linked(pairs, state)
