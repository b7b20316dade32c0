"""The command `report`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import authclust
from authclust.cli.arguments import By, CorpusName, Method, MinScore, ReadingFlags, with_option_sets
from authclust.cli.attribution import CaseFlags
from authclust.cli.terminal import say
from authclust.core.errors import UsageError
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
    min_score: MinScore = 0,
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
    examiner: Annotated[
        str, Option(metavar="NAME", help="With --identify, who is to sign the statement.")
    ] = "",
    opinion: Annotated[
        Path | None, Option(metavar="FILE", help="The examiner's own words for the statement.")
    ] = None,
) -> None:
    """Write the findings as one HTML file, to read, print and hand on.

    Example: authclust report -o case.html --cluster letter-01.txt --corpus demo
    """
    authclust.Corpus(corpus).report(
        output,
        method=method,
        by=by,
        cluster=cluster,
        min_score=min_score,
        ids=ids or (),
        identify=expand_wildcards(identify or []),
        validate=validate,
        top=top,
        examiner=examiner,
        opinion=_opinion(opinion) if opinion else "",
        **case.options(reading),
    )
    say(f"Wrote {output}")


def _opinion(file: Path) -> str:
    """It may be in any format that holds one text, such as a word processor's."""
    from authclust.reading import ReadOptions, read

    found = read([file], ReadOptions(verbatim=True))
    if len(found.documents) != 1:
        cause = found.refused[0].cause if found.refused else "it must hold one text"
        raise UsageError(f"The opinion could not be read from {file}: {cause}.")
    return found.documents[0].text
