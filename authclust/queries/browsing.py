"""The way into Neo4j Browser, on the local server or the user's own."""

import json
import os
import re
from dataclasses import dataclass
from urllib.parse import quote, urlencode, urlsplit

from authclust import server
from authclust.core.errors import AuthclustError
from authclust.graph.connection import connect
from authclust.queries.listing import by_method


@dataclass(frozen=True)
class Invitation:
    link: str
    username: str
    password_place: str
    hints: tuple[str, ...] = ()


def invitation(corpus: str) -> Invitation:
    """Browser cannot warn of stale links as a listing does, so that is done here."""
    by_method(corpus, None, lambda _view, _method: None)
    if uri := os.environ.get("NEO4J_URI"):
        return _to_another_server(uri, corpus)
    local = server.start()
    server.refresh_guide()
    link = f"{local.browser_url}?corpus={quote(corpus, safe='')}"
    return Invitation(link, local.username, str(local.password_file))


def _to_another_server(uri: str, corpus: str) -> Invitation:
    from authclust.server import guide

    address, username = urlsplit(uri), os.environ.get("NEO4J_USERNAME") or "neo4j"
    # Browser cuts its argument at & and #, even when they are percent-encoded, and a command at ;.
    name = re.sub("[&#;]", lambda found: rf"\u{ord(found[0]):04x}", json.dumps(corpus))
    fields = {
        "dbms": f"{address.scheme}://{username}@{address.netloc.rpartition('@')[2]}",
        "db": os.environ.get("NEO4J_DATABASE") or "neo4j",
        "cmd": "params",
        "arg": f"{{corpus:{name}}}",
    }
    try:
        settings = dict(map(tuple, connect().read("guide/setup/web_ports")))
    except AuthclustError:  # only an administrator may ask
        settings = {}
    link = f"{browser_address(uri, settings)}?{urlencode(fields, quote_via=quote, safe=':/@')}"
    hints = (
        "That server's Browser has no authclust guide. Run the :params line in its editor, then "
        f"paste a query from {guide.QUERIES}; {guide.queries()[0].name}.cypher draws the clusters.",
        f"For captions and colours, drop {guide.STYLE} on the page, and run "
        ":config autoComplete: false",
    )
    return Invitation(link, username, "NEO4J_PASSWORD", hints)


def browser_address(uri: str, settings: dict[str, str]) -> str:
    """Browser is on the database's host, and is encrypted if the database's connection is."""
    address = urlsplit(uri)
    host = f"[{address.hostname}]" if ":" in str(address.hostname) else address.hostname
    scheme, usual = ("https", "7473") if "+s" in address.scheme else ("http", "7474")
    if scheme == "https" and settings.get("server.https.enabled") != "true":
        return f"https://{host}/browser/"  # a proxy or a hosted service adds the encryption
    advertised = settings.get(f"server.{scheme}.advertised_address") or ""
    return f"{scheme}://{host}:{advertised.rpartition(':')[2] or usual}/browser/"
