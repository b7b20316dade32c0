"""The candidates of a case, fitted once, and what the shipped networks make of a text with each.

A shared genre must not pass for a shared author, nor a change of genre for a change of author. So
one network gives the probability that the text is of another genre than the candidate's texts,
unless both genres are stated. There is a ratio for each case: one for the same genre, which is
judged against strangers of that genre, and a cautious one across genres, which looks only at how
the candidate stands among others who differ from the text too.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from authclust.linking.groups.delta import Delta
from authclust.linking.groups.lineup import Lineup, Questions
from authclust.linking.groups.model import Features, Model, shipped
from authclust.linking.groups.profiles import Profiles, normalised
from authclust.linking.groups.reading import REFERENCE, Owned, digest
from authclust.linking.method import Text
from authclust.linking.pairs import BoolArray, Float32Array, Floats, Ints
from authclust.linking.style.arrays import stack

WEAK = 8.0
"""No fitting author writes in two genres, and without strangers nothing shows what is usual. In
either case no validation supports more than weak evidence, which ends at a ratio of 10."""

# This is added to the logit of another genre, since texts with one label can still differ in kind.
_STATED_SAME = -3.0
# Two genres can look alike, so where none is stated, another is never less likely than this.
_UNSEEN = 0.1
# A candidate so far from all the others may be the only one of a genre. In fitting line-ups of
# three or four writers of one genre, about 3% of the candidates are.
_ISOLATED = -0.5


@dataclass(frozen=True)
class Scores:
    """The arrays have a row for each text, and a column for each candidate."""

    same: Float32Array
    across: Float32Array
    """The log ratio if the two are of one genre, and if they are not."""
    chances: Float32Array
    """The probability that they are not."""
    lone: BoolArray
    """Where they may be, and nobody else shows what is usual in that genre."""

    @classmethod
    def of(
        cls, model: Model, lineup: Lineup, features: Features, chances: Float32Array, stated: Ints
    ) -> Self:
        same = model.same_genre(lineup.stranger_features(features, 1 - chances))
        across = model.across_genres(lineup.stranger_features(features, chances))
        alike = chances <= 0.5
        isolated = np.less(features["encoder's cosine: gap of the closest peer"], _ISOLATED)
        lone = alike & (isolated | (lineup.strangers(alike) < 1))
        lone &= lineup.strangers(stated < 0) < 1
        across = np.clip(across, -np.log(WEAK), np.log(WEAK))
        # The line-up's last column may be the reference texts.
        own = np.s_[:, : lineup.candidates]
        return cls(same[own], across[own], chances[own], lone[own])

    def log_ratios(self, same: ArrayLike | None = None) -> Floats:
        """Return the logarithm of the two ratios' mean. `same` takes the place of the first."""
        with np.errstate(divide="ignore"):
            alike = np.log1p(-self.chances) + (self.same if same is None else same)
            return np.asarray(np.logaddexp(alike, np.log(self.chances) + self.across), float)


class Candidates:
    """Their columns are in the order of `profiles`."""

    def __init__(self, texts: Owned, profiles: Profiles) -> None:
        self.profiles, self.lineup = profiles, Lineup.of(profiles)
        owners = [*profiles.positions.tolist(), REFERENCE][: len(self.lineup.writers)]
        self._genres = [{genre_of(text) for text in texts[owner] if text} for owner in owners]
        plain = normalised(texts)
        self._plain = [sorted(plain[owner], key=digest) for owner in owners]
        self._deltas: dict[int, Delta] = {}

    def scores(self, texts: Sequence[str], genres: Sequence[str | None]) -> tuple[Scores, Floats]:
        """Compare normalised texts, none of them empty. Also return their numbers of words."""
        documents, found = self.profiles.featuriser.transform(texts), []
        for rows, questions in Questions.blocks(self.profiles, documents):
            features = self.lineup.pair_features(questions)
            stated = self.stated([genres[row] for row in rows])
            chances = other_genre(shipped(), features, stated)
            found.append(Scores.of(shipped(), self.lineup, features, chances, stated))
        return stack(found), documents.vectors.lengths.astype(float)

    def deltas(self, texts: Sequence[str], length: int) -> tuple[Float32Array, Float32Array]:
        """Do `Delta.compare`, in pieces of that length if the candidates have such."""
        length = max(min(length, int(median(sum(map(len, own)) for own in self._plain)) // 4), 50)
        if length not in self._deltas:
            self._deltas[length] = Delta.fit(self._plain, length)
        cosines, coverage = self._deltas[length].compare(texts)
        return cosines[:, : len(self.profiles)], coverage

    def stated(self, genres: Sequence[str | None]) -> Ints:
        """For texts of these genres and the line-up's columns, return 1 where the stated genres
        differ, -1 where they are the same, and 0 where they do not tell."""
        by_genre = {
            genre: [
                0 if genre is None else -1 if own == {genre} else int(own.isdisjoint({genre, None}))
                for own in self._genres
            ]
            for genre in set(genres)
        }
        return np.array([by_genre[genre] for genre in genres], np.int64)


def other_genre(model: Model, features: Features, stated: ArrayLike = 0) -> Float32Array:
    """Return the probability that each text is of another genre than each column's texts."""
    logits = model.genre(features)
    unstated = np.maximum(special.expit(logits), _UNSEEN)
    cases = [np.greater(stated, 0), np.less(stated, 0)]
    return np.select(cases, [1, special.expit(logits + _STATED_SAME)], unstated).astype(np.float32)


def genre_of(text: Text) -> str | None:
    return text.genre.casefold() if text.genre else None
