"""Ask SPATIUM and β-compact about any pair, with the statistics that they stored."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from authclust.analysis.explaining.records import Distance, Overlap, Term
from authclust.analysis.explaining.words import kind_of
from authclust.linking.beta.nearest import Nearest
from authclust.linking.beta.settings import BetaSettings, choice_for
from authclust.linking.beta.sweep import Bags, Sweep
from authclust.linking.counts import GrowingCounts
from authclust.linking.method import State, Text
from authclust.linking.pairs import Floats, Ints, Pairs, grid
from authclust.linking.spatium.distances import PARTS, Group
from authclust.linking.spatium.explanation import contributions
from authclust.linking.spatium.indications import FROM, Norms
from authclust.linking.spatium.profiles import Profiles
from authclust.linking.spatium.settings import SpatiumSettings, recipe_of
from authclust.linking.spatium.tiles import Tiles


class Distances:
    """SPATIUM's memory of one language."""

    def __init__(self, settings: SpatiumSettings, state: State) -> None:
        self.settings = replace(settings, ranking="all")
        self._recipe, self._lengths = recipe_of(self.settings), state["lengths"]
        self._counts = GrowingCounts.restore(state, "counts")
        self._profiles = GrowingCounts.restore(state, "profiles")
        self._norms = Norms(state["mean"], state["deviation"])

    def scores(self, positions: Ints, others: Ints) -> Floats:
        own, rest = (
            [self._group(some)] if len(some) else []
            for some in (np.unique(positions), np.setdiff1d(others, positions))
        )
        tiles = Tiles(own, rest, self._recipe, PARTS[self._recipe.distance])
        return grid(tiles.pairs(self._norms, None), positions, others)

    def distances(
        self, ids: Sequence[str], positions: Ints, texts: Sequence[Text], corpus: Sequence[Text]
    ) -> tuple[Distance, ...]:
        """Each way. A text that repeats no term has no profile, and no distance from it."""
        found, words = [], self._recipe.features == "words"
        for own, other in ((0, 1), (1, 0)):
            parts = contributions(texts[own], texts[other], self.settings, corpus=corpus)
            terms = tuple(
                Term(
                    part.term,
                    kind_of(part.term, texts[0].language) if words else "characters",
                    (part.second, part.first) if own else (part.first, part.second),
                    part.distance,
                )
                for part in parts
            )
            total, at = sum(term.distance for term in terms), positions[own : own + 1]
            z = float(self._norms.z(FROM, at, np.array([total]))[0])
            if terms:
                found.append(Distance(ids[own], total, self._norms.mean[FROM][at].item(), z, terms))
        return tuple(found)

    def _group(self, positions: Ints) -> Group:
        counts, profiles = self._counts.select(positions), self._profiles.select(positions)
        return Group(positions, Profiles(counts, profiles, self._lengths[positions]))


class Overlaps:
    """β-compact's memory of one language."""

    def __init__(self, settings: BetaSettings, state: State) -> None:
        self._settings, self._choice = settings, choice_for(settings, *map(str, state["kind"]))
        self._counts, self._lengths = GrowingCounts.restore(state, "bags"), state["lengths"]

    def scores(self, positions: Ints, others: Ints) -> Floats:
        return grid(self._pairs(positions, others), positions, others)

    def overlap(self, positions: Ints) -> Overlap:
        held = self._counts.select(np.sort(positions)).matrix.toarray() > 0
        first, second = held.sum(axis=0)[positions.argsort().argsort()].tolist()
        choice = self._choice
        return Overlap(
            features=choice.features,
            n=choice.n,
            sizes=(first, second),
            shared=int(held.all(axis=1).sum()),
            measure=choice.similarity,
            similarity=self._pairs(positions[:1], positions[1:]).details["similarity"].item(),
            beta=choice.beta,
        )

    def _pairs(self, positions: Ints, others: Ints) -> Pairs:
        size = len(self._lengths)
        wanted = np.isin(np.arange(size), others)
        bags = Bags(
            self._settings, self._choice, self._counts, self._lengths, wanted, Nearest.unknown(size)
        )
        return Sweep(bags, np.unique(positions)).pairs(None)
