"""Join each document to its most similar one, if they are at least β alike."""

from collections.abc import Iterable, Sequence

import numpy as np

from authclust.linking.beta.bags import FIELDS, count_ngrams
from authclust.linking.beta.nearest import Nearest, scores
from authclust.linking.beta.settings import BetaSettings, Choice, choice_for, genre_name
from authclust.linking.beta.similarity import dot_products, similarity, squared_lengths
from authclust.linking.beta.sweep import Bags, Sweep
from authclust.linking.counts import GrowingCounts, TermCounts
from authclust.linking.evidence import Overlap
from authclust.linking.method import Evidence, Linked, NeedsRelink, ScoredTexts, State, Text
from authclust.linking.pairs import BoolArray, Floats, Ints, Pairs
from authclust.linking.thinning import components, cut_off


class BetaCompact:
    """Implements `Method`. It compares all pairs, so its time is quadratic in the documents."""

    def __init__(self, settings: BetaSettings | None = None) -> None:
        self.settings = settings = settings or BetaSettings()
        kinds = {"words", "lemmas", *(choice.features for choice in settings.choices.values())}
        if settings.features:
            kinds = {settings.features}
        self.needs = frozenset(FIELDS[kind] for kind in kinds if kind in FIELDS)

    def link(self, texts: Sequence[Text], *, neighbours: int | None) -> Linked:
        settings, language = self.settings, texts[0].language if texts else ""
        genre = _shared_genre(text.genre for text in texts)
        choice = choice_for(settings, language, genre)
        counts = count_ngrams(texts, choice.features, choice.n, settings.weighting)
        bags = Bags.of(counts, settings, choice)
        sweep = Sweep(bags, np.arange(len(texts)))
        if settings.clustering == "strongly-compact":
            sweep.find_nearest()
        pairs = bags.revised(sweep.pairs(neighbours))
        clusters = components(pairs, len(texts))
        if settings.ranking == "paper":
            pairs = bags.revised(sweep.pairs(neighbours, within=clusters))
        kind = {"kind": np.array([language, genre])}
        return Linked(pairs, {**counts.arrays("bags"), **kind, **_changing(bags, clusters)})

    def extend(
        self, linked: Linked, texts: Sequence[Text], *, present: BoolArray, neighbours: int | None
    ) -> Linked:
        state = linked.state
        bags = self._grown(state, texts, present)
        # A document whose nearest is gone must look for another.
        searching = np.append(present & ~present[state["nearest"]], np.ones(len(texts), bool))
        sweep = Sweep(bags, np.flatnonzero(searching))
        sweep.find_nearest()
        stored = bags.revised(linked.pairs)
        found = [stored, sweep.pairs(neighbours)]
        del sweep

        clusters = state["clusters"]
        loose = cut_off(clusters, stored, present)
        if self.settings.clustering != "connected":
            # Proposals are dropped only from cycles, and here only ties make a cycle.
            loose = loose[np.isin(clusters[loose], clusters[state["tied"]])]
        if len(loose):
            found.append(Sweep(bags, loose).pairs(neighbours))
        pairs = bags.revised(Pairs.union(found))
        return Linked(pairs, {**state, **_changing(bags, components(pairs, len(searching)))})

    def score_pairs(self, linked: Linked, rows: Ints, columns: Ints) -> Floats:
        wanted = np.union1d(rows, columns)
        alike = self._similarities(linked.state, wanted, wanted.searchsorted(rows))[1]
        found = scores(alike[:, wanted.searchsorted(columns)], self._choice(linked.state).beta)
        return np.where(rows[:, None] == columns, np.nan, found)

    def explain(self, linked: Linked, pair: ScoredTexts) -> Evidence:
        choice, order = self._choice(linked.state), pair.positions.argsort()
        counts, alike = self._similarities(linked.state, pair.positions[order], np.array([0]))
        held = counts.matrix.toarray() > 0
        first, second = held.sum(axis=0)[order].tolist()
        overlap = Overlap(
            features=choice.features,
            n=choice.n,
            sizes=(first, second),
            shared=int(held.all(axis=1).sum()),
            measure=choice.similarity,
            similarity=float(alike[0, 1]),
            beta=choice.beta,
        )
        return Evidence(overlap)

    def _choice(self, state: State) -> Choice:
        language, genre = map(str, state["kind"])
        return choice_for(self.settings, language, genre)

    def _similarities(self, state: State, positions: Ints, rows: Ints) -> tuple[TermCounts, Floats]:
        """Return the bags at these rising positions, and how alike `rows` of them are to all."""
        counts, lengths = GrowingCounts.restore(state, "bags"), state["lengths"][positions]
        own = counts.select(positions)
        products = dot_products(own, rows, counts.base, self.settings.weighting)
        return own, similarity(self._choice(state).similarity, products, lengths[rows], lengths)

    def _grown(self, state: State, texts: Sequence[Text], present: BoolArray) -> Bags:
        settings = self.settings
        language, genre = map(str, state["kind"])
        choice = choice_for(
            settings, language, _shared_genre([genre, *(text.genre for text in texts)])
        )
        # The paper's ranking depends on every cluster's members, and the features on the genre.
        if (
            not language
            or settings.ranking == "paper"
            or choice != choice_for(settings, language, genre)
        ):
            raise NeedsRelink
        counts = GrowingCounts.restore(state, "bags")
        added = count_ngrams(texts, choice.features, choice.n, settings.weighting)
        nearest = Nearest(state["best"], state["nearest"], state["tied"])
        return Bags(
            settings,
            choice,
            counts.plus(added),
            np.append(state["lengths"], squared_lengths(added, counts.base, settings.weighting)),
            np.append(present, np.ones(len(texts), bool)),
            nearest.followed_by(Nearest.unknown(len(texts))),
        )


def _shared_genre(genres: Iterable[str | None]) -> str:
    names = set(map(genre_name, genres))
    return names.pop() if len(names) == 1 else ""


def _changing(bags: Bags, clusters: Ints) -> State:
    """Return the part of the state that each change replaces."""
    return bags.counts.added_arrays("bags") | {
        "lengths": bags.squared_lengths,
        "best": bags.nearest.best,
        "nearest": bags.nearest.position,
        "tied": bags.nearest.tied,
        "clusters": clusters,
    }
