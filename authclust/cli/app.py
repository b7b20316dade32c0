"""The commands, under the headings that `--help` gives them."""

from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from authclust.cli import (
    attribution,
    explain,
    failures,
    ingesting,
    listings,
    plots,
    report,
    research,
    serve,
    server,
    team,
    upkeep,
    verdicts,
    watching,
    words,
)

_SECTIONS: dict[str, list[Callable[..., None]]] = {
    "Getting started": [ingesting.demo, ingesting.ingest, serve.serve, server.browse],
    "Results": [
        listings.clusters,
        listings.links,
        listings.changes,
        listings.shared,
        listings.documents,
        listings.show,
        listings.export,
    ],
    "Evidence and verdicts": [
        explain.explain,
        attribution.identify,
        attribution.validate,
        plots.plot,
        report.report,
        verdicts.verdict,
        verdicts.verdicts,
    ],
    "Words": [words.search, words.concordance, words.features],
    "Research": [research.pan, research.evaluate, research.tune, research.calibrate],
    "Upkeep": [
        upkeep.corpora,
        upkeep.relink,
        upkeep.remove,
        upkeep.drop,
        server.erase,
        upkeep.backup,
        upkeep.restore,
        team.audit,
    ],
}


class _Commands(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        names = {title: [command.__name__ for command in own] for title, own in _SECTIONS.items()}
        names["Results"] += ["watch"]
        names["Upkeep"] += ["user", "server"]
        width = max(map(len, self.commands))
        for title, own in names.items():
            with formatter.section(title):
                formatter.write_dl(
                    [
                        (name.ljust(width), self.commands[name].get_short_help_str(80))
                        for name in own
                    ]
                )

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except Exception as error:
            # Typer words and prints its own errors, whose class it does not export in all versions.
            if hasattr(error, "format_message"):
                failures.print_if_json("usage", error.format_message())
            raise


# Rich's help pages alone take longer to import than `--help` may take.
app = typer.Typer(
    cls=_Commands,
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


for commands in _SECTIONS.values():
    for command in commands:
        app.command()(command)
app.add_typer(watching.app, name="watch")
app.add_typer(team.app, name="user")
app.add_typer(server.app, name="server")
