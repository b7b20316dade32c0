"""Measure a model on labelled corpora, by the path that linking takes."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from authclust.core.records import SURE
from authclust.datasets.measures import average_precision, bcubed
from authclust.linking.method import Text
from authclust.linking.pairs import BoolArray, Ints, Pairs
from authclust.linking.reuse import WithoutSharedText
from authclust.linking.style import Style
from authclust.linking.thinning import components
from authclust.tuning.sampling import Pool

_RANKED = 100_000


def in_order(corpus: Pool, genres: Mapping[str, str | None] = {}) -> tuple[list[Text], Ints]:
    """Return a corpus in the order in which a method is given it, and each text's author.

    `genres` has the stated genre of each text that has one.
    """
    rows = [(text, author) for author, texts in enumerate(corpus) for text in texts]
    rows.sort(key=lambda row: hashlib.sha256(row[0].encode()).digest())
    texts = [Text(text, genre=genres.get(text)) for text, _ in rows]
    return texts, np.array([author for _, author in rows], np.int64)


@dataclass(frozen=True)
class Outcome:
    """A method's answer for one corpus, beside the truth."""

    authors: Ints
    clusters: Ints
    pairs: Pairs

    @classmethod
    def of(
        cls,
        style: Style,
        corpus: Pool,
        genres: Mapping[str, str | None] = {},
        *,
        neighbours: int | None = None,
    ) -> "Outcome":
        texts, authors = in_order(corpus, genres)
        linked = WithoutSharedText(style).link(texts, neighbours=neighbours)
        return cls(
            authors,
            components(Pairs.union([linked.pairs, linked.shared]), len(texts)),
            linked.pairs,
        )

    @property
    def same(self) -> BoolArray:
        same: BoolArray = self.authors[self.pairs.first] == self.authors[self.pairs.second]
        return same

    def f(self) -> float:
        return bcubed(_named(self.authors), _named(self.clusters)).f

    def average_precision(self) -> float | None:
        best = self.pairs[self.pairs.best_first()[:_RANKED]]
        first, second = (map(str, ends.tolist()) for ends in (best.first, best.second))
        return average_precision(
            _named(self.authors), zip(first, second, best.score.tolist(), strict=True)
        )

    def log_loss(self) -> float:
        truthful = np.where(self.same, self.pairs.score, 1 - self.pairs.score)
        return float(-np.log(np.maximum(truthful, 1e-6)).sum() / max(len(truthful), 1))


@dataclass(frozen=True)
class Figures:
    """Means over corpora, and counts of sure links over them all."""

    f: float
    """BCubed F."""
    map: float | None
    """Mean average precision, over the corpora in which an author repeats."""
    log_loss: float
    """For each scored pair, in nats. Lower is better."""
    sure: int
    """Links that scored 0.9 or more."""
    sure_right: int

    @classmethod
    def of(cls, outcomes: Iterable[Outcome]) -> "Figures":
        f, precisions, losses, sure = [], [], [], []
        for outcome in outcomes:
            f.append(outcome.f())
            losses.append(outcome.log_loss())
            sure += outcome.same[outcome.pairs.score >= SURE].tolist()
            if (precision := outcome.average_precision()) is not None:
                precisions.append(precision)
        return cls(
            fmean(f), fmean(precisions) if precisions else None, fmean(losses), len(sure), sum(sure)
        )


def _named(labels: Ints) -> dict[str, int]:
    return {str(position): label for position, label in enumerate(labels.tolist())}
