"""The command `report`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import authclust
from authclust.cli.arguments import By, CorpusName, Method, ReadingFlags, with_option_sets
from authclust.cli.attribution import CaseFlags
from authclust.cli.terminal import say
from authclust.core.system import expand_wildcards


@with_option_sets
def report(
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The HTML to write.")],
    *,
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
        list[str] | None, Option(metavar="FILE_OR_ID", help="Report on who may have written this.")
    ] = None,
    validate: Annotated[
        str | None, Option(metavar="FIELD", help="Add error rates on the authors that this names.")
    ] = None,
    case: CaseFlags,
    reading: ReadingFlags,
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
        identify=expand_wildcards(identify or []),
        validate=validate,
        top=top,
        **case.options(reading),
    )
    say(f"Wrote {output}")
