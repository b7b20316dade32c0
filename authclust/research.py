"""Run, change and score the methods from Python, with no server. See docs/research.md.

Every list, row and column here follows the order of `problem.documents`.
"""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from authclust.core.errors import UsageError
from authclust.datasets.answers import Link
from authclust.datasets.dataset import Problem
from authclust.datasets.evaluation import Scores, compare_scores, mean_scores, score_answer
from authclust.datasets.labelled import load_labelled
from authclust.datasets.measures import Labels
from authclust.datasets.texts import linking_order, texts_of
from authclust.linking import registry
from authclust.linking.beta import BetaSettings
from authclust.linking.method import Method
from authclust.linking.pairs import Floats, Ints
from authclust.linking.spatium import Spatium, SpatiumSettings
from authclust.linking.spec import MethodOptions
from authclust.linking.thinning import components
from authclust.text.tokens import Parsed
from authclust.text.tokens import parse as parse_texts

__all__ = [
    "BetaSettings",
    "Problem",
    "SpatiumSettings",
    "compare_scores",
    "evaluate",
    "links",
    "load_labelled",
    "mean_scores",
    "parse",
    "solve",
]


@dataclass(frozen=True)
class Solution:
    scores: Floats
    """A symmetric matrix; NaN on the diagonal and for pairs that the method does not rank."""
    clusters: Ints
    """A number for each document's cluster."""


def parse(problem: Problem, *, pipeline: str | None = None) -> list[Parsed]:
    """Each document's tokens, lemmas and, with a trained pipeline, tags."""
    texts = (document.text for document in problem.documents)
    return list(parse_texts(texts, language=problem.language, pipeline=pipeline))


def solve(
    problem: Problem,
    method: str | SpatiumSettings | BetaSettings = registry.DEFAULT,
    *,
    distance: Callable[[Floats, Floats], float] | None = None,
    pipeline: str | None = None,
) -> Solution:
    """Score every pair by a method, given by its name or its settings.

    `distance` replaces SPATIUM's. It gets two texts' relative frequencies of the terms in the
    first one's profile.
    """
    linker = _method(method, distance)
    pairs = linker.link(texts_of(problem, pipeline=pipeline), neighbours=None).pairs
    order = np.array(linking_order(problem), np.int64)
    scores = np.full((len(order), len(order)), np.nan)
    first, second = order[pairs.first], order[pairs.second]
    scores[first, second] = scores[second, first] = pairs.score
    return Solution(scores, components(pairs, len(order))[np.argsort(order)])


def links(problem: Problem, scores: ArrayLike) -> list[Link]:
    """A matrix as `(id, id, score)`, best first. A pair gets the mean of its two cells."""
    order, matrix = np.array(linking_order(problem), np.int64), np.asarray(scores, np.float64)
    if matrix.shape != (len(order), len(order)):
        raise UsageError(
            f"The scores have the shape {matrix.shape}; give a row and a column for each of the "
            f"problem's {len(order)} documents."
        )
    first, second = (order[side] for side in np.triu_indices(len(order), 1))
    values = (matrix[first, second] + matrix[second, first]) / 2
    ranked = np.argsort(-values, kind="stable")[: np.count_nonzero(~np.isnan(values))]
    ids = [document.id for document in problem.documents]
    return [(ids[first[at]], ids[second[at]], float(values[at])) for at in ranked]


def evaluate(
    problem: Problem,
    truth: Labels,
    *,
    scores: ArrayLike | None = None,
    clusters: Iterable[Hashable] | None = None,
) -> Scores:
    """BCubed of a label for each document, and average precision of a matrix of scores.

    With no `clusters` each document stands alone, and with no `scores` nothing is ranked.
    """
    ids = [document.id for document in problem.documents]
    if unknown := [name for name in ids if name not in truth]:
        raise UsageError(f"The truth has no author for {unknown[0]!r}; give this problem's own.")
    labels = list(range(len(ids)) if clusters is None else clusters)
    if len(labels) != len(ids) or not all(isinstance(label, Hashable) for label in labels):
        raise UsageError(
            f"The clusters have {len(labels)} entries; give one label, such as a number, for each "
            f"of the problem's {len(ids)} documents."
        )
    ranking = [] if scores is None else links(problem, scores)
    return score_answer(truth, dict(zip(ids, labels, strict=True)), ranking)


def _method(
    method: str | SpatiumSettings | BetaSettings,
    distance: Callable[[Floats, Floats], float] | None,
) -> Method:
    by_settings = {spec.settings: spec for spec in registry.SPECS.values()}
    spec = by_settings.get(type(method)) or registry.spec(str(method))
    settings = None if isinstance(method, str) else method
    built = spec.build(MethodOptions(settings=settings, all_pairs=True))
    if distance is None:
        return built
    if not isinstance(built, Spatium):
        raise UsageError("Only spatium takes a distance; name that method, or give its settings.")
    return Spatium(built.settings, distance=distance)
