"""The sizes at which `style` changes how it works. Tests make them small."""

from dataclasses import dataclass

EXACT = 2000
"""Up to this many documents every pair is scored. Above it, only the candidates are."""
NEAR = 64
"""Each document's so many closest pairs form the graph that the later rounds look at."""


@dataclass(frozen=True, kw_only=True)
class Limits:
    exact: int = EXACT
    cohort: int = 1024
    """The first so many documents are the cohort. They are a fair sample, being in hash order."""
    tile: int = 1024
    """Documents are compared in blocks of so many."""
    exhaustive: bool = False
    """Whether candidates are chosen by comparing every pair, which is the oracle for recall."""


DEFAULT_LIMITS = Limits()
