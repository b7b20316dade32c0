"""The commands `server`, `erase` and `browse`."""

from typing import TYPE_CHECKING, Annotated

import typer

import authclust
from authclust.cli.arguments import AsJson, CorpusName
from authclust.cli.terminal import print_json, result
from authclust.core.errors import UnavailableError

if TYPE_CHECKING:
    from authclust.server import Status

app = typer.Typer(help="Start, stop or inspect the local Neo4j.", no_args_is_help=True)


@app.command()
def start(as_json: AsJson = False) -> None:
    """Start it, downloading it first if need be.

    Example: authclust server start
    """
    from authclust.graph import local

    _show(local.start(), as_json=as_json)


@app.command()
def stop(as_json: AsJson = False) -> None:
    """Stop it. Its data stays.

    Example: authclust server stop
    """
    from authclust import server

    _show(server.stop(), as_json=as_json)


@app.command()
def status(as_json: AsJson = False) -> None:
    """Say whether it runs, and where.

    Example: authclust server status --json
    """
    from authclust import server

    found = server.status()
    if found.running:
        from authclust.graph import local

        if not local.works(found):
            raise UnavailableError(
                f"The local Neo4j runs as process {found.pid}, but its database has failed, as it "
                "does on a full disk. The next command starts it again, and repairs it if need be."
            )
    _show(found, as_json=as_json)


def _show(local: "Status", *, as_json: bool) -> None:
    if as_json:
        print_json(local)
    elif local.running:
        result(f"The local Neo4j is running as process {local.pid}, at {local.bolt_uri}.")
        result(f"Neo4j Browser: {local.browser_url}")
        result(f"Log in as {local.username}, with the password in {local.password_file}")
    else:
        result("The local Neo4j is not running.")


def erase(
    discard_uploads: Annotated[
        bool,
        typer.Option("--discard-uploads", help="Also delete uploads that were never stored."),
    ] = False,
) -> None:
    """Erase all that is left of removed texts from this machine's home.

    This deletes the records of removals, the verdicts on removed texts, the kept questions and the
    cache, and rebuilds the local server's store without the bytes of deleted texts. The users and
    the audit log stay. It cannot reach your backups.

    Example: authclust erase
    """
    from authclust.updates import erasing

    erasing.erase(discard_uploads=discard_uploads)
    result("Erased. Backups, reports, exports and source files were not touched.")


def browse(
    corpus: CorpusName = "default",
    open_browser: Annotated[
        bool, typer.Option("--open/--no-open", help="Open it, or only print its address.")
    ] = True,
) -> None:
    """Open Neo4j Browser on a corpus's clusters.

    Example: authclust browse --corpus demo
    """
    import webbrowser

    from authclust.queries.browsing import browser_link, prepare_search
    from authclust.team import audit

    found = browser_link(name := authclust.Corpus(corpus).name)
    audit.record("browse", name)
    prepare_search()
    result(f"Neo4j Browser: {found.link}")
    result(f"Log in as {found.username}, with the password in {found.password_place}")
    for hint in found.hints:
        result(hint)
    if open_browser:
        webbrowser.open(found.link)
