"""Cosine Delta (Smith and Aldridge 2011; Evert et al. 2017), the stylometrist's usual distance.

`frequencies` counts the commonest words, for the plots too, and `method` links a corpus by them.
"""

from typing import TYPE_CHECKING

from authclust.linking.spec import MethodOptions, MethodSpec

if TYPE_CHECKING:
    from authclust.linking.method import Method


def _build(_options: MethodOptions) -> "Method":
    from authclust.linking.delta.method import CosineDelta

    return CosineDelta()


SPEC = MethodSpec(
    name="delta",
    title="Cosine Delta",
    version=lambda: "1",
    build=_build,
    evidence_field="delta",
    seconds_per_million_pairs=0.05,
)
