"""The commands for labelled datasets: solving, scoring and fitting."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import authclust
from authclust.cli import arguments
from authclust.cli.ingesting import Column
from authclust.cli.terminal import print_json, result, say, table
from authclust.linking.registry import DEFAULT, METHODS

if TYPE_CHECKING:
    from authclust.datasets.evaluation import Scores
    from authclust.tuning.beta import Choice, TuningFigures

Dataset = Annotated[Path, Argument(metavar="DATASET")]
Output = Annotated[Path, Option("--output", "-o", metavar="FILE", help="Where to save it.")]
AuthorField = Annotated[str, Option(metavar="FIELD", help="The column that names a row's author.")]


def pan(
    dataset: Annotated[Path, Option("--input", "-i", metavar="DATASET", help="In PAN's layout.")],
    answers: Annotated[Path, Option("--output", "-o", metavar="ANSWERS", help="Where to write.")],
    method: Annotated[str, Option(metavar="M", help=f"One of {', '.join(METHODS)}.")] = DEFAULT,
    keep: Annotated[bool, Option("--keep", help="Leave each problem as a corpus.")] = False,
    settings: arguments.SettingsFile = None,
    assignments: arguments.Assignments = None,
    model: arguments.Model = None,
    pipeline: arguments.Pipeline = None,
) -> None:
    """Solve every problem of a PAN dataset.

    Example: authclust pan -i pan17-train -o answers --method spatium
    """
    options = arguments.link_options(method, None, settings, assignments, model, pipeline)
    refused = authclust.solve_pan(dataset, answers, method=method, linking=options, keep=keep)
    say(f"Wrote the answers to {answers}")
    arguments.report_refusals(refused)


def evaluate(
    dataset: Dataset,
    answers: Annotated[Path, Argument(metavar="ANSWERS")],
    problems: Annotated[bool, Option("--problems", help="Give a row for each problem.")] = False,
    against: Annotated[
        Path | None, Option(metavar="OTHER", help="Say by how much ANSWERS beats these answers.")
    ] = None,
    as_json: arguments.AsJson = False,
) -> None:
    """Score answers by BCubed F and MAP.

    Example: authclust evaluate pan17-train answers --against older-answers
    """
    from authclust.datasets.evaluation import compare

    found = authclust.evaluate(dataset, answers)
    comparison = compare(dataset, against, answers) if against else None
    if as_json:
        return print_json(vars(found) | {"comparison": comparison})
    rows = [*(found.problems if problems else ()), *found.groups]
    table(
        ["Problems", "Language", "Genre", ">Precision", ">Recall", ">F", ">MAP", ">Singletons F"],
        [(r.problem or r.scores.problems, r.language, r.genre, *_scores(r.scores)) for r in rows]
        + [(found.overall.problems, "all", "all", *_scores(found.overall))],
    )
    for name, gain in (("F", comparison.f), ("MAP", comparison.map)) if comparison else ():
        if gain:
            result(
                f"{name} differs from {against} by {gain.difference:+.4f} "
                f"(95% paired bootstrap interval {gain.low:+.4f} to {gain.high:+.4f})."
            )
    return None


def _figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.4f}"


def _scores(scores: "Scores") -> list[str]:
    return list(
        map(_figure, (scores.precision, scores.recall, scores.f, scores.map, scores.singletons_f))
    )


def tune(
    dataset: Dataset,
    output: Output,
    plot: Annotated[Path | None, Option(metavar="FILE", help="Plot F against β.")] = None,
    by: AuthorField = "author",
    language: arguments.Language = None,
    text_column: Column = None,
    id_column: Column = None,
    pipeline: arguments.Pipeline = None,
) -> None:
    """Choose β-compact's settings from labelled texts.

    Example: authclust tune pan17-train -o settings.json --plot curves.png
    """
    from authclust import research

    reading = authclust.ReadOptions(text_column=text_column, id_column=id_column)
    found = research.tune(
        dataset, output, plot=plot, by=by, language=language, pipeline=pipeline, reading=reading
    )
    table(
        ["Language", "Genre", "Winner", "The paper's"],
        [(w.language, w.genre, _choice(w.choice), _choice(w.paper)) for w in found.winners],
    )
    print()
    table(
        [
            "BCubed F",
            ">In sample",
            ">Cross-validated",
            ">Group held out",
            ">Paper's",
            ">Singletons",
        ],
        [(f"{w.language} {w.genre or ''}", *_tuned(w.figures)) for w in found.winners]
        + [("all", *_tuned(found.overall))],
    )
    for note in found.notes:
        say(note)
    say(f"Saved the settings; use them with --settings {output}")
    arguments.report_refusals(found.refused)


def _choice(choice: "Choice") -> str:
    return f"{choice.features} n={choice.n}, {choice.similarity}, β {choice.beta:g}"


def _tuned(f: "TuningFigures") -> list[str]:
    return list(
        map(_figure, (f.in_sample, f.cross_validated, f.group_held_out, f.paper, f.singletons))
    )


def calibrate(
    dataset: Dataset,
    output: Output,
    by: AuthorField = "author",
    language: arguments.Language = None,
    text_column: Column = None,
    id_column: Column = None,
) -> None:
    """Fit the style model to labelled texts.

    Example: authclust calibrate known-authors/ -o model.json
    """
    from authclust import research

    reading = authclust.ReadOptions(text_column=text_column, id_column=id_column)
    found = research.calibrate(dataset, output, by=by, language=language, reading=reading)
    table(
        ["Model", ">F", ">MAP", ">Log loss", ">Links of 0.9 or more", ">Of those, right"],
        [
            (name, *map(_figure, (f.f, f.map, f.log_loss)), f.sure, f.sure_right)
            for name, f in (("fitted", found.fitted), ("shipped", found.shipped))
        ],
        title=f"Held out by {found.held_out_by}",
    )
    if not found.improves:
        say("On held-out texts the shipped model's probabilities are better; keep it.", "yellow")
    say(f"Saved the model; use it with --model {output}")
    arguments.report_refusals(found.refused)
