"""The commands `identify` and `validate`, and the options of a case, which others share."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import authclust
from authclust.cli.arguments import AsJson, CorpusName, Language, report_refusals
from authclust.cli.ingesting import Column
from authclust.cli.terminal import print_json
from authclust.core.system import expand_wildcards

if TYPE_CHECKING:
    from authclust.reading import ReadOptions

AUTHORS = Option(metavar="FIELD", help="The field that names the known authors.")
Without = Annotated[
    list[str] | None, Option(metavar="VALUE", help="Leave out a value, such as unknown.")
]
Genre = Annotated[str | None, Option(metavar="G", help="The questioned texts' genre.")]
Closed = Annotated[bool, Option("--closed", help="Assume that one of the candidates wrote it.")]
PriorNone = Annotated[
    float | None,
    Option(metavar="P", help="The chance, beforehand, that no candidate wrote it; 0.5 by default."),
]
Threshold = Annotated[
    float | None,
    Option(metavar="P", help="Name a candidate above this probability; with --by, 0.8 by default."),
]
Together = Annotated[
    bool, Option("--together", help="Take all the questioned texts as one writer's.")
]
KeepSignatures = Annotated[bool, Option("--keep-signatures", help="As in ingest.")]
Encoding = Annotated[str | None, Option(metavar="NAME", help="As in ingest.")]


def read_options(
    text_column: str | None, id_column: str | None, keep_signatures: bool, encoding: str | None
) -> "ReadOptions":
    return authclust.ReadOptions(
        text_column=text_column,
        id_column=id_column,
        keep_signatures=keep_signatures,
        encoding=encoding,
    )


def identify(
    questioned: Annotated[
        list[str], Argument(metavar="FILE_OR_ID...", help="Files, folders or stored ids.")
    ],
    corpus: CorpusName = "default",
    by: Annotated[str | None, AUTHORS] = None,
    without: Without = None,
    closed: Closed = False,
    prior_none: PriorNone = None,
    threshold: Threshold = None,
    together: Together = False,
    language: Language = None,
    genre: Genre = None,
    top: Annotated[int, Option(metavar="N", help="Candidates to list for each text.")] = 10,
    text_column: Column = None,
    id_column: Column = None,
    keep_signatures: KeepSignatures = False,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Say who may have written a text, or that nobody fits. Stores nothing.

    Example: authclust identify letters/ --by author
    """
    from authclust.cli import identification

    found = authclust.Corpus(corpus).identify(
        *expand_wildcards(questioned),
        by=by,
        without=without or (),
        closed=closed,
        prior_none=prior_none,
        threshold=threshold,
        together=together,
        language=language,
        genre=genre,
        top=top,
        reading=read_options(text_column, id_column, keep_signatures, encoding),
    )
    if as_json:
        print_json(found)
    else:
        identification.show(found)
    report_refusals(found.refused)


def validate(
    by: Annotated[str, AUTHORS],
    corpus: CorpusName = "default",
    without: Without = None,
    like: Annotated[
        list[str] | None,
        Option(metavar="FILE_OR_ID", help="Match the trials to these texts' length and genre."),
    ] = None,
    closed: Closed = False,
    prior_none: PriorNone = None,
    threshold: Threshold = None,
    together: Together = False,
    language: Language = None,
    genre: Genre = None,
    text_column: Column = None,
    id_column: Column = None,
    keep_signatures: KeepSignatures = False,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Hide the known labels in turn, and measure the errors and the likelihood ratios.

    Example: authclust validate --by author --like letters/
    """
    from authclust.cli import identification

    found = authclust.Corpus(corpus).validate(
        by=by,
        without=without or (),
        like=expand_wildcards(like or []),
        closed=closed,
        prior_none=prior_none,
        threshold=threshold,
        together=together,
        language=language,
        genre=genre,
        reading=read_options(text_column, id_column, keep_signatures, encoding),
    )
    if as_json:
        print_json(found)
    else:
        identification.show_validation(found)
