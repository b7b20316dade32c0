"""SPATIUM-L1, after Kocher, "UniNE at CLEF 2016: Author Clustering".

A text's `profiles` are its most frequent terms. `distances` compares another text with a profile,
`indications` turns distances into z-scores and scores, and `tiles` does so for all pairs.
"""

from typing import TYPE_CHECKING

import lazy_loader

from authclust.linking.spatium.settings import SpatiumSettings
from authclust.linking.spec import MethodOptions, MethodSpec

if TYPE_CHECKING:
    from authclust.linking.method import Method
    from authclust.linking.spatium.method import Spatium

# Every command reads the spec, which must not cost the import of NumPy and SciPy.
__getattr__, _, _ = lazy_loader.attach(__name__, submod_attrs={"method": ["Spatium"]})

__all__ = ["SPEC", "Spatium", "SpatiumSettings"]


def _build(options: MethodOptions) -> "Method":
    from authclust.linking.spatium.method import Spatium

    return Spatium(options.settings)


SPEC = MethodSpec(
    name="spatium",
    title="SPATIUM",
    version=lambda: "1",
    build=_build,
    evidence_field="spatium",
    settings=SpatiumSettings,
    seconds_per_million_pairs=0.1,
)
