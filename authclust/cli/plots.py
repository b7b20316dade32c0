"""The command `plot`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

import authclust
from authclust.cli.arguments import CorpusName, ReadingFlags, with_option_sets
from authclust.cli.attribution import AUTHORS, CaseFlags
from authclust.cli.terminal import say
from authclust.core.system import expand_wildcards


@with_option_sets
def plot(
    kind: Annotated[
        Literal["dendrogram", "map", "consensus", "rolling", "tippett"],
        Argument(metavar="KIND", help="dendrogram, map, consensus, rolling or tippett."),
    ],
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE", help="An .svg, .png or .pdf file to write.")
    ],
    questioned: Annotated[
        list[str] | None,
        Argument(
            metavar="[FILE_OR_ID]...",
            help="Questioned texts: to mark in a tree or map, to roll through, or to match.",
        ),
    ] = None,
    *,
    corpus: CorpusName = "default",
    by: Annotated[str | None, AUTHORS] = None,
    colour: Annotated[
        str | None,
        Option("--colour", "--color", metavar="FIELD", help="Colour by this; by default as --by."),
    ] = None,
    method: Annotated[
        str | None, Option(metavar="M", help="A linking method, or delta for Cosine Delta.")
    ] = None,
    words: Annotated[
        int | None, Option(metavar="N", help="Common words for Cosine Delta; 300 by default.")
    ] = None,
    ids: Annotated[
        list[str] | None, Option("--id", metavar="ID", help="Draw only this id; repeat for more.")
    ] = None,
    cluster: Annotated[
        str | None, Option(metavar="ID", help="Draw only the cluster that holds this id.")
    ] = None,
    sample: Annotated[int | None, Option(metavar="N", help="Draw a fixed sample of texts.")] = None,
    window: Annotated[int | None, Option(metavar="N", help="Words in a rolling window.")] = None,
    step: Annotated[int | None, Option(metavar="N", help="Words between rolling windows.")] = None,
    case: CaseFlags,
    reading: ReadingFlags,
) -> None:
    """Draw a tree or a map of the texts, a rolling attribution, or a Tippett plot.

    Example: authclust plot dendrogram -o tree.svg --colour author
    """
    authclust.Corpus(corpus).plot(
        kind,
        output,
        questioned=expand_wildcards(questioned or []),
        by=by,
        colour=colour,
        method=method,
        words=words,
        ids=ids or (),
        cluster=cluster,
        sample=sample,
        window=window,
        step=step,
        **case.options(reading),
    )
    say(f"Wrote {output}")
