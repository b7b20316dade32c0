"""β-compact clustering, after the PAN 2017 notebook of the team castrocastro17."""

from typing import TYPE_CHECKING

from authclust.linking.beta.settings import BetaSettings

if TYPE_CHECKING:
    from authclust.linking.beta.method import BetaCompact

__all__ = ["VERSION", "BetaCompact", "BetaSettings"]

VERSION = "1"


def __getattr__(name: str) -> object:
    # Reading the settings must not cost the import of NumPy and SciPy.
    if name != "BetaCompact":
        raise AttributeError(name)
    from authclust.linking.beta.method import BetaCompact

    return BetaCompact
