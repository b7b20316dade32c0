"""The options that several commands share, and their translation for the library."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

from authclust.core.errors import UsageError
from authclust.linking.options import METHODS, LinkOptions

if TYPE_CHECKING:
    from authclust.core.document import Refusal

SOME_REFUSED = 3

CorpusName = Annotated[str, Option("--corpus", metavar="NAME", help="The corpus to use.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Method = Annotated[
    str | None,
    Option(metavar="M", help="style, spatium or beta-compact; by default style, if it is stored."),
]
By = Annotated[
    str | None, Option(metavar="FIELD", help="Compare the groups that a metadata field makes.")
]
MinScore = Annotated[float, Option(metavar="P", help="Drop the links that score less than this.")]
Language = Annotated[
    str | None, Option(metavar="L", help="The texts' language, such as en; else it is detected.")
]
Methods = Annotated[
    str | None, Option(metavar="M,M", help="The methods to link by; at first, all three.")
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


def report_refusals(refused: Sequence["Refusal"]) -> None:
    """Name each input that was not taken, and end with the status that says there were some."""
    from authclust.cli.terminal import say

    for refusal in refused:
        say(f"Refused {refusal.source}: {refusal.cause}.", "red")
    if refused:
        raise SystemExit(SOME_REFUSED)
