"""The options that several commands share, and their translation for the library."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, is_dataclass
from datetime import datetime
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

from authclust.core.errors import UsageError
from authclust.linking.options import LinkOptions
from authclust.linking.registry import METHODS

if TYPE_CHECKING:
    from authclust.core.document import Refusal
    from authclust.reading import ReadOptions

SOME_REFUSED = 3

CorpusName = Annotated[str, Option("--corpus", metavar="NAME", help="The corpus to use.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Method = Annotated[
    str | None,
    Option(metavar="M", help=f"One of {', '.join(METHODS)}; by default the first that is stored."),
]
By = Annotated[
    str | None, Option(metavar="FIELD", help="Compare the groups that a metadata field makes.")
]
MinScore = Annotated[float, Option(metavar="P", help="Drop the links that score less than this.")]
Language = Annotated[
    str | None, Option(metavar="L", help="The texts' language, such as en; else it is detected.")
]
Methods = Annotated[
    str | None, Option(metavar="M,M", help="The methods to link by; at first, all but delta.")
]
Neighbours = Annotated[
    str | None, Option(metavar="N|all", help="Links to store for each document; at first, 10.")
]
SettingsFile = Annotated[
    Path | None, Option("--settings", metavar="FILE", help="The methods' settings, as JSON.")
]
Assignments = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="One setting, such as spatium.terms=300."),
]
Model = Annotated[
    str | None, Option(metavar="FILE", help="A style model from `calibrate`, or `default`.")
]
Pipeline = Annotated[
    str | None, Option(metavar="NAME", help="A trained spaCy pipeline, or `none`.")
]


Authors = Annotated[
    int | None, Option(metavar="N", help="Cut into exactly N clusters, if you know the number.")
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS|local", help="Run the heavy stages on a Dask cluster.")
]
Column = Annotated[str | None, Option(metavar="NAME", help="For tables, if it is not obvious.")]


def with_option_sets(command: Callable[..., None]) -> Callable[..., None]:
    """Let a command take a dataclass of options as one parameter. Typer sees its fields."""
    own = inspect.signature(command).parameters
    sets = {
        name: inspect.signature(parameter.annotation).parameters
        for name, parameter in own.items()
        if isinstance(parameter.annotation, type) and is_dataclass(parameter.annotation)
    }
    flat = [
        parameter.replace(kind=parameter.KEYWORD_ONLY)
        for name in own
        for parameter in (sets[name].values() if name in sets else [own[name]])
    ]

    @wraps(command)
    def run(**given: Any) -> None:
        for name, fields in sets.items():
            given[name] = own[name].annotation(**{field: given.pop(field) for field in fields})
        command(**given)

    run.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    vars(run)["__signature__"] = inspect.Signature(flat)
    return run


@dataclass(frozen=True)
class ReadingFlags:
    """The options that say how files are read."""

    text_column: Column = None
    id_column: Column = None
    id_prefix: Annotated[str | None, Option(metavar="TEXT", help="Put before every id.")] = None
    metadata: Annotated[
        Path | None, Option(metavar="FILE", help="A table of further fields, keyed by id.")
    ] = None
    keep_signatures: Annotated[
        bool, Option("--keep-signatures", help="Count e-mail signatures as the author's words.")
    ] = False
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="Of files that are not Unicode; else detected.")
    ] = None
    verbatim: Annotated[
        bool,
        Option(
            "--verbatim",
            help="Take texts exactly as they are, with quotations, signatures and markup.",
        ),
    ] = False
    attachments: Annotated[
        bool,
        Option(
            "--attachments", help="Read mail attachments as documents of their own, with no author."
        ),
    ] = False
    ocr_language: Annotated[
        str | None,
        Option(
            metavar="LANGUAGES",
            help="Tesseract's languages for scans and pictures, such as eng+deu; else eng.",
        ),
    ] = None

    def options(self) -> "ReadOptions":
        from authclust.reading import ReadOptions

        return ReadOptions(**vars(self))


@dataclass(frozen=True)
class LinkingFlags:
    """The options that say how a corpus is linked."""

    methods: Methods = None
    neighbours: Neighbours = None
    settings: SettingsFile = None
    assignments: Assignments = None
    model: Model = None
    pipeline: Pipeline = None

    def options(self) -> LinkOptions:
        return link_options(**vars(self))


def link_options(
    methods: str | None,
    neighbours: str | None,
    settings: Path | None,
    assignments: Sequence[str] | None,
    model: str | None,
    pipeline: str | None,
) -> LinkOptions:
    chosen = None if methods is None else [name.strip() for name in methods.split(",")]
    values: dict[str, Any] = {}
    if settings or assignments:
        from authclust.state.settings import gathered

        values = gathered(settings, assignments or (), chosen or METHODS)
    return LinkOptions(
        methods=chosen,
        neighbours=None if neighbours is None else _neighbours(neighbours),
        settings=values,
        model=model,
        pipeline=pipeline,
    )


def _neighbours(text: str) -> int | Literal["all"]:
    if text.lower() == "all":
        return "all"
    try:
        return int(text)
    except ValueError:
        raise UsageError(f"--neighbours is {text!r}; give a whole number, or all.") from None


def moment(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        raise UsageError(f"--since is {text!r}; write 2026-03-31 or 2026-03-31T14:00.") from None


def report_refusals(refused: Sequence["Refusal"]) -> None:
    """Name each input that was not taken, and end with the status that says there were some."""
    from authclust.cli.terminal import say

    for refusal in refused:
        say(f"Refused {refusal.source}: {refusal.cause}.", "red")
    if refused:
        raise SystemExit(SOME_REFUSED)
