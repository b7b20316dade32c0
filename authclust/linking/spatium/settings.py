"""SPATIUM's settings, and its two published forms."""

from dataclasses import asdict, dataclass, replace
from typing import Literal

from authclust.linking.checks import check_choice, check_number, check_whole

Preset = Literal["2016", "2017"]
Features = Literal["words", "characters"]
Distance = Literal["l1", "canberra", "cosine"]
Tests = Literal["rows", "rows-and-columns"]
Names = Literal["keep", "skip"]
Ranking = Literal["all", "paper"]


@dataclass(frozen=True)
class Recipe:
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
    "2016": Recipe(),
    "2017": Recipe(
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
    """A field that is not given takes its value from the preset."""

    preset: Preset | Literal[2016, 2017] = "2016"
    features: Features | None = None
    n: int | None = None
    """How many words or characters make a term."""
    terms: int | None = None
    """The most terms in a profile."""
    min_count: int | None = None
    """How often a term must occur in a text to enter its profile."""
    distance: Distance | None = None
    tests: Tests | None = None
    """Whether a distance from A to B is held against A's others only, or also those to B."""
    threshold: float | None = None
    """The z from which a test is an indication."""
    indications: int | None = None
    """How many indications join a pair."""
    topical_below: float | None = None
    """A term found in a smaller share of the documents is topical, and enters no profile."""
    names: Names | None = None
    """`skip` leaves out words that a text always capitalises, even inside a sentence."""
    ranking: Ranking | None = None
    """`paper` ranks only the pairs with an indication."""

    def __post_init__(self) -> None:
        # JSON and the command line both make a number of a bare year.
        object.__setattr__(self, "preset", str(self.preset))
        check_choice("preset", self.preset, Preset)
        check_choice("features", self.features, Features)
        check_whole("n", self.n, 1, 10)
        check_whole("terms", self.terms, 1, 5_000)
        check_whole("min_count", self.min_count, 1, 1_000)
        check_choice("distance", self.distance, Distance)
        check_choice("tests", self.tests, Tests)
        check_number("threshold", self.threshold, 0.01, 100)
        check_whole("indications", self.indications, 1, recipe_of(self).tests_a_pair)
        check_number("topical_below", self.topical_below, 0, 1)
        check_choice("names", self.names, Names)
        check_choice("ranking", self.ranking, Ranking)


def recipe_of(settings: SpatiumSettings) -> Recipe:
    given = {name: value for name, value in asdict(settings).items() if value is not None}
    preset = _PRESETS[given.pop("preset")]
    if settings.features:
        given.setdefault("n", 1 if settings.features == "words" else 6)
    return replace(preset, **given)
