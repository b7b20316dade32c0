"""β-compact's settings, and the ones that its paper chose for each language and genre."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from authclust.core.errors import UsageError
from authclust.linking.checks import check_choice, check_number, check_whole

Features = Literal["characters", "words", "lemmas", "tags"]
Similarity = Literal["dice", "jaccard", "cosine"]
Weighting = Literal["binary", "frequency", "tf-idf"]
Clustering = Literal["compact", "connected", "strongly-compact"]
Ranking = Literal["all", "paper"]

LONGEST_NGRAM = 5


@dataclass(frozen=True, kw_only=True)
class Choice:
    """What the training phase chooses for one language and genre."""

    features: Features
    n: int
    similarity: Similarity = "dice"
    beta: float

    def __post_init__(self) -> None:
        _check(self)


@dataclass(frozen=True, kw_only=True)
class BetaSettings:
    """The first four fields, where given, overrule the choice for every language and genre."""

    features: Features | None = None
    n: int | None = None
    similarity: Similarity | None = None
    beta: float | None = None
    weighting: Weighting = "binary"
    clustering: Clustering = "compact"
    ranking: Ranking = "all"
    """`paper` ranks only the pairs inside clusters."""
    choices: Mapping[str, Choice] = field(default_factory=dict)
    """Choices that replace the paper's, by `language/genre` or by `language`."""

    def __post_init__(self) -> None:
        _check(self)
        check_choice("weighting", self.weighting, Weighting)
        check_choice("clustering", self.clustering, Clustering)
        check_choice("ranking", self.ranking, Ranking)
        for key in self.choices:
            language, _, genre = key.partition("/")
            if not re.fullmatch("[a-z]{2,3}", language) or key != choice_key(language, genre):
                raise UsageError(
                    f"choices has the key {key!r}; write a language code, alone or with a genre, "
                    "in lower case, such as en or en/articles."
                )


def choice_for(settings: BetaSettings, language: str, genre: str | None) -> Choice:
    """The settings for texts of this language, and of this genre if they all share one."""
    keys = (choice_key(language, genre), language)
    found = (table[key] for table in (settings.choices, _PAPER) for key in keys if key in table)
    base = next(found, _PAPER["en"])
    features = settings.features or base.features
    usual = base.n if features == base.features else 3 if features == "characters" else 1
    return Choice(
        features=features,
        n=settings.n or usual,
        similarity=settings.similarity or base.similarity,
        beta=settings.beta or base.beta,
    )


def genre_name(genre: str | None) -> str:
    """One spelling for a genre; empty for none."""
    name = (genre or "").strip().casefold()
    return {"article": "articles", "review": "reviews"}.get(name, name)


def choice_key(language: str, genre: str | None) -> str:
    return f"{language}/{genre_name(genre)}" if genre_name(genre) else language


def _check(settings: Choice | BetaSettings) -> None:
    check_choice("features", settings.features, Features)
    check_whole("n", settings.n, 1, LONGEST_NGRAM)
    check_choice("similarity", settings.similarity, Similarity)
    check_number("beta", settings.beta, 0.001, 0.999)


# The paper's Table 2. Without its genres, a language takes its character 3-gram setting.
_PAPER = {
    "en/articles": Choice(features="lemmas", n=1, beta=0.235),
    "en": Choice(features="characters", n=3, beta=0.21),
    "el/reviews": Choice(features="characters", n=2, beta=0.455),
    "el": Choice(features="characters", n=3, beta=0.175),
    "nl/reviews": Choice(features="words", n=1, beta=0.27),
    "nl": Choice(features="characters", n=3, beta=0.23),
}
