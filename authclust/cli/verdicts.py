"""`verdict` and `verdicts`."""

from typing import Annotated, Literal

from typer import Argument, Option

import authclust
from authclust.cli.arguments import AsJson, By, CorpusName
from authclust.cli.terminal import print_json, result, table
from authclust.core.formatting import counted


def verdict(
    kind: Annotated[
        Literal["same", "different", "clear", "undo"], Argument(metavar="same|different|clear|undo")
    ],
    ids: Annotated[tuple[str, str], Argument(metavar="ID ID")],
    corpus: CorpusName = "default",
    note: Annotated[str, Option(metavar="TEXT", help="How it is known.")] = "",
    who: Annotated[
        str | None, Option(metavar="NAME", help="Who gives it; by default, your user name.")
    ] = None,
    by: By = None,
) -> None:
    """Record what you know of a pair; clusters obey it.

    Example: authclust verdict same a.txt b.txt --note "both are signed"
    """
    target = authclust.Corpus(corpus)
    if kind == "undo":
        given, done = target.undo_verdict(*ids, who=who, by=by), "Undone. What now holds is"
    else:
        given, done = target.verdict(kind, *ids, note=note, who=who, by=by), "Recorded"
    result(f"{done} {given.kind} for {given.document1} and {given.document2}, by {given.by}.")


def verdicts(
    corpus: CorpusName = "default",
    by: By = None,
    apply: Annotated[
        bool, Option("--apply", help="First put in force those made or deleted in Browser.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """List every verdict ever given.

    Example: authclust verdicts --json
    """
    source = authclust.Corpus(corpus)
    if apply:
        source.apply_verdicts()
    found = source.verdicts(by=by)
    if as_json:
        return print_json(found)
    return table(
        ["When", "Verdict", by or "Document", by or "Document", "By", "State", "Note"],
        [
            (
                v.at,
                v.kind,
                v.document1,
                v.document2,
                v.by,
                f"{v.state}{v.cause and ': '}{v.cause}",
                v.note,
            )
            for v in found
        ],
        title=counted(len(found), "verdict"),
    )
