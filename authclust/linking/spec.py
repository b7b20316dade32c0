"""What a linking method declares about itself. Reading it imports neither NumPy nor SciPy."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from authclust.linking.method import Method

FEW_WORDS = 20
FEW_DOCUMENTS = 8
"""With fewer words in a text, or fewer texts in a language, a probability is halved."""


@dataclass(frozen=True, kw_only=True)
class MethodOptions:
    """What a method is built from. It ignores the options that its spec does not declare."""

    settings: Any = None
    """An instance of the spec's `settings`, or `None` for the defaults."""
    model: str | None = None
    """The text of a calibrated model, or `None` for the shipped one."""
    all_pairs: bool = False
    """Whether to score every pair, even in a corpus large enough for a candidate search."""


@dataclass(frozen=True, kw_only=True)
class MethodSpec:
    """One entry of the registry. Other code asks for these properties, and never for a name."""

    name: str
    title: str
    """The name as a sentence spells it."""
    version: Callable[[], str]
    """Links that another version made are made again at the next write."""
    build: Callable[[MethodOptions], "Method"]
    evidence_field: str
    """The field of an `Explanation` that holds the record from the method's `explain`."""
    settings: type[Any] | None = None
    """The dataclass of its settings, if it has any."""
    check_model: Callable[[str], str] | None = None
    """If it takes a calibrated model: checks the text of one, and returns the form to store."""
    ratio_bounds: Callable[[str | None], tuple[float, float]] = lambda model: (1, 1)
    """The likelihood ratios that validation supports, given `MethodOptions.model`."""
    probabilities: bool = False
    """Whether a score is the probability of one author. Otherwise scores only order pairs."""
    uses_references: bool = False
    """Whether reference texts inform its statistics. Otherwise it is never given them."""
    finds_shared_text: bool = False
    """Whether it finds copies and quotations, and keeps them out of its scores."""
    seconds_per_million_pairs: float | None = None
    """If it compares all pairs at every size: about how long that takes on two cores."""
