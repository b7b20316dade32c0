"""Score answers against a dataset's truth, and tell whether two sets of answers really differ."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, quantiles

from authclust.core.errors import NotFoundError, UsageError, warn
from authclust.datasets.answers import CLUSTERING, RANKING, Link
from authclust.datasets.dataset import list_problems, load_truth
from authclust.datasets.files import read_clustering, read_ranking
from authclust.datasets.measures import BCubed, Labels, average_precision, bcubed

_RESAMPLES = 10_000


@dataclass(frozen=True)
class Scores:
    """BCubed and average precision for one problem, or their means over several."""

    problems: int
    precision: float
    recall: float
    f: float
    map: float | None
    """`None` where no two documents share an author."""
    singletons_f: float
    """The F of leaving every document alone: the baseline to beat."""


@dataclass(frozen=True)
class Row:
    problem: str | None
    """`None` in a row for a whole language and genre."""
    language: str
    genre: str | None
    scores: Scores


@dataclass(frozen=True)
class Evaluation:
    problems: tuple[Row, ...]
    groups: tuple[Row, ...]
    overall: Scores


@dataclass(frozen=True)
class Difference:
    """The second mean minus the first, and its 95% interval."""

    first: float
    second: float
    difference: float
    low: float
    high: float


@dataclass(frozen=True)
class Comparison:
    problems: int
    f: Difference
    map: Difference | None
    """`None` where fewer than two problems have a pair to find."""


def score_answer(truth: Labels, found: Labels, links: Iterable[Link]) -> Scores:
    """Score one problem. An answer that clusters no document at all gets 0, as PAN gives it."""
    clustering = bcubed(truth, found) if found else BCubed(0.0, 0.0, 0.0)
    return Scores(1, *clustering, average_precision(truth, links), bcubed(truth, {}).f)


def mean_scores(scores: Sequence[Scores]) -> Scores:
    """Return the mean of several problems' scores, each of which counts alike.

    Args:
        scores: One result of `evaluate` for each problem.

    Example:
        >>> mean_scores([evaluate(p, truth) for p, truth in problems]).f  # doctest: +SKIP
    """
    ranked = [score.map for score in scores if score.map is not None]
    return Scores(
        len(scores),
        fmean(score.precision for score in scores),
        fmean(score.recall for score in scores),
        fmean(score.f for score in scores),
        fmean(ranked) if ranked else None,
        fmean(score.singletons_f for score in scores),
    )


def evaluate(dataset: Path | str, answers: Path | str) -> Evaluation:
    """Score answers in PAN's format against a dataset's truth.

    A problem with no answer scores 0, and so does the BCubed of an empty clustering. Both give a
    warning.

    Args:
        dataset: A folder in PAN's layout, with `info.json` and `truth/`.
        answers: A folder that has `clustering.json` and `ranking.json` for each problem.

    Example:
        >>> authclust.evaluate("pan17-train", "answers").overall.f  # doctest: +SKIP
    """
    if not Path(answers).is_dir():
        raise NotFoundError(f"There is no folder {answers}; give the one that holds the answers.")
    rows, unanswered = [], []
    groups: dict[tuple[str, str | None], list[Scores]] = {}
    for problem in list_problems(dataset):
        truth, folder = load_truth(dataset, problem), Path(answers) / problem.name
        answered = any((folder / file).exists() for file in (CLUSTERING, RANKING))
        found = read_clustering(folder / CLUSTERING, known=truth) if answered else {}
        links = read_ranking(folder / RANKING, known=truth) if answered else []
        if not found:
            unanswered.append(problem.name)
        scores = score_answer(truth, found, links)
        rows.append(Row(problem.name, problem.language, problem.genre, scores))
        groups.setdefault((problem.language, problem.genre), []).append(scores)
    if unanswered:
        warn(
            f"{answers} has no clusters for {len(unanswered):,} of {len(rows):,} problems, "
            f"starting with {unanswered[0]!r}. Each of those gets an F of 0."
        )
    return Evaluation(
        tuple(rows),
        tuple(Row(None, *group, mean_scores(scores)) for group, scores in groups.items()),
        mean_scores([row.scores for row in rows]),
    )


def compare(dataset: Path | str, first: Path | str, second: Path | str) -> Comparison:
    """Return how much better the second folder of answers is than the first."""
    before, after = (evaluate(dataset, answers).problems for answers in (first, second))
    return compare_scores([row.scores for row in before], [row.scores for row in after])


def compare_scores(first: Sequence[Scores], second: Sequence[Scores]) -> Comparison:
    """Return the second method's gain over the first, with a 95% interval.

    The interval is a paired percentile bootstrap that resamples the problems, with a fixed seed.

    Args:
        first: One result of `evaluate` for each of at least two problems.
        second: The other method's results for the same problems, in the same order.

    Example:
        >>> compare_scores(theirs, ours).map.difference  # doctest: +SKIP
    """
    pairs = list(zip(first, second, strict=True))
    if len(pairs) < 2:
        raise UsageError(f"An interval needs at least 2 problems; this dataset has {len(pairs)}.")
    ranked = [(a.map, b.map) for a, b in pairs if a.map is not None and b.map is not None]
    return Comparison(
        len(pairs),
        _bootstrap([(a.f, b.f) for a, b in pairs]),
        _bootstrap(ranked) if len(ranked) > 1 else None,
    )


def _bootstrap(pairs: Sequence[tuple[float, float]]) -> Difference:
    gains, chance = [b - a for a, b in pairs], random.Random(0)
    cuts = quantiles((fmean(chance.choices(gains, k=len(gains))) for _ in range(_RESAMPLES)), n=40)
    first, second = fmean(a for a, _ in pairs), fmean(b for _, b in pairs)
    return Difference(first, second, fmean(gains), cuts[0], cuts[-1])
