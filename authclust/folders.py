"""Where authclust keeps things on this machine."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    """The local server's data and the feature cache."""
    named = os.environ.get("AUTHCLUST_HOME")
    return (
        Path(named).expanduser().absolute() if named else platformdirs.user_data_path("authclust")
    )


def downloads() -> Path:
    """The server's jars, which every home shares."""
    return platformdirs.user_cache_path("authclust")
