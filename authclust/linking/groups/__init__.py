"""Compare sets of texts: groups with each other, and questioned texts with groups.

    pooling → lineup → scoring (with model) → comparing, explaining, identifying

The evidence is `style`'s, read from pooled text. The model that weighs it is this package's own.
"""

import hashlib
from importlib import import_module, resources
from typing import TYPE_CHECKING

from authclust.linking.style import FEATURES

if TYPE_CHECKING:
    from authclust.linking.groups.comparing import compare_groups
    from authclust.linking.groups.explaining import GroupEvidence, GroupExplainer
    from authclust.linking.groups.identifying import attribute

__all__ = [
    "ACROSS_GENRES",
    "VERSION",
    "GroupEvidence",
    "GroupExplainer",
    "attribute",
    "compare_groups",
]

SHIPPED = resources.files(__name__) / "model.json"
VERSION = f"{FEATURES}-{hashlib.sha256(SHIPPED.read_bytes().strip()).hexdigest()[:12]}"

# The figures are those of `python -m tests.benchmarks.groups genres suspects`.
ACROSS_GENRES = (
    "Scores across genres are less reliable: when news stories were tested against suspects who "
    "were mostly bloggers, somebody was wrongly named 7% to 22% of the time."
)

_HOMES = {
    "GroupEvidence": "explaining",
    "attribute": "identifying",
    "compare_groups": "comparing",
    "GroupExplainer": "explaining",
}


def __getattr__(name: str) -> object:
    # Reading the version must not cost the import of NumPy and SciPy.
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
