"""`style`, the default method: the probability that two documents share an author.

    tokens → views → counts → space, vectors → standing → evidence, search → features → model
    → clusters

`featuriser` runs the stages up to the similarities, and `scoring` the rounds of the model.
"""

import hashlib
from importlib import import_module, resources
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from authclust.linking.style.method import Style
    from authclust.linking.style.model import Model

__all__ = ["SURE", "VERSION", "Model", "Style"]

FEATURES = 1
"""Raise this whenever a view or a feature changes, since older models then mean nothing."""

SURE = 0.9
"""Links from this score up are shown, and measured, as the sure ones."""

SHIPPED = resources.files(__name__) / "model.json"
VERSION = f"{FEATURES}-{hashlib.sha256(SHIPPED.read_bytes().strip()).hexdigest()[:12]}"


def __getattr__(name: str) -> object:
    # Reading the version must not cost the import of NumPy and SciPy.
    home = {"Model": "model", "Style": "method"}.get(name)
    if home is None:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{home}"), name)
