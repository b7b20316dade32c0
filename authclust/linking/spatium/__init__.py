"""SPATIUM-L1: Kocher, "UniNE at CLEF 2016: Author Clustering"."""

from typing import TYPE_CHECKING

from authclust.linking.spatium.settings import SpatiumSettings

if TYPE_CHECKING:
    from authclust.linking.spatium.method import Spatium

__all__ = ["VERSION", "Spatium", "SpatiumSettings"]

VERSION = "1"


def __getattr__(name: str) -> object:
    # Reading the settings must not cost the import of NumPy and SciPy.
    if name != "Spatium":
        raise AttributeError(name)
    from authclust.linking.spatium.method import Spatium

    return Spatium
