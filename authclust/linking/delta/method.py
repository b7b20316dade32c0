"""Link documents by the cosine of their commonest words' standardised frequencies."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from authclust.linking.blocks import map_blocks
from authclust.linking.delta.frequencies import (
    WORDS,
    commonest,
    frequencies,
    moments,
    tokens_of,
    units,
)
from authclust.linking.evidence import WordScore
from authclust.linking.method import Evidence, Linked, NeedsRelink, ScoredTexts, State, Text
from authclust.linking.pairs import BoolArray, Floats, Ints, Pairs
from authclust.linking.thinning import ABSENT, best_in_rows, collect

_CELLS = 1 << 22
_SHOWN = 8


class CosineDelta:
    """Implements `Method`. A score is (1 + cosine) / 2, and mutual nearest neighbours join."""

    needs = frozenset[str]()

    def link(self, texts: Sequence[Text], *, neighbours: int | None) -> Linked:
        words = commonest((tokens_of(text.text) for text in texts), WORDS)
        table = frequencies((tokens_of(text.text) for text in texts), words)
        means, deviations = usual = moments(table)
        state = {"words": np.array(words, str), "usual": usual}
        state["units"] = units((table - means) / deviations)
        return _linked(state, Pairs.empty(), np.ones(len(texts), bool), 0, neighbours)

    def extend(
        self, linked: Linked, texts: Sequence[Text], *, present: BoolArray, neighbours: int | None
    ) -> Linked:
        if not len(present):
            raise NeedsRelink
        added = units(_z_scores(linked.state, texts))
        state = {**linked.state, "units": np.vstack((linked.state["units"], added))}
        everyone = np.append(present, np.ones(len(texts), bool))
        return _linked(state, linked.pairs, everyone, len(present), neighbours)

    def score_pairs(self, linked: Linked, rows: Ints, columns: Ints) -> Floats:
        return np.where(rows[:, None] == columns, np.nan, _scores(linked.state, rows, columns))

    def explain(self, linked: Linked, pair: ScoredTexts) -> Evidence:
        """Give the words that add most to the cosine, or take most from it."""
        scores = _z_scores(linked.state, pair.texts)
        parts = units(scores).prod(axis=0)
        return Evidence(
            tuple(
                WordScore(
                    str(linked.state["words"][at]), (*scores[:, at].tolist(),), parts[at].item()
                )
                for at in np.argsort(-np.abs(parts), kind="stable")[:_SHOWN]
            )
        )


def _z_scores(state: State, texts: Sequence[Text]) -> Floats:
    means, deviations = state["usual"]
    table = frequencies((tokens_of(text.text) for text in texts), state["words"].tolist())
    return np.asarray((table - means) / deviations)


def _scores(state: State, rows: Ints, columns: Ints) -> Floats:
    return np.asarray(((1 + state["units"][rows] @ state["units"][columns].T) / 2).round(6))


def _linked(
    state: State, old: Pairs, present: BoolArray, since: int, neighbours: int | None
) -> Linked:
    """Score the documents from `since` on with all that are present."""
    columns = np.flatnonzero(present)
    new = columns[columns >= since]

    def best(block: slice) -> Pairs:
        scores = np.where(new[block, None] == columns, ABSENT, _scores(state, new[block], columns))
        row, column = np.nonzero(best_in_rows(scores, neighbours))
        first, second = np.sort([new[block][row], columns[column]], axis=0)
        return Pairs(first, second, scores[row, column], np.zeros(len(row), bool))

    blocks = map_blocks(best, len(new), size=_CELLS // (len(columns) + 1) + 1, name="Comparing")
    pairs = Pairs.union([old, collect(blocks, neighbours)])
    ranks, nearest = pairs.best_first().argsort(), np.full(len(present), len(pairs))
    for ends in (pairs.first, pairs.second):
        np.minimum.at(nearest, ends, ranks)
    mutual = (nearest[pairs.first] == ranks) & (nearest[pairs.second] == ranks)
    return Linked(replace(pairs, proposed=mutual & (pairs.score > 0.5)), state)
