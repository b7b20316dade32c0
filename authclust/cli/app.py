"""The commands, in the order in which `--help` lists them."""

from typing import Annotated

import typer

from authclust.cli import (
    attribution,
    explain,
    ingesting,
    listings,
    research,
    server,
    upkeep,
    verdicts,
)

# Rich's help pages alone take longer to import than `--help` may take.
app = typer.Typer(
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    add_completion=False,
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("authclust"))
        raise typer.Exit


@app.callback()
def _main(
    _: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Find which texts share an author. A link is a lead, not proof.

    Start with `authclust demo`, then `authclust ingest FOLDER`.
    """


for command in (
    ingesting.demo,
    ingesting.ingest,
    listings.documents,
    listings.show,
    listings.clusters,
    listings.links,
    listings.shared,
    explain.explain,
    attribution.identify,
    attribution.validate,
    verdicts.verdict,
    verdicts.verdicts,
    explain.report,
    listings.export,
    server.browse,
    upkeep.remove,
    upkeep.relink,
    upkeep.corpora,
    upkeep.drop,
    upkeep.backup,
    upkeep.restore,
    research.pan,
    research.evaluate,
    research.tune,
    research.calibrate,
):
    app.command()(command)
app.add_typer(server.app, name="server")
