"""SPATIUM's settings, and its two published forms."""

from dataclasses import asdict, dataclass, replace
from typing import Annotated, Literal

from annotated_types import Interval

from authclust.core.errors import UsageError
from authclust.linking.checks import check_fields

Preset = Literal["2016", "2017"]
Features = Literal["words", "characters"]
Distance = Literal["l1", "canberra", "cosine"]
Tests = Literal["rows", "rows-and-columns"]
Names = Literal["keep", "skip"]
Ranking = Literal["all", "paper"]


@dataclass(frozen=True)
class Parameters:
    """Settings with every value filled in. The defaults are those of the 2016 paper."""

    features: Features = "words"
    n: int = 1
    terms: int = 200
    min_count: int = 2
    distance: Distance = "l1"
    tests: Tests = "rows"
    threshold: float = 2.0
    indications: int = 2
    topical_below: float = 0.0
    names: Names = "keep"
    ranking: Ranking = "all"

    @property
    def tests_a_pair(self) -> int:
        return 2 if self.tests == "rows" else 4


_PRESETS = {
    "2016": Parameters(),
    "2017": Parameters(
        features="characters",
        n=6,
        min_count=1,
        distance="canberra",
        tests="rows-and-columns",
        threshold=1.64,
    ),
}


@dataclass(frozen=True, kw_only=True)
class SpatiumSettings:
    """SPATIUM's settings. One that is not given takes its value from the preset.

    Args:
        preset: The year of the paper whose values are the defaults.
        features: Whether terms are made of words or of characters.
        n: How many words or characters make a term.
        terms: The most terms in a text's profile.
        min_count: How often a term must occur in a text to enter its profile.
        distance: How two texts' frequencies of the terms are compared.
        tests: Whether the distance from A to B is held against A's distances only (`rows`), or
            also against all distances to B.
        threshold: A test is an indication if its z-score is at or above this.
        indications: How many indications join a pair.
        topical_below: A term found in a smaller share of the documents enters no profile.
        names: `skip` leaves out words that a text always capitalises, even inside a sentence.
        ranking: `paper` ranks only the pairs with an indication.

    Example:
        >>> SpatiumSettings(preset="2017", terms=300).terms
        300
    """

    preset: Literal[Preset, 2016, 2017] = "2016"
    features: Features | None = None
    n: Annotated[int, Interval(ge=1, le=10)] | None = None
    terms: Annotated[int, Interval(ge=1, le=5_000)] | None = None
    min_count: Annotated[int, Interval(ge=1, le=1_000)] | None = None
    distance: Distance | None = None
    tests: Tests | None = None
    threshold: Annotated[float, Interval(ge=0.01, le=100)] | None = None
    indications: Annotated[int, Interval(ge=1)] | None = None
    topical_below: Annotated[float, Interval(ge=0, le=1)] | None = None
    names: Names | None = None
    ranking: Ranking | None = None

    def __post_init__(self) -> None:
        # JSON and the command line both make a number of a bare year.
        object.__setattr__(self, "preset", str(self.preset))
        check_fields(self)
        if (self.indications or 0) > (most := parameters_of(self).tests_a_pair):
            raise UsageError(f"indications is {self.indications}; a pair has only {most} tests.")


def parameters_of(settings: SpatiumSettings) -> Parameters:
    """Fill in the settings that were not given."""
    given = {name: value for name, value in asdict(settings).items() if value is not None}
    preset = _PRESETS[given.pop("preset")]
    if settings.features:
        given.setdefault("n", 1 if settings.features == "words" else 6)
    return replace(preset, **given)
