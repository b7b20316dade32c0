"""The BCubed F of every setting in the paper's Table 1, on one problem."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import product
from typing import get_args

import numpy as np

from authclust.linking.beta.bags import count_ngrams
from authclust.linking.beta.settings import (
    LONGEST_NGRAM,
    BetaSettings,
    Choice,
    Features,
    Similarity,
)
from authclust.linking.beta.sweep import Bags, Sweep
from authclust.linking.method import Text
from authclust.linking.pairs import Floats, Pairs

BETAS = tuple(thousandths / 1000 for thousandths in range(50, 501, 5))
ROWS: tuple[tuple[Features, int, Similarity], ...] = tuple(
    product(get_args(Features), range(1, LONGEST_NGRAM + 1), get_args(Similarity))
)


def choice_at(row: int, column: int) -> Choice:
    features, n, similarity = ROWS[row]
    return Choice(features=features, n=n, similarity=similarity, beta=BETAS[column])


def cell_of(choice: Choice) -> tuple[int, int]:
    return ROWS.index((choice.features, choice.n, choice.similarity)), BETAS.index(choice.beta)


def score_grid(texts: Sequence[Text], authors: Sequence[Hashable]) -> Floats:
    """F for each of `ROWS` and `BETAS`; NaN for features that are not tried on these texts."""
    tried: list[Features] = ["characters", "words"]
    if texts[0].language == "en":
        tried += ["lemmas", "tags"] if any(text.tags for text in texts) else ["lemmas"]
    grid = np.full((len(ROWS), len(BETAS)), np.nan)
    for features, n in product(tried, range(1, LONGEST_NGRAM + 1)):
        counts = count_ngrams(texts, features, n, "binary")
        for similarity in get_args(Similarity):
            # The joins at any β are those at the lowest β that are similar enough.
            row = ROWS.index((features, n, similarity))
            bags = Bags.of(counts, BetaSettings(), choice_at(row, 0))
            grid[row] = f_by_beta(Sweep(bags, np.arange(len(texts))).pairs(0), authors)
    return grid


def f_by_beta(joins: Pairs, authors: Sequence[Hashable]) -> Floats:
    """Lower β join by join, and keep BCubed's sums up to date as clusters merge."""
    similarity = joins.details["similarity"] if len(joins) else np.zeros(0)
    order = np.argsort(-similarity)
    written = Counter(authors)
    cluster = [_Cluster(position, author) for position, author in enumerate(authors)]
    precision, recall = float(len(authors)), float(len(written))
    sums = [(precision, recall)]
    for first, second in zip(
        joins.first[order].tolist(), joins.second[order].tolist(), strict=True
    ):
        small, large = sorted((cluster[first], cluster[second]), key=lambda c: len(c.members))
        if small is not large:
            precision -= small.precision() + large.precision()
            for author, count in small.authors.items():
                gained = 2 * count * large.authors[author]
                recall += gained / written[author]
                large.agreeing += gained
            large.absorb(small)
            precision += large.precision()
            for position in small.members:
                cluster[position] = large
        sums.append((precision, recall))
    made = np.searchsorted(-similarity[order], -np.array(BETAS), side="right")
    precisions, recalls = np.array(sums)[made].T / len(authors)
    return np.asarray(2 * precisions * recalls / (precisions + recalls))


class _Cluster:
    def __init__(self, position: int, author: Hashable) -> None:
        self.members = [position]
        self.authors = Counter([author])
        self.agreeing = 1
        """Ordered pairs of members with one author, each member with itself included."""

    def precision(self) -> float:
        """Summed over the members."""
        return self.agreeing / len(self.members)

    def absorb(self, other: "_Cluster") -> None:
        self.members += other.members
        self.authors.update(other.authors)
        self.agreeing += other.agreeing
