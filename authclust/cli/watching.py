"""The commands under `watch`."""

from typing import Annotated

import typer
from typer import Argument, Option

import authclust
from authclust.cli.arguments import AsJson, CorpusName
from authclust.cli.terminal import print_json, result, table
from authclust.core.formatting import counted

app = typer.Typer(no_args_is_help=True, help="Have some accounts' new matches listed first.")

Values = Annotated[list[str], Argument(metavar="VALUE...", help="Such as the names of accounts.")]
FIELD = Option(metavar="FIELD", help="The field that names the accounts.")


@app.command()
def add(values: Values, by: Annotated[str, FIELD], corpus: CorpusName = "default") -> None:
    """Start watching accounts.

    Example: authclust watch add ann --by account
    """
    authclust.Corpus(corpus).watch(*values, by=by)
    result(f"Watching {', '.join(values)}. Their new matches come first after each ingest.")


@app.command()
def remove(values: Values, by: Annotated[str, FIELD], corpus: CorpusName = "default") -> None:
    """Stop watching accounts.

    Example: authclust watch remove ann --by account
    """
    authclust.Corpus(corpus).unwatch(*values, by=by)
    result(f"No longer watching {', '.join(values)}.")


@app.command("list")
def list_(
    by: Annotated[str | None, FIELD] = None, corpus: CorpusName = "default", as_json: AsJson = False
) -> None:
    """List the accounts that are being watched.

    Example: authclust watch list --by account
    """
    watched = authclust.Corpus(corpus).watched(by=by)
    rows = [(field, value) for field, values in watched.items() for value in values]
    if as_json:
        return print_json([{"by": field, "value": value} for field, value in rows])
    return table(["Field", "Value"], rows, title=f"{counted(len(rows), 'account')} watched")
