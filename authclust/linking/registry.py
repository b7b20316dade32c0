"""The linking methods. To add one, write its package and list its spec here."""

from authclust.core.errors import UsageError
from authclust.linking import beta, delta, spatium, style
from authclust.linking.spec import MethodSpec

SPECS = {spec.name: spec for spec in (style.SPEC, beta.SPEC, spatium.SPEC, delta.SPEC)}

METHODS = tuple(SPECS)
"""A corpus's default method is the first of these that it has."""

DEFAULT = METHODS[0]
"""The method that `identify` uses, and whose features groups are compared by."""


def spec(name: str) -> MethodSpec:
    """Return a built-in method's spec. Any other name is a `UsageError`."""
    if name not in SPECS:
        raise UsageError(f"There is no method {name!r}; choose {' or '.join(METHODS)}.")
    return SPECS[name]


def gives_probabilities(name: str) -> bool:
    """Whether a method's scores are probabilities. A user's own scores are not taken for any."""
    return name in SPECS and SPECS[name].probabilities


def finds_shared_text(name: str) -> bool:
    """Whether a method finds copies and quotations. A user's own method does not."""
    return name in SPECS and SPECS[name].finds_shared_text
