"""Fit the group model's networks on featurised cases, and bound its ratios on held-out ones."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy import special

from authclust.linking.groups.candidates import Scores, other_genre
from authclust.linking.groups.case import empirical_bounds
from authclust.linking.groups.identifying import LENGTHS
from authclust.linking.groups.lineup import Lineup, Questions
from authclust.linking.groups.model import CORPUS, Features, Model, Scorer, stacked
from authclust.linking.groups.profiles import SUMMARY_NAMES, Profiles
from authclust.linking.groups.reading import Reading
from authclust.linking.groups.scoring import Context, ProfilePairs, StyleScorer
from authclust.linking.method import Text
from authclust.linking.pairs import BoolArray, Float32Array, Floats, Ints
from authclust.linking.style.arrays import stack
from authclust.linking.style.tokens import normalise
from training.groups.cases import Case, genre_of
from training.network import Recipe, fit_network, mean_of
from training.parallel import in_parallel
from training.stacking import fit_rounds

_ROUNDS = 2
_NETWORKS = 3

# A simulated change of genre can only teach what a lead over like candidates is worth, and that it
# is worth less the further the text is from them all.
_ACROSS_GENRES = (
    *(
        f"{summary}: {feature}"
        for summary in SUMMARY_NAMES[:3]
        for feature in ("lead over the strangers", "T-norm", "lead over the best stranger")
    ),
    "log strangers",
    "habits: mean gap of the references",
    "level: z-score among others",
    "encoder's cosine: z-score among others",
    f"{CORPUS}mean coverage of the encoder",
)
# Another subject is not another genre, so the features whose names have these words are not used.
_SWAYED_BY_SUBJECT = ("n-grams", "4-grams", "capitalised", "content words", "word pairs", "wording")
# It is high in any genre that the encoder has not seen, which would pass for one writer's corpus.
_UNUSED = f"{CORPUS}mean cosine of the encoder"
# Large cases are few. Given every feature of the corpus, the networks learn those cases by heart.
_OF_CORPUS_FOR_PAIRS = ("log profiles", "log reference", "mean log length", "coverage", "density")
_ONLY_FOR_GENRE = ("mean gap", "the references", "each other", "everybody's", "the text's")
# Cases of long texts are slow to featurise, so there are few and each counts for more.
_LONG_WEIGHT = 4
_GENRE_PRIOR = 0.3
"""The weight of texts of another genre. It makes them about one in ten, where none is stated."""

Rows = tuple[Float32Array, BoolArray, Floats]
"""Features of shape (n_rows, n_features), with each row's label and weight."""


@dataclass(frozen=True)
class PairExample:
    kind: str
    pairs: ProfilePairs
    context: Context
    same: BoolArray
    ranks: bool = True

    @property
    def weights(self) -> Float32Array:
        """A case counts for more if it is large, though far less than its pairs would."""
        return np.full(len(self.same), len(self.context.features) ** -0.5, np.float32)

    def initial_logits(self) -> Float32Array:
        return self.pairs.initial_logits()

    def features(self, logits: Float32Array) -> Callable[[Ints], Float32Array]:
        # A round's rivals are not needed after it, so every round keeps them in the first's place.
        self.context.rank(0, self.pairs, logits)

        def rows(chosen: Ints) -> Float32Array:
            features = self.context.pair_features(0, self.pairs[chosen], logits[chosen])
            return stacked(features, _pair_names(features))

        return rows


@dataclass(frozen=True)
class QuestionExample:
    """The arrays have a row for each questioned text, and the line-up's columns."""

    kind: str
    lineup: Lineup
    questions: Questions
    wrote: BoolArray
    same_source: BoolArray
    """Whether the text, before any simulated change, is from the column's source."""
    same_genre: BoolArray
    simulated: BoolArray

    def trials(self, *, simulated: bool) -> Floats:
        """Return weights under which a logit is a log likelihood ratio.

        For each candidate, the own texts weigh as much as the texts of strangers. Both are from
        the candidate's source, so that a genre in common is no evidence.
        """
        chosen = self.same_source & (self.simulated == simulated)
        own, strangers = chosen & self.wrote, chosen & ~self.wrote.any(axis=1, keepdims=True)
        usable = own.any(axis=0) & strangers.any(axis=0)
        shares = [side / np.maximum(side.sum(axis=0), 1) for side in (own, strangers)]
        weights: Floats = np.add(*shares) * usable / max(usable.sum(), 1) ** 0.5
        return weights


Example = PairExample | QuestionExample


def examples(case: Case) -> list[Example]:
    """Featurise the case's pairs of groups, and its questioned texts, where it has them."""
    groups = [list(map(Text, group.texts)) for group in case.groups]
    profiles = Profiles.fit(Reading.of(groups, list(map(Text, case.background))).texts)
    if profiles is None or len(profiles.owners) < 3:
        return []
    found, read = list[Example](), [case.groups[at] for at in profiles.positions]
    if len(profiles) > 1:
        scorer = StyleScorer(profiles, Context.of(profiles, _ROUNDS))
        pairs, authors = scorer.candidates(None), np.array([g.author for g in read])
        same = authors[pairs.first] == authors[pairs.second]
        found.append(PairExample(case.kind, pairs, scorer.context, same))
    known = {-1, *profiles.positions.tolist()}
    asked = [(one, normalise(Text(one.text))) for one in case.questions if one.writer in known]
    if asked := [(one, text) for one, text in asked if text]:
        lineup = Lineup.of(profiles)
        documents = profiles.featuriser.transform([text for _, text in asked])
        questions = stack([own for _, own in Questions.blocks(profiles, documents)])
        columns = len(lineup.writers)
        sources = [*(group.source for group in read), case.background_source][:columns]
        labels = (
            [[one.writer == at for at in (*profiles.positions, -2)][:columns] for one, _ in asked],
            [[one.source == own for own in sources] for one, _ in asked],
            [[genre_of(one.source) == genre_of(own) for own in sources] for one, _ in asked],
            [[one.simulated] for one, _ in asked],
        )
        found.append(QuestionExample(case.kind, lineup, questions, *map(np.array, labels)))
    return found


def fit(
    fitting: Sequence[Example],
    held_out: Sequence[Example],
    random: np.random.Generator,
    *,
    rows: int = 600_000,
    steps: int = 2000,
) -> Model:
    """Fit every network on `fitting`, and find the bounds on `held_out`, by other authors."""
    pairs = [one for one in fitting if isinstance(one, PairExample)]
    asked, validating = (
        [one for one in own if isinstance(one, QuestionExample)] for own in (fitting, held_out)
    )
    rounds = fit_pairs(pairs, random, rows, steps * 3 // 2)
    model = Model(rounds, *fit_questions(asked, random, steps), bounds=np.zeros(0))
    return replace(model, bounds=_bounds(model, validating))


def fit_pairs(
    found: Sequence[PairExample], random: np.random.Generator, rows: int, steps: int
) -> tuple[Scorer, ...]:
    first = found[0]
    names = _pair_names(first.context.pair_features(0, first.pairs, first.initial_logits()))
    recipe = Recipe(steps=steps, corpus_features=sum(name.startswith(CORPUS) for name in names))
    folds = [found[fold::_NETWORKS] for fold in range(_NETWORKS)]
    networks = fit_rounds(folds, random, [recipe] * _ROUNDS, rows=rows).rounds
    return tuple(Scorer(names, mean_of(own)) for own in networks)


def fit_questions(
    found: Sequence[QuestionExample], random: np.random.Generator, steps: int
) -> tuple[Scorer, Scorer, Scorer]:
    """Return the networks for the genre, for the same genre and across genres."""
    features = [one.lineup.pair_features(one.questions) for one in found]
    names = tuple(
        name for name in _names(features[0]) if not any(word in name for word in _SWAYED_BY_SUBJECT)
    )
    parts = []
    for one, own in zip(found, features, strict=True):
        # The probability of another genre is that for a stranger's text.
        chosen = (one.same_source | ~one.simulated) & ~one.wrote.any(axis=1, keepdims=True)
        chosen &= random.random(chosen.shape) < 8 / chosen.shape[1]
        other = one.simulated | ~one.same_genre
        weights = np.where(other, _GENRE_PRIOR, 1) * np.where(one.simulated, 0.5, 1)
        parts.append(_rows(own, names, other, chosen * weights / min(chosen.shape[1], 8) ** 0.5))
    genre = _scorer(names, parts, random, steps * 3 // 2)

    same, across = [], []
    for one, own in zip(found, features, strict=True):
        like = one.lineup.stranger_features(own, special.expit(-genre(own)))
        names = tuple(n for n in _names(like) if not any(word in n for word in _ONLY_FOR_GENRE))
        weights = one.trials(simulated=False) * (_LONG_WEIGHT if one.kind == "long" else 1)
        same.append(_rows(like, names, one.wrote, weights))
        if one.simulated.any():
            own_genre = np.broadcast_to(one.same_source[one.simulated.argmax()], one.wrote.shape)
            unlike = one.lineup.stranger_features(own, own_genre.astype(np.float32))
            weights = one.trials(simulated=True)
            across.append(_rows(unlike, _ACROSS_GENRES, one.wrote, weights))
            # Nothing is known of a writer in a real other genre, so such a text counts both ways.
            real = own_genre & ~one.same_genre & ~one.simulated
            weights = real * weights.sum() / max(real.sum(), 1) / 4
            across += [_rows(unlike, _ACROSS_GENRES, label, weights) for label in (real, ~real)]
    same_genre = _scorer(names, same, random, steps * 3 // 2)
    return genre, same_genre, _scorer(_ACROSS_GENRES, across, random, steps // 4)


def _bounds(model: Model, found: Sequence[QuestionExample]) -> Floats:
    parts = []
    for one in found:
        features, chosen = one.lineup.pair_features(one.questions), one.trials(simulated=False) > 0
        chances = other_genre(model, features)
        scores = Scores.of(model, one.lineup, features, chances, np.zeros(chances.shape, np.int64))
        lengths = stacked(features, ("text's log length", "candidate's log words")).min(axis=-1)
        bands = np.searchsorted(LENGTHS, np.expm1(lengths), "right")
        cells = np.nonzero(chosen[:, : one.lineup.candidates])
        parts.append((np.exp(scores.log_ratios()[cells]), one.wrote[cells], bands[cells]))
    ratios, wrote, bands = map(np.concatenate, zip(*parts, strict=True))
    # Longer texts are fewer among the trials, but what holds for shorter ones holds for them too.
    own = [
        empirical_bounds(ratios[wrote & (bands == band)], ratios[~wrote & (bands == band)])
        for band in range(len(LENGTHS) + 1)
    ]
    lower, upper = np.array(own).T
    return np.column_stack((np.minimum.accumulate(lower), np.maximum.accumulate(upper))).round(4)


def _names(features: Features) -> tuple[str, ...]:
    """Return the names of the features to fit on, with the corpus's last."""
    return tuple(sorted((n for n in features if n != _UNUSED), key=lambda n: n.startswith(CORPUS)))


def _pair_names(features: Features) -> tuple[str, ...]:
    return tuple(
        name
        for name in _names(features)
        if not name.startswith(CORPUS) or any(word in name for word in _OF_CORPUS_FOR_PAIRS)
    )


def _rows(features: Features, names: Sequence[str], labels: BoolArray, weights: Floats) -> Rows:
    chosen = weights > 0
    return stacked(features, names)[chosen], labels[chosen], weights[chosen]


def _scorer(
    names: tuple[str, ...], parts: Iterable[Rows], random: np.random.Generator, steps: int
) -> Scorer:
    rows, labels, weights = (np.concatenate(own, dtype="f4") for own in zip(*parts, strict=True))
    recipe = Recipe(steps=steps, corpus_features=sum(name.startswith(CORPUS) for name in names))
    # On long texts by few writers, single networks differ much.
    networks = in_parallel(
        [partial(fit_network, rows, labels, weights, own, recipe) for own in random.spawn(6)]
    )
    return Scorer(names, mean_of(networks))
