"""How much likelier a questioned text is if a candidate wrote it than if no candidate did.

A shared genre must not pass for a shared author, nor a change of genre for a change of author. So
one network gives the probability that the text is of another genre than the candidate's texts,
unless both genres are stated. The ratio is then the mean of two ratios under that probability: one
for the same genre, which is judged against strangers of that genre, and a cautious one across
genres, which looks only at how the candidate stands among others who differ from the text too.
Last, the ratio is held within the bounds that validation supports (Vergeer et al. 2016).
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from authclust.linking.groups.comparing import REMEDY, few_groups_warning
from authclust.linking.groups.lineup import Lineup, Questions
from authclust.linking.groups.model import Features, Model, shipped
from authclust.linking.groups.profiles import Profiles
from authclust.linking.groups.reading import REFERENCE, Groups, Reading
from authclust.linking.method import Text
from authclust.linking.pairs import BoolArray, Float32Array, Floats, Ints, Pairs
from authclust.linking.spec import FEW_DOCUMENTS, FEW_WORDS
from authclust.linking.style.similarities import Documents
from authclust.linking.style.tokens import normalise

LENGTHS = (50, 150, 500)
"""Bands of length start at these numbers of words. Each band has its own bounds."""

# No fitting author writes in two genres, and without strangers nothing shows what is usual. In
# either case no validation supports more than weak evidence, which ends at a ratio of 10.
_WEAK = 8.0
# With too little text, the candidates can still be ranked, but none can be named.
_SLIGHT = 2.0
# This is added to the logit of another genre, since texts with one label can still differ in kind.
_STATED_SAME = -3.0
# Two genres can look alike, so where none is stated, another is never less likely than this.
_UNSEEN = 0.1
# A candidate so far from all the others may be the only one of a genre. In fitting line-ups of
# three or four writers of one genre, about 3% of the candidates are.
_ISOLATED = -0.5


@dataclass(frozen=True)
class Attributed:
    ratios: Floats
    """The probability of each text if each group's author wrote it, over its probability if no
    candidate did. The shape is (n_texts, n_groups). It is 1 where nothing could be compared."""
    bounds: Floats
    """The least and the greatest ratio that may be reported, of shape (n_texts, n_groups, 2)."""
    other_genre: BoolArray
    """Where the text is of another genre than the group's texts, as stated or as detected."""
    few_strangers: BoolArray
    """For each text, whether nobody but its best candidate shows what is usual in its genre."""
    compared: BoolArray
    """For each group, whether it had anything to read."""
    words: Floats
    """For each text, how many words were read."""
    shared: Pairs
    """The text that is in common. Questioned texts are numbered after the groups."""
    warnings: tuple[str, ...]


def attribute(
    questioned: Sequence[Text], groups: Groups, *, background: Sequence[Text] = ()
) -> Attributed:
    """Compare each text with the groups, which are in its language and by different people.

    `background` are reference texts by still other people. A text's result is the same whatever
    else is questioned with it. To question several texts as one writer's, join them into one.
    """
    return Attribution(questioned, groups, background).attributed()


class Attribution:
    """The candidates, fitted once, and the questioned texts as they are read."""

    def __init__(self, questioned: Sequence[Text], groups: Groups, background: Sequence[Text]):
        self._groups, known = len(groups), Reading.of(groups, background)
        self.read, shared = dict(known.texts), [known.shared]
        """See `Reading.texts`. Questioned texts are numbered after the groups."""
        for at, text in enumerate(questioned):
            own = Reading.after(known.index, [[text]], np.ones(len(groups), bool))
            self.read[len(groups) + at] = own.texts[len(groups)]
            shared.append(replace(own.shared, second=own.shared.second + at))
        self._shared = Pairs.union(shared)
        self._genres = [_genre(text) for text in questioned]
        texts = (self.read[len(groups) + at][0] for at in range(len(questioned)))
        self.plain = [normalise(text) if text else "" for text in texts]
        self.profiles = Profiles.fit(known)
        self._compared = np.array(
            [any(text and normalise(text) for text in self.read[at]) for at in range(len(groups))],
            bool,
        )

    def attributed(self) -> Attributed:
        shape, profiles = (len(self.plain), self._groups), self.profiles
        ratios, bounds, other = np.ones(shape), np.ones((*shape, 2)), np.zeros(shape, bool)
        words = np.array([len(text.split()) for text in self.plain], float)
        alone, rows = np.zeros(len(words), bool), np.flatnonzero([*map(bool, self.plain)])
        if profiles is not None and len(rows):
            documents, model = self.documents(rows.tolist()), shipped()
            words[rows] = documents.vectors.lengths
            for block, questions in Questions.blocks(profiles, documents):
                texts, features = rows[block], self.lineup.pair_features(questions)
                stated = self.stated(texts.tolist())
                chances = other_genre(model, features, stated)
                logs = log_ratios(model, self.lineup, features, chances)
                lone = without_strangers(self.lineup, features, chances, stated)
                groups = np.s_[:, : len(profiles)]  # the last column may be the reference texts
                logs, differs, lone = logs[groups], chances[groups] > 0.5, lone[groups]
                cells = texts[:, None], profiles.positions
                bounds[cells] = _bounds(model, profiles, words[texts], differs | lone)
                ratios[cells], other[cells] = np.exp(logs), differs
                alone[texts] = lone[np.arange(len(texts)), logs.argmax(axis=1)]
        ratios = np.clip(ratios, bounds[..., 0], bounds[..., 1])
        found = ratios, bounds, other, alone, self._compared, words
        return Attributed(*found, self._shared, self._warnings())

    @cached_property
    def lineup(self) -> Lineup:
        assert self.profiles is not None
        return Lineup.of(self.profiles)

    def documents(self, texts: Sequence[int]) -> Documents:
        """Featurise these questioned texts, each of which has something to read."""
        assert self.profiles is not None
        return self.profiles.featuriser.transform([self.plain[at] for at in texts])

    def stated(self, texts: Sequence[int]) -> Ints:
        """For these texts and the line-up's columns, return 1 where the stated genres differ,
        -1 where they are the same, and 0 where they do not tell."""
        by_genre = {
            genre: [
                0 if genre is None else -1 if own == {genre} else int(own.isdisjoint({genre, None}))
                for own in self._column_genres
            ]
            for genre in {self._genres[at] for at in texts}
        }
        return np.array([by_genre[self._genres[at]] for at in texts], np.int64)

    @cached_property
    def _column_genres(self) -> list[set[str | None]]:
        assert self.profiles is not None
        owners = [*self.profiles.positions.tolist(), REFERENCE][: len(self.lineup.writers)]
        return [{_genre(text) for text in self.read[owner] if text} for owner in owners]

    def _warnings(self) -> tuple[str, ...]:
        chunks = int(self._compared.sum()) if self.profiles is None else len(self.profiles.owners)
        if self.profiles is None or chunks < FEW_DOCUMENTS:
            return (
                f"Too few texts to tell what is usual: {chunks}, and comparing groups needs "
                f"{FEW_DOCUMENTS} in a language. No likelihood ratio passes {_SLIGHT:g}. {REMEDY}",
            )
        return few_groups_warning(self.profiles)


def other_genre(model: Model, features: Features, stated: ArrayLike = 0) -> Float32Array:
    """Return the probability that each text is of another genre than each column's texts."""
    logits = model.genre(features)
    unstated = np.maximum(special.expit(logits), _UNSEEN)
    cases = [np.greater(stated, 0), np.less(stated, 0)]
    return np.select(cases, [1, special.expit(logits + _STATED_SAME)], unstated).astype(np.float32)


def without_strangers(
    lineup: Lineup, features: Features, chances: Float32Array, stated: Ints
) -> BoolArray:
    """Tell where a column may share a text's genre, and nobody else shows what is usual in it."""
    alike = chances <= 0.5
    isolated = np.less(features["encoder's cosine: gap of the closest peer"], _ISOLATED)
    lone: BoolArray = alike & (isolated | (lineup.strangers(alike) < 1))
    return lone & (lineup.strangers(stated < 0) < 1)


def log_ratios(model: Model, lineup: Lineup, features: Features, chances: Float32Array) -> Floats:
    """Return the natural logarithms of the ratios before bounds, shape (n_texts, n_columns).

    `chances` are the probabilities of another genre.
    """
    same = model.same_genre(lineup.stranger_features(features, 1 - chances))
    across = model.across_genres(lineup.stranger_features(features, chances))
    across = np.clip(across, -np.log(_WEAK), np.log(_WEAK))
    logs: Floats = np.log((1 - chances) * np.exp(same, dtype=float) + chances * np.exp(across))
    return logs


def _genre(text: Text) -> str | None:
    return text.genre.casefold() if text.genre else None


def _bounds(model: Model, profiles: Profiles, words: Floats, weak: BoolArray) -> Floats:
    """Return the bounds for texts of so many `words`, of shape (n_texts, n_profiles, 2)."""
    shorter = np.minimum.outer(words, profiles.words)
    widest = np.where(weak, _WEAK, np.inf)
    widest[(shorter < FEW_WORDS) | (len(profiles.owners) < FEW_DOCUMENTS)] = _SLIGHT
    bounds = model.bounds[np.searchsorted(LENGTHS, shorter, "right")]
    return np.clip(bounds, 1 / widest[..., None], widest[..., None])
