"""The way into Neo4j Browser, on the local server or the user's own."""

import json
import logging
import os
import re
from dataclasses import dataclass
from urllib.parse import quote, urlencode, urlsplit

from authclust import server
from authclust.core.errors import AuthclustError, ConflictError
from authclust.graph import search
from authclust.graph.connection import connect
from authclust.queries.listing import by_method

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class BrowserLink:
    """Browser's address, how to log in there, and what else its user should be told."""

    link: str
    username: str
    password_place: str
    hints: tuple[str, ...] = ()


def browser_link(
    corpus: str,
    *,
    view: str | None = None,
    id: str | None = None,
    other: str | None = None,
    by: str | None = None,
) -> BrowserLink:
    """Return a link to a corpus in Browser. This writes nothing to the graph.

    Browser opens on the largest clusters, or on the document `id`, the pair of `id` and `other`, or
    with `view="cluster"` the cluster of `id`. With `by`, the ids are values of that field. On
    another server, which has no guide, the link can only set the parameters of the queries.
    """
    # Browser cannot warn of stale links as a listing does, so that is done here.
    by_method(corpus, None, lambda _view, _method: None)
    if uri := os.environ.get("NEO4J_URI"):
        names = {"field": by, "value": id, "other_value": other}
        given = names if by else {"id": id, "other_id": other}
        return _to_another_server(
            os.environ.get("AUTHCLUST_BROWSER_BOLT_URI") or uri, {"corpus": corpus} | given
        )
    local = server.start()
    server.refresh_guide()
    fields = {"corpus": corpus, "view": view, "id": id, "other": other, "by": by}
    query = urlencode({key: value for key, value in fields.items() if value}, quote_via=quote)
    return BrowserLink(f"{local.browser_url}?{query}", local.username, str(local.password_file))


def prepare_search() -> None:
    """Start the full-text index that the guide's search needs, if the database can be written."""
    try:
        search.prepare(wait=False)
    except ConflictError as error:
        log.debug("The full-text index was not made: %s", error)


def _to_another_server(uri: str, parameters: dict[str, str | None]) -> BrowserLink:
    from authclust.server import guide

    address, username = urlsplit(uri), os.environ.get("NEO4J_USERNAME") or "neo4j"
    # Browser cuts its argument at & and #, even when they are percent-encoded, and a command at ;.
    known = json.dumps({key: value for key, value in parameters.items() if value})
    fields = {
        "dbms": f"{address.scheme}://{username}@{address.netloc.rpartition('@')[2]}",
        **({"db": database} if (database := os.environ.get("NEO4J_DATABASE")) else {}),
        "cmd": "params",
        "arg": re.sub("[&#;]", lambda found: rf"\u{ord(found[0]):04x}", known),
    }
    try:
        settings = dict(map(tuple, connect().read("guide/setup/web_ports")))
    except AuthclustError as error:  # Only an administrator may ask.
        log.debug("The server's settings could not be read: %s", error)
        settings = {}
    link = f"{browser_address(uri, settings)}?{urlencode(fields, quote_via=quote, safe=':/@')}"
    hints = (
        "That server's Browser has no authclust guide. Run the :params line in its editor, then "
        f"paste a query from {guide.QUERIES}; {guide.queries()[0].name}.cypher draws the clusters.",
        f"For captions and colours, drop {guide.STYLE} on the page, and run "
        ":config autoComplete: false",
    )
    return BrowserLink(link, username, "NEO4J_PASSWORD", hints)


def browser_address(uri: str, settings: dict[str, str]) -> str:
    """Browser is on the database's host, and is encrypted if the database's connection is."""
    address = urlsplit(uri)
    host = f"[{address.hostname}]" if ":" in str(address.hostname) else address.hostname
    scheme, usual = ("https", "7473") if "+s" in address.scheme else ("http", "7474")
    if scheme == "https" and settings.get("server.https.enabled") != "true":
        return f"https://{host}/browser/"  # a proxy or a hosted service adds the encryption
    advertised = settings.get(f"server.{scheme}.advertised_address") or ""
    return f"{scheme}://{host}:{advertised.rpartition(':')[2] or usual}/browser/"
