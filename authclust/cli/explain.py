"""`explain` and `report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import authclust
from authclust.cli import attribution as case
from authclust.cli.arguments import AsJson, By, CorpusName, Language, Method
from authclust.cli.terminal import print_json, say


def explain(
    ids: Annotated[tuple[str, str], Argument(metavar="ID ID")],
    corpus: CorpusName = "default",
    by: By = None,
    without: case.Without = None,
    closed: case.Closed = False,
    prior_none: case.PriorNone = None,
    threshold: case.Threshold = None,
    together: case.Together = False,
    language: Language = None,
    genre: case.Genre = None,
    keep_signatures: case.KeepSignatures = False,
    encoding: case.Encoding = None,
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

    reading = case.read_options(None, None, keep_signatures, encoding)
    found = authclust.Corpus(corpus).explain(
        *ids,
        by=by,
        without=without or (),
        closed=closed,
        prior_none=prior_none,
        threshold=threshold,
        together=together,
        language=language,
        genre=genre,
        reading=reading if keep_signatures or encoding else None,
    )
    if as_json:
        return print_json(found)
    return explanation.show(found, full=full)


def report(
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The HTML to write.")],
    corpus: CorpusName = "default",
    method: Method = None,
    by: By = None,
    cluster: Annotated[
        str | None, Option(metavar="ID", help="Show only the cluster that holds this id.")
    ] = None,
    ids: Annotated[
        list[str] | None, Option("--id", metavar="ID", help="Show only this id; repeat for more.")
    ] = None,
    identify: Annotated[
        list[str] | None, Option(metavar="FILE_OR_ID", help="Add who may have written this.")
    ] = None,
    validate: Annotated[
        str | None, Option(metavar="FIELD", help="Add error rates on the authors that this names.")
    ] = None,
    without: Annotated[
        list[str] | None, Option(metavar="VALUE", help="A value that names no author.")
    ] = None,
    top: Annotated[int, Option(metavar="N", help="How many links to explain.")] = 20,
) -> None:
    """Write the findings as one HTML file, to read, print and hand on.

    Example: authclust report -o case.html --cluster letter-01.txt --corpus demo
    """
    authclust.Corpus(corpus).report(
        output,
        method=method,
        by=by,
        cluster=cluster,
        ids=ids or (),
        identify=identify or (),
        validate=validate,
        without=without or (),
        top=top,
    )
    say(f"Wrote {output}")
