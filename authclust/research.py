"""Run, change and score the methods from Python, with no server. See docs/research.md.

Every list, row and column here follows the order of `problem.documents`.
"""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from authclust.core.document import Refusal
from authclust.core.errors import UsageError
from authclust.core.files import replacing
from authclust.datasets.answers import Link
from authclust.datasets.dataset import Problem
from authclust.datasets.evaluation import Scores, compare_scores, mean_scores, score_answer
from authclust.datasets.labelled import load_labelled
from authclust.datasets.measures import Labels
from authclust.datasets.texts import linking_order, texts_of
from authclust.linking import registry
from authclust.linking.beta import BetaSettings
from authclust.linking.method import Method
from authclust.linking.options import StrPath
from authclust.linking.pairs import Floats, Ints
from authclust.linking.spatium import Spatium, SpatiumSettings
from authclust.linking.spec import MethodOptions
from authclust.linking.thinning import components
from authclust.reading import ReadOptions
from authclust.text.tokens import Parsed
from authclust.text.tokens import parse as parse_texts
from authclust.tuning import beta, calibration
from authclust.tuning.measuring import Figures

__all__ = [
    "BetaSettings",
    "Problem",
    "SpatiumSettings",
    "calibrate",
    "compare_scores",
    "evaluate",
    "links",
    "load_labelled",
    "mean_scores",
    "parse",
    "solve",
    "tune",
]


@dataclass(frozen=True)
class Solution:
    """A method's answer to one problem."""

    scores: Floats
    """A symmetric matrix; NaN on the diagonal and for pairs that the method does not rank."""
    clusters: Ints
    """A number for each document's cluster."""


@dataclass(frozen=True)
class Calibrated:
    """How a calibrated model compares with the shipped one, on texts that it was not fitted to."""

    held_out_by: str
    """Whether the halves that were held out in turn are of `problem`s or of `author`s."""
    fitted: Figures
    shipped: Figures
    improves: bool
    """Whether the calibrated model's probabilities have the lower log loss."""
    refused: tuple[Refusal, ...]


def parse(problem: Problem, *, pipeline: str | None = None) -> list[Parsed]:
    """Return each document's tokens, lemmas and tags.

    Args:
        problem: One of the problems from `load_labelled`.
        pipeline: A trained spaCy pipeline. Without one, there are no tags.

    Example:
        >>> parse(problem)[0].lemmas  # doctest: +SKIP
    """
    texts = (document.text for document in problem.documents)
    return list(parse_texts(texts, language=problem.language, pipeline=pipeline))


def solve(
    problem: Problem,
    method: str | SpatiumSettings | BetaSettings = registry.DEFAULT,
    *,
    distance: Callable[[Floats, Floats], float] | None = None,
    pipeline: str | None = None,
) -> Solution:
    """Score every pair of a problem's documents, and cluster them.

    Args:
        problem: One of the problems from `load_labelled`.
        method: A method's name, or its settings.
        distance: A replacement for SPATIUM's distance. It gets two texts' relative frequencies
            of the terms in the first one's profile.
        pipeline: A trained spaCy pipeline, for lemmas and tags.

    Example:
        >>> solve(problem, SpatiumSettings(terms=300)).scores  # doctest: +SKIP
    """
    linker = _method(method, distance)
    pairs = linker.link(texts_of(problem, pipeline=pipeline), neighbours=None).pairs
    order = np.array(linking_order(problem), np.int64)
    scores = np.full((len(order), len(order)), np.nan)
    first, second = order[pairs.first], order[pairs.second]
    scores[first, second] = scores[second, first] = pairs.score
    return Solution(scores, components(pairs, len(order))[np.argsort(order)])


def links(problem: Problem, scores: ArrayLike) -> list[Link]:
    """Return a matrix as `(id, id, score)`, best first, which `Corpus.store_links` takes.

    Args:
        problem: The problem that was scored.
        scores: A matrix of shape (n_documents, n_documents). A pair gets the mean of its two
            cells, and is left out if that is NaN.

    Example:
        >>> links(problem, solve(problem).scores)[:10]  # doctest: +SKIP
    """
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
    """Return the BCubed scores of a clustering, and the average precision of a matrix.

    Args:
        problem: The problem that was solved.
        truth: Each document's author, by id.
        scores: A matrix as `links` takes it. Without one, nothing is ranked.
        clusters: A label for each document. Without them, each document stands alone.

    Example:
        >>> evaluate(problem, truth, scores=solve(problem).scores).map  # doctest: +SKIP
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


def tune(
    dataset: StrPath,
    output: StrPath | None = None,
    *,
    plot: StrPath | None = None,
    by: str = "author",
    language: str | None = None,
    pipeline: str | None = None,
    reading: ReadOptions | None = None,
) -> beta.Tuning:
    """Choose β-compact's features, similarity and β for each language and genre of a dataset.

    Args:
        dataset: Labelled texts, as `load_labelled` takes them.
        output: Where to save the winners, as the file that `--settings` takes.
        plot: Where to draw F against β, as PNG, SVG or PDF.
        by: The field that names a document's author.
        language: The language of all the texts. By default it is detected for each.
        pipeline: A trained English spaCy pipeline, with which tags are tried too.
        reading: How to read the files.

    Example:
        >>> BetaSettings(choices=tune("pan17-train").choices)  # doctest: +SKIP
    """
    if plot:
        beta.check_plot(Path(plot))
    found = beta.tune(Path(dataset), pipeline=pipeline, by=by, language=language, reading=reading)
    if output:
        beta.save_settings(found, Path(output))
    if plot:
        beta.plot_curves(found, Path(plot))
    return found


def calibrate(
    dataset: StrPath,
    output: StrPath,
    *,
    by: str = "author",
    language: str | None = None,
    reading: ReadOptions | None = None,
) -> Calibrated:
    """Adjust the default method's model to labelled texts, and measure whether that helped.

    Args:
        dataset: Labelled texts, as `load_labelled` takes them.
        output: Where to save the model, as the file that `LinkOptions(model=…)` takes.
        by: The field that names a document's author.
        language: The language of all the texts. By default it is detected for each.
        reading: How to read the files.

    Example:
        >>> calibrate("known-authors/", "model.json").improves  # doctest: +SKIP
    """
    problems = load_labelled(Path(dataset), by=by, language=language, reading=reading)
    found = calibration.calibrate(problems)
    with replacing(Path(output)) as partial:
        partial.write_text(found.model.to_json(), "utf-8")
    refused = tuple(refusal for problem, _ in problems for refusal in problem.refused)
    return Calibrated(found.held_out_by, found.fitted, found.shipped, found.improves, refused)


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
