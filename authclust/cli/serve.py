"""The `serve` command."""

import sys
from typing import Annotated

from typer import Option

from authclust.cli.terminal import result, say


def serve(
    host: Annotated[str, Option(metavar="H", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[
        int | None,
        Option(
            metavar="N", min=0, max=65535, help="By default 8474, or a free one if it is taken."
        ),
    ] = None,
    read_only: Annotated[bool, Option("--read-only", help="Refuse every write.")] = False,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
    allow_host: Annotated[
        list[str] | None, Option(metavar="NAME", help="A further host name, such as a proxy's.")
    ] = None,
) -> None:
    """Serve the web pages and the HTTP API.

    The token is AUTHCLUST_TOKEN, or else a random one that is printed with the address.

    Example: authclust serve --port 8000 --no-browser
    """
    import threading
    import webbrowser

    from authclust.web import serving

    def on_ready(address: str) -> None:
        result(f"authclust is serving at {address}")
        sys.stdout.flush()
        say("That address holds the token, so keep it private. Press Ctrl-C to stop.")
        if ".localhost:" in address:
            say("For programs, and a browser that cannot find that name, the host is 127.0.0.1.")
        if not no_browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    try:
        serving.serve(
            host,
            port,
            read_only=read_only,
            allowed_hosts=allow_host or (),
            for_a_person=sys.stdout.isatty() or not no_browser,
            on_ready=on_ready,
        )
    except KeyboardInterrupt:
        say("Stopped. Unfinished jobs go on at the next start.")
