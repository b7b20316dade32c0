"""Where authclust keeps things on this machine."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parents[1]
# The wheel has the folder inside the package; a checkout has it at the top, for people to find.
CYPHER = _PACKAGE / "cypher" if (_PACKAGE / "cypher").is_dir() else _PACKAGE.parent / "cypher"


def home() -> Path:
    """The local server's data and the feature cache."""
    named = os.environ.get("AUTHCLUST_HOME")
    return (
        Path(named).expanduser().absolute() if named else platformdirs.user_data_path("authclust")
    )


def questions(corpus_uid: str = "") -> Path:
    """The questioned texts that the pages keep: those put to one corpus, or all."""
    return home() / "questions" / corpus_uid


def downloads() -> Path:
    """The server's jars, which every home shares."""
    return platformdirs.user_cache_path("authclust")
