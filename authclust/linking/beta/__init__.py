"""β-compact clustering, after the PAN 2017 notebook of the team castrocastro17.

Each text is one of the `bags` of n-grams. `sweep` finds the `similarity` of all pairs, and
`nearest` joins each text to its most similar one, if the two are at least β alike.
"""

from typing import TYPE_CHECKING

import lazy_loader

from authclust.linking.beta.settings import BetaSettings
from authclust.linking.spec import MethodOptions, MethodSpec

if TYPE_CHECKING:
    from authclust.linking.beta.method import BetaCompact
    from authclust.linking.method import Method

# Every command reads the spec, which must not cost the import of NumPy and SciPy.
__getattr__, _, _ = lazy_loader.attach(__name__, submod_attrs={"method": ["BetaCompact"]})

__all__ = ["SPEC", "BetaCompact", "BetaSettings"]


def _build(options: MethodOptions) -> "Method":
    from authclust.linking.beta.method import BetaCompact

    return BetaCompact(options.settings)


SPEC = MethodSpec(
    name="beta-compact",
    title="β-compact",
    version=lambda: "1",
    build=_build,
    evidence_field="beta",
    settings=BetaSettings,
    seconds_per_million_pairs=0.08,
)
