"""β-compact's settings, and the ones that its paper chose for each language and genre."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, ClassVar, Literal

from annotated_types import Interval

from authclust.core.errors import UsageError
from authclust.linking.checks import check_fields

Features = Literal["characters", "words", "lemmas", "tags"]
Similarity = Literal["dice", "jaccard", "cosine"]
Weighting = Literal["binary", "frequency", "tf-idf"]
Clustering = Literal["compact", "connected", "strongly-compact"]
Ranking = Literal["all", "paper"]

LONGEST_NGRAM = 5

NgramLength = Annotated[int, Interval(ge=1, le=LONGEST_NGRAM)]
Beta = Annotated[float, Interval(ge=0.001, le=0.999)]


@dataclass(frozen=True, kw_only=True)
class Choice:
    """What the training phase chooses for one language and genre."""

    features: Features
    n: NgramLength
    similarity: Similarity = "dice"
    beta: Beta

    __pydantic_config__: ClassVar = {"revalidate_instances": "always"}


@dataclass(frozen=True, kw_only=True)
class BetaSettings:
    """β-compact's settings. The first four, where given, overrule every language's choice.

    Args:
        features: What the n-grams are made of. `tags` needs a trained spaCy pipeline.
        n: How many characters, words, lemmas or tags make an n-gram, from 1 to 5.
        similarity: How two bags of n-grams are compared.
        beta: Two texts are joined only at or above this similarity.
        weighting: Whether an n-gram counts once, by its frequency, or by TF-IDF.
        clustering: `compact` joins a text to its most similar one, `connected` joins every pair
            that reaches β, and `strongly-compact` joins only mutual nearest neighbours.
        ranking: `paper` ranks only the pairs inside clusters.
        choices: Replacements for the paper's choices, by `language/genre` or by `language`.

    Example:
        >>> BetaSettings(features="words", beta=0.3).beta
        0.3
    """

    features: Features | None = None
    n: NgramLength | None = None
    similarity: Similarity | None = None
    beta: Beta | None = None
    weighting: Weighting = "binary"
    clustering: Clustering = "compact"
    ranking: Ranking = "all"
    choices: Mapping[str, Choice] = field(default_factory=dict)

    def __post_init__(self) -> None:
        check_fields(self)
        for key in self.choices:
            language, _, genre = key.partition("/")
            if not re.fullmatch("[a-z]{2,3}", language) or key != choice_key(language, genre):
                raise UsageError(
                    f"choices has the key {key!r}; write a language code, alone or with a genre, "
                    "in lower case, such as en or en/articles."
                )


def choice_for(settings: BetaSettings, language: str, genre: str | None) -> Choice:
    """Return the choice for texts of this language, and of this genre if they all share one."""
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
    """Return one spelling for a genre, which is empty for none."""
    name = (genre or "").strip().casefold()
    return {"article": "articles", "review": "reviews"}.get(name, name)


def choice_key(language: str, genre: str | None) -> str:
    return f"{language}/{genre_name(genre)}" if genre_name(genre) else language


# The paper's Table 2. Without its genres, a language takes its character 3-gram setting.
_PAPER = {
    "en/articles": Choice(features="lemmas", n=1, beta=0.235),
    "en": Choice(features="characters", n=3, beta=0.21),
    "el/reviews": Choice(features="characters", n=2, beta=0.455),
    "el": Choice(features="characters", n=3, beta=0.175),
    "nl/reviews": Choice(features="words", n=1, beta=0.27),
    "nl": Choice(features="characters", n=3, beta=0.23),
}
