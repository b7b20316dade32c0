"""The query files, and the graph's name for each method's links."""

from functools import cache

from authclust.core.folders import CYPHER

EDGE_TYPES = {"style": "STYLE_LINK", "beta-compact": "BETA_SIMILAR", "spatium": "Z_LINK"}
CUSTOM_TYPE = "CUSTOM_LINK"
SHARED_TYPE = "SHARES_TEXT"
GROUP_TYPE = "GROUP_LINK"

_ANY_LINK = "STYLE_LINK|Z_LINK|BETA_SIMILAR|CUSTOM_LINK"


def link_type(method: str) -> str:
    return EDGE_TYPES.get(method, CUSTOM_TYPE)


def joining_types(method: str) -> list[str]:
    """The types of relationship that join a method's clusters, as in clusters.cypher."""
    own = link_type(method)
    return [own, SHARED_TYPE] if own == "STYLE_LINK" else [own]


@cache
def query(name: str, method: str | None = None) -> str:
    """With `method`, the patterns name only its type of link, which gives the same rows sooner.

    Neo4j skips the other types cheaply only if the type is written out, and not a parameter.
    """
    text = (CYPHER / f"{name}.cypher").read_text("utf-8")
    return text if method is None else text.replace(_ANY_LINK, link_type(method))
