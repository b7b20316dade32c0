"""Try the whole grid on a labelled dataset, and report each language and genre's winner."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import numpy as np

from authclust.core.errors import AuthclustError
from authclust.core.progress import stage
from authclust.datasets.labelled import Labelled, load_labelled
from authclust.datasets.measures import bcubed
from authclust.datasets.texts import in_linking_order, texts_of
from authclust.linking.beta.settings import BetaSettings, choice_for, choice_key, genre_name
from authclust.reading import ReadOptions
from authclust.text.tokens import pipeline_language
from authclust.tuning.beta.grid import BETAS, ROWS, cell_of, choice_at, score_grid
from authclust.tuning.beta.results import Curve, Tuning, TuningFigures, Winner
from authclust.tuning.beta.validation import Trial, best_cell, held_out, held_out_by_halves

Group = tuple[str, str]


def tune(
    dataset: Path | str,
    *,
    pipeline: str | None = None,
    by: str = "author",
    language: str | None = None,
    reading: ReadOptions | None = None,
) -> Tuning:
    """Tune on a PAN dataset, a folder with a sub-folder an author, or a table with column `by`."""
    if pipeline and (trained := pipeline_language(pipeline)) != "en":
        raise AuthclustError(
            f"Lemmas and tags are tried for English only, and {pipeline!r} is for {trained!r}; "
            "name an English pipeline, or none."
        )
    labelled = load_labelled(dataset, by=by, language=language, reading=reading)
    groups, notes = _try_all(labelled, pipeline)
    if not groups:
        raise AuthclustError(f"{dataset} needs texts by at least 2 authors in one language.")
    winners = []
    with stage("Cross-validating", len(groups)) as advance:
        for group in groups:
            winners.append(_winner(group, groups, notes))
            advance(1)
    choices = {}
    for code in dict.fromkeys(winner.language for winner in winners):
        grids = [trial.grid for group in groups if group[0] == code for trial in groups[group]]
        choices[code] = choice_at(*best_cell(grids))
    choices |= {choice_key(winner.language, winner.genre): winner.choice for winner in winners}
    if "en" in choices and not pipeline:
        notes.append("Part-of-speech tags were skipped, since no trained pipeline was named.")
    elif any(choice.features in ("lemmas", "tags") for choice in choices.values()):
        notes.append(f"Some winners rest on the pipeline {pipeline}; name it when you use them.")
    return Tuning(
        tuple(winners),
        _overall([winner.figures for winner in winners]),
        BETAS,
        choices,
        tuple(notes),
        tuple(refusal for problem, _ in labelled for refusal in problem.refused),
    )


def _try_all(
    labelled: Sequence[Labelled], pipeline: str | None
) -> tuple[dict[Group, list[Trial]], list[str]]:
    groups: dict[Group, list[Trial]] = {}
    notes = []
    with stage("Trying every setting", len(labelled)) as advance:
        for problem, truth in labelled:
            authors = [truth[document.id] for document in in_linking_order(problem)]
            if len(set(authors)) < 2:
                notes.append(f"The problem {problem.name!r} was left out: it has under 2 authors.")
            else:
                texts = texts_of(problem, pipeline=pipeline)
                trial = Trial(texts, authors, score_grid(texts, authors))
                groups.setdefault((problem.language, genre_name(problem.genre)), []).append(trial)
            advance(1)
    return groups, notes


def _winner(group: Group, groups: dict[Group, list[Trial]], notes: list[str]) -> Winner:
    trials, name = groups[group], choice_key(*group)
    rest = [trial for other in groups if other != group for trial in groups[other]]
    mean = np.mean([trial.grid for trial in trials], axis=0)
    cell, paper = best_cell([mean]), choice_for(BetaSettings(), *group)
    validated = [held_out(trial, trials) for trial in trials]
    if alone := validated.count(None):
        validated = [f or held_out_by_halves(t) for f, t in zip(validated, trials, strict=True)]
        notes.append(
            f"{name}: for {alone} of {len(trials)} problems, no other has wholly different texts. "
            "Cross-validation then splits the authors in two, if there are 4 or more; "
            "the halves are smaller, and so usually easier."
        )
    if cell[1] in (0, len(BETAS) - 1):
        notes.append(f"{name}: the best β is at the edge of the grid; a better may lie beyond it.")
    figures = TuningFigures(
        len(trials),
        float(mean[cell]),
        _mean(validated),
        _mean([held_out(trial, rest) for trial in trials]),
        float(mean[cell_of(paper)]),
        fmean(bcubed({str(at): who for at, who in enumerate(t.authors)}, {}).f for t in trials),
    )
    curves = tuple(
        Curve(*row, tuple(f.tolist())) for row, f in zip(ROWS, mean, strict=True) if f[0] >= 0
    )
    return Winner(group[0], group[1] or None, choice_at(*cell), paper, figures, curves)


def _overall(groups: Sequence[TuningFigures]) -> TuningFigures:
    each = [figures for figures in groups for _ in range(figures.problems)]
    return TuningFigures(
        len(each),
        fmean(figures.in_sample for figures in each),
        _mean([figures.cross_validated for figures in each]),
        _mean([figures.group_held_out for figures in each]),
        fmean(figures.paper for figures in each),
        fmean(figures.singletons for figures in each),
    )


def _mean(values: Sequence[float | None]) -> float | None:
    """`None` unless every problem has a figure, since a mean of some would not compare."""
    known = [value for value in values if value is not None]
    return fmean(known) if len(known) == len(values) else None
