"""Fit the model's calibration to a user's labelled texts, and measure whether that helped."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from threadpoolctl import threadpool_limits

from authclust.core.errors import AuthclustError
from authclust.core.progress import stage
from authclust.datasets.dataset import Problem
from authclust.linking.style import Model, Style
from authclust.linking.style.model import shipped
from authclust.linking.style.scoring import infer
from authclust.tuning.measuring import Figures, Outcome
from authclust.tuning.sampling import Pool, Sampler, pool_of
from authclust.tuning.trials import Trials, featurised, fit_calibration

_LEAST_TEXTS = 40
_LEAST_REPEATERS = 4
_MOST_TEXTS = 2000
"""Of a larger problem, a sample of authors with this many texts is used."""
_DRAWN_TEXTS, _MOST_DRAWS = 4000, 60
_PENALTY = 2
"""Divided by the number of texts, this holds the calibration near the shipped one."""


@dataclass(frozen=True)
class Calibration:
    model: Model
    """Fitted on all the texts."""
    held_out_by: Literal["problem", "author"]
    fitted: Figures
    """For each half of the texts, from a model fitted on the other half."""
    shipped: Figures
    """The shipped model on the same halves."""

    @property
    def improves(self) -> bool:
        return self.fitted.log_loss < self.shipped.log_loss


def calibrate(
    problems: Sequence[tuple[Problem, Mapping[str, Hashable]]], *, seed: int = 0
) -> Calibration:
    """Fit to problems, each given with its documents' authors by id."""
    sampler = Sampler(np.random.default_rng(seed))
    pools = [
        pool_of(
            (document.text, truth[document.id])
            for document in problem.documents
            if document.id in truth
        )
        for problem, truth in problems
    ]
    pools = [_sample(pool, _MOST_TEXTS, sampler) for pool in sorted(map(list, pools)) if pool]
    genres = {own.text: own.genre for problem, _ in problems for own in problem.documents}
    _check(pools)
    by, halves = _halves(pools)
    fitted: list[Outcome] = []
    with stage("Calibrating", 3) as advance, threadpool_limits(1):
        for taught, held in (halves, halves[::-1]):
            style = Style(_adjusted(taught, genres, sampler))
            fitted += [Outcome.of(style, pool, genres) for pool in held]
            advance(1)
        before = Figures.of(Outcome.of(Style(), pool, genres) for half in halves for pool in half)
        return Calibration(_adjusted(pools, genres, sampler), by, Figures.of(fitted), before)


def _check(pools: Sequence[Pool]) -> None:
    texts = len(_texts(pools))
    repeaters = sum(len(set(author)) > 1 for pool in pools for author in pool)
    if texts < _LEAST_TEXTS or repeaters < _LEAST_REPEATERS:
        raise AuthclustError(
            f"Calibrating needs at least {_LEAST_TEXTS} different labelled texts, and "
            f"{_LEAST_REPEATERS} authors with two or more; there are {texts} and {repeaters}. "
            "Add labelled texts, or keep the shipped model."
        )


def _halves(
    pools: Sequence[Pool],
) -> tuple[Literal["problem", "author"], tuple[list[Pool], list[Pool]]]:
    """Two halves with no text in common: of the problems if that is possible, else of authors."""
    groups: list[list[Pool]] = []
    for pool in pools:
        texts = _texts([pool])
        related = [group for group in groups if texts & _texts(group)]
        groups = [group for group in groups if group not in related]
        groups.append([pool, *(other for group in related for other in group)])
    if len(groups) >= 4:
        one, other = ([pool for group in groups[side::2] for pool in group] for side in (0, 1))
        return "problem", (one, other)
    one = [sorted(pool, key=len)[::2] for pool in pools]
    taken = _texts(one)
    other = [
        [author for author in sorted(pool, key=len)[1::2] if taken.isdisjoint(author)]
        for pool in pools
    ]
    return "author", (one, [pool for pool in other if pool])


def _adjusted(pools: Sequence[Pool], genres: Mapping[str, str | None], sampler: Sampler) -> Model:
    model, trials = shipped(), []
    for corpus, weight in _episodes(pools, sampler):
        if (found := featurised(corpus, genres)) and len(found[1]) > 2:
            (batch, authors), pairs = found, found[0].similarities
            logits, rounds = infer(model, batch)
            same = authors[pairs.first] == authors[pairs.second]
            conditions = rounds.conditions(batch.corpus_features)
            trials.append(Trials.of(logits, same, conditions, size=len(authors), weights=weight))
    if not trials:
        raise AuthclustError(
            "Once copies and shared passages are set aside, half of the labelled texts leave no "
            "problem of three. Give larger problems, with texts that differ."
        )
    fitted = fit_calibration(trials, model.calibration, penalty=_PENALTY / len(_texts(pools)))
    return replace(model, calibration=fitted)


def _episodes(pools: Sequence[Pool], sampler: Sampler) -> Iterator[tuple[Pool, float]]:
    """Labelled sets are dense by design, and a model that saw nothing else would link strangers.
    So sparser corpora are drawn from them too."""
    for pool in pools:
        yield pool, max(10 / len(pools), 1)
    drawn = 0
    for turn in range(_MOST_DRAWS if pools else 0):
        pool = pools[int(sampler.random.integers(len(pools)))]
        size = round(sampler.between(0.2, 1) * min(sum(map(len, pool)), 300))
        density = ("strangers", "sparse", "mixed", None)[turn % 4]
        corpus = (
            sampler.corpus(pool, sampler.sizes(size + 8, density))
            if density
            else _sample(pool, size, sampler)
        )
        yield corpus, 1
        drawn += sum(map(len, corpus))
        if drawn > _DRAWN_TEXTS:
            return


def _sample(pool: Pool, size: int, sampler: Sampler) -> Pool:
    """Authors at random, with about `size` texts together. None takes over an eighth of them."""
    if sum(map(len, pool)) <= size:
        return pool
    authors = [pool[at][: size // 8 + 2] for at in sampler.random.permutation(len(pool))]
    return authors[: int(np.sum(np.cumsum([len(author) for author in authors]) < size)) + 1]


def _texts(pools: Sequence[Pool]) -> set[str]:
    return {text for pool in pools for author in pool for text in author}
