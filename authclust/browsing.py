"""The way into Neo4j Browser, on the local server or the user's own."""

import json
import os
from dataclasses import dataclass
from urllib.parse import urlsplit

from authclust import server
from authclust.graph.reader import read


@dataclass(frozen=True)
class Invitation:
    link: str
    username: str
    password_place: str


def invitation(corpus: str) -> Invitation:
    read(corpus, lambda view: None)
    query = (
        f"MATCH (d:Authclust:Document {{corpus: {json.dumps(corpus)}}}) "
        "OPTIONAL MATCH (d)-[r:STYLE_LINK {accepted: true}]-(e) RETURN * LIMIT 300"
    )
    if uri := os.environ.get("NEO4J_URI"):
        username = os.environ.get("NEO4J_USERNAME") or "neo4j"
        page = f"http://{urlsplit(uri).hostname}:7474/browser/"
        return Invitation(
            server.browser_link((page, uri), query, username=username), username, "NEO4J_PASSWORD"
        )
    local = server.start()
    return Invitation(server.browser_link(local, query), local.username, str(local.password_file))
