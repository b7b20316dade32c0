"""The command `explain`."""

from typing import Annotated

from typer import Argument, Option

import authclust
from authclust.cli.arguments import AsJson, By, CorpusName, ReadingFlags, with_option_sets
from authclust.cli.attribution import CaseFlags
from authclust.cli.terminal import print_json


@with_option_sets
def explain(
    ids: Annotated[tuple[str, str], Argument(metavar="ID ID")],
    *,
    corpus: CorpusName = "default",
    by: By = None,
    case: CaseFlags,
    reading: ReadingFlags,
    full: Annotated[bool, Option("--full", help="Show the whole texts, and every term.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show the evidence for and against one author.

    Give two ids. With --by, give two values of that field, or a questioned file or id and then a
    candidate, with the assumptions of identify.

    Example: authclust explain letter-01.txt letter-02.txt --corpus demo

    Example: authclust explain disputed.txt Madison --by author
    """
    from authclust.cli import explanation

    found = authclust.Corpus(corpus).explain(*ids, by=by, **case.options(reading))
    if as_json:
        return print_json(found)
    return explanation.show(found, full=full)
