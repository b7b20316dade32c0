"""The commands `identify` and `validate`, and the options of a case, which others share."""

from dataclasses import dataclass
from typing import Annotated, Any

from typer import Argument, Option

import authclust
from authclust.cli.arguments import (
    AsJson,
    CorpusName,
    Language,
    ReadingFlags,
    report_refusals,
    with_option_sets,
)
from authclust.cli.terminal import print_json
from authclust.core.system import expand_wildcards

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


@dataclass(frozen=True)
class CaseFlags:
    """The options that describe the questioned texts, and what the user assumes about them."""

    without: Without = None
    closed: Closed = False
    prior_none: PriorNone = None
    threshold: Threshold = None
    together: Together = False
    language: Language = None
    genre: Genre = None

    def options(self, reading: ReadingFlags) -> dict[str, Any]:
        """The same as keyword arguments of the library's methods."""
        how = None if reading == ReadingFlags() else reading.options()
        return vars(self) | {"without": self.without or (), "reading": how}


@with_option_sets
def identify(
    questioned: Annotated[
        list[str], Argument(metavar="FILE_OR_ID...", help="Files, folders or stored ids.")
    ],
    *,
    corpus: CorpusName = "default",
    by: Annotated[str | None, AUTHORS] = None,
    top: Annotated[int, Option(metavar="N", help="Candidates to list for each text.")] = 10,
    case: CaseFlags,
    reading: ReadingFlags,
    as_json: AsJson = False,
) -> None:
    """Say who may have written a text, or that nobody fits. Stores nothing.

    Example: authclust identify letters/ --by author
    """
    from authclust.cli import identification

    found = authclust.Corpus(corpus).identify(
        *expand_wildcards(questioned),
        by=by,
        top=top,
        **case.options(reading),
    )
    if as_json:
        print_json(found)
    else:
        identification.show(found)
    report_refusals(found.refused)


@with_option_sets
def validate(
    by: Annotated[str, AUTHORS],
    *,
    corpus: CorpusName = "default",
    like: Annotated[
        list[str] | None,
        Option(metavar="FILE_OR_ID", help="Match the trials to these texts' length and genre."),
    ] = None,
    case: CaseFlags,
    reading: ReadingFlags,
    as_json: AsJson = False,
) -> None:
    """Hide the known labels in turn, and measure the errors and the likelihood ratios.

    Example: authclust validate --by author --like letters/
    """
    from authclust.cli import identification

    found = authclust.Corpus(corpus).validate(
        by=by,
        like=expand_wildcards(like or []),
        **case.options(reading),
    )
    if as_json:
        print_json(found)
    else:
        identification.show_validation(found)
