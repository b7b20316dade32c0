"""The query files, and the graph's name for each method's links."""

from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# The wheel has the folder inside the package; a checkout has it at the top, for people to find.
FOLDER = _PACKAGE / "cypher" if (_PACKAGE / "cypher").is_dir() else _PACKAGE.parent / "cypher"

EDGE_TYPES = {"style": "STYLE_LINK", "beta-compact": "BETA_SIMILAR", "spatium": "Z_LINK"}
CUSTOM_TYPE = "CUSTOM_LINK"
SHARED_TYPE = "SHARES_TEXT"


@cache
def query(name: str) -> str:
    return (FOLDER / f"{name}.cypher").read_text("utf-8")
