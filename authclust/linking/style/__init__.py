"""`style`, the default method: the probability that two documents share an author.

`featuriser` turns texts into candidate pairs and their similarities, `scoring` runs the networks
on those, `calibration` turns their logits into probabilities, and `clusters` decides which pairs to
join. `method` runs these stages on a corpus, and `adapter` adds the search for shared text and the
explanation of a pair.
"""

from typing import TYPE_CHECKING

import lazy_loader

from authclust.linking.spec import MethodOptions, MethodSpec

if TYPE_CHECKING:
    from authclust.linking.method import Method
    from authclust.linking.style.method import Style
    from authclust.linking.style.model import Model
    from authclust.linking.style.version import FEATURES, VERSION

__all__ = ["FEATURES", "SPEC", "VERSION", "Model", "Style"]

# Every command reads the spec, so whatever needs NumPy or a model file is imported on first use.
__getattr__, _, _ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "method": ["Style"],
        "model": ["Model"],
        "version": ["FEATURES", "VERSION"],
    },
)


def _version() -> str:
    from authclust.linking import reuse
    from authclust.linking.style.version import VERSION

    return f"{VERSION}+{reuse.VERSION}"


def _build(options: MethodOptions) -> "Method":
    from authclust.linking.style.adapter import StyleMethod

    return StyleMethod(options)


def _check_model(text: str) -> str:
    from authclust.linking.style.model import Model

    Model.from_json(text)
    return text.removeprefix("\ufeff")


def _ratio_bounds(text: str | None) -> tuple[float, float]:
    from authclust.linking.style.model import Model, shipped

    return (Model.from_json(text) if text else shipped()).calibration.bounds


SPEC = MethodSpec(
    name="style",
    title="style",
    version=_version,
    build=_build,
    evidence_field="style",
    check_model=_check_model,
    ratio_bounds=_ratio_bounds,
    probabilities=True,
    uses_references=True,
    finds_shared_text=True,
)
