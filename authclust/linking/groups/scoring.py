"""The logit that two groups of texts have one author, by style alone.

Two networks are stacked. Each sees a pair's similarities, the features of its two profiles, and
the best logits that either profile had with other partners in the round before, since two accounts
that are each other's only close match are likelier to be one person. Those competing logits are
kept with the profiles, so that a later addition changes no earlier pair's score.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import special

from authclust.linking.blocks import map_blocks
from authclust.linking.groups.model import CORPUS, Features, Scorer, shipped
from authclust.linking.groups.profiles import (
    SUMMARY_NAMES,
    Profiles,
    averaging,
    compressed,
    summaries,
)
from authclust.linking.groups.reading import REFERENCE, Owned
from authclust.linking.pairs import BoolArray, Float32Array, Floats, Ints, pair_key
from authclust.linking.style.candidates import exact_candidates
from authclust.linking.style.featuriser import (
    CORPUS_FEATURE_NAMES,
    DOCUMENT_FEATURE_NAMES,
    candidate_count,
)
from authclust.linking.style.limits import Limits

MOST_FITTED = 1000
"""The most groups in a fitting case. Past it, the prior odds fall in step with their number."""

PROFILE_FEATURE_NAMES = (
    "log words",
    "log texts",
    "log chunks",
    *DOCUMENT_FEATURE_NAMES,
    "similarity to the closest reference texts",
    "has several chunks",
    *(f"own chunks' {name}" for name in SUMMARY_NAMES),
    "deviation of own chunks' n-grams",
)
_CORPUS_NAMES = (*CORPUS_FEATURE_NAMES, "log profiles", "log reference texts")

_RIVALS, _RANKS_SHOWN = 8, (1, 2, 5)
_NO_RIVAL = np.float32(-12)
_INITIAL_WEIGHTS = np.array([4, 0, 2.5, 0, 0], np.float32)
_CLOSEST_REFERENCES = 3


@dataclass(frozen=True)
class ProfilePairs:
    first: Ints
    second: Ints
    """Profile numbers, with `first < second`."""
    values: Float32Array
    """Their similarities, of shape (n_pairs, n_values)."""

    def __getitem__(self, chosen: Ints | BoolArray | slice) -> Self:
        return type(self)(self.first[chosen], self.second[chosen], self.values[chosen])

    def initial_logits(self) -> Float32Array:
        """Return the rough logits that the first round starts from."""
        logits: Float32Array = summaries(self.values) @ _INITIAL_WEIGHTS - 10
        return logits


@dataclass(frozen=True)
class Context:
    """All that the networks are told of a pair besides its own similarities."""

    features: Float32Array
    """Of shape (n_profiles, len(PROFILE_FEATURE_NAMES))."""
    corpus_features: Float32Array
    rivals: Ints
    rival_logits: Float32Array
    """Each profile's best partners before each round, of shape (n_profiles, n_rounds, 8)."""
    densities: Float32Array
    """How much shared authorship was found before each round, of shape (n_rounds, 2)."""
    present: BoolArray
    origins: Ints
    """For each profile, the first profile of its group. A group that changes gets a new one."""

    @classmethod
    def of(cls, profiles: Profiles, rounds: int, earlier: Self | None = None) -> Self:
        """Describe the profiles that `earlier` lacks. `rank` then fills in their rivals."""
        features = _profile_features(profiles, len(earlier.features) if earlier else 0)
        rivals = np.full((len(features), rounds, _RIVALS), -1)
        numbers = np.arange(len(profiles) - len(features), len(profiles))
        logits, present = np.full(rivals.shape, _NO_RIVAL), np.ones(len(numbers), bool)
        if earlier is None:
            counts = np.log([len(profiles), np.sum(profiles.owners == REFERENCE) + 1])
            corpus = np.append(profiles.featuriser.corpus_features, counts).astype(np.float32)
            densities = np.zeros((rounds, 2), np.float32)
            return cls(features, corpus, rivals, logits, densities, present, numbers)
        return replace(
            earlier,
            features=np.concatenate((earlier.features, features)),
            rivals=np.concatenate((earlier.rivals, rivals)),
            rival_logits=np.concatenate((earlier.rival_logits, logits)),
            present=np.concatenate((earlier.present, present)),
            origins=np.concatenate((earlier.origins, numbers)),
        )

    def rank(self, round_: int, pairs: ProfilePairs, logits: Float32Array, since: int = 0) -> None:
        """Record, in place, the best partners of each profile from `since` on."""
        ends = np.concatenate((pairs.first, pairs.second))
        partners, logits = np.roll(ends, len(logits)), np.tile(logits, 2)
        order = np.lexsort((-logits, ends))
        ranks = np.arange(len(ends)) - np.searchsorted(ends[order], ends[order])
        kept = (ranks < _RIVALS) & (ends[order] >= since)
        cells = ends[order[kept]], round_, ranks[kept]
        self.rivals[cells], self.rival_logits[cells] = partners[order[kept]], logits[order[kept]]
        if not since:
            closest = special.expit(self.rival_logits[:, round_, :2])
            self.densities[round_] = np.log(closest.mean(axis=0) + 0.01)

    def pair_features(self, round_: int, pairs: ProfilePairs, logits: Float32Array) -> Features:
        """Name the inputs of one round. They are the same whichever profile comes first."""
        sides = []
        for ends, partners in ((pairs.first, pairs.second), (pairs.second, pairs.first)):
            rivals = self.rivals[ends, round_]
            # A group that has changed or gone stays a rival, or strangers would come to have none.
            # But its older profile is no rival of its newer one.
            counted = self.origins[rivals] != self.origins[partners, None]
            others = np.sort(np.where(counted, self.rival_logits[ends, round_], _NO_RIVAL), axis=1)
            sides.append(np.hstack((self.features[ends], others[:, np.negative(_RANKS_SHOWN)])).T)
        names = *PROFILE_FEATURE_NAMES, *(f"logit of rival {rank}" for rank in _RANKS_SHOWN)
        corpus_names = *_CORPUS_NAMES, "density of best pairs", "density of second-best pairs"
        corpus = np.append(self.corpus_features, self.densities[round_])
        return {
            **compressed(pairs.values),
            "previous logit": logits,
            **{f"lower {n}": own for n, own in zip(names, np.minimum(*sides), strict=True)},
            **{f"higher {n}": own for n, own in zip(names, np.maximum(*sides), strict=True)},
            **{CORPUS + name: value for name, value in zip(corpus_names, corpus, strict=True)},
        }

    def score_round(
        self, round_: int, scorer: Scorer, pairs: ProfilePairs, logits: Float32Array
    ) -> Float32Array:
        def work(block: slice) -> Float32Array:
            return scorer(self.pair_features(round_, pairs[block], logits[block]))

        blocks = map_blocks(work, len(logits), size=16_384, name="Scoring")
        return np.concatenate([logits[:0], *blocks])


@dataclass(frozen=True)
class StyleScorer:
    """The profiles and their context, from which any pair's logit follows."""

    profiles: Profiles
    context: Context

    @classmethod
    def of(cls, profiles: Profiles) -> Self:
        """The rivals are filled in by the first call of `logits`."""
        return cls(profiles, Context.of(profiles, len(shipped().rounds)))

    def extended(self, texts: Owned, present: BoolArray, origins: dict[int, int]) -> Self:
        """Add profiles. `origins` has, by owner, the profile that a new one takes the place of."""
        before, profiles = self.context, self.profiles.extended(texts, present)
        context = Context.of(profiles, len(shipped().rounds), replace(before, present=present))
        for at in range(len(present), len(profiles)):
            if (origin := origins.get(int(profiles.positions[at]))) is not None:
                context.origins[at] = before.origins[origin]
        return type(self)(profiles, context)

    def candidates(self, neighbours: int | None, *, since: int = 0) -> ProfilePairs:
        """Return the pairs that have a profile from `since` on: all if few, or else the closest."""
        profiles = self.profiles
        chunks = profiles.chunks(np.flatnonzero(self.context.present))
        comparer = profiles.featuriser.comparer(profiles.added)
        start = int(np.append(profiles.owners >= since, True).argmax())
        if not (since or len(profiles.added)):
            found = profiles.featuriser.candidates(chunks, neighbours, Limits())
        elif count := candidate_count(len(chunks), neighbours):
            found = comparer.pairs(exact_candidates(comparer, chunks, count, since=start))
        else:
            found = comparer.all_pairs(chunks, since=start)
        return ProfilePairs(*profiles.by_profile(found.first, found.second, found.values))

    def sizes(self, pairs: ProfilePairs) -> Floats:
        """Return the words of each pair's smaller profile."""
        words = self.profiles.words.astype(float)
        return np.asarray(np.minimum(words[pairs.first], words[pairs.second]))

    def logits(self, pairs: ProfilePairs, *, rank_since: int | None = None) -> Floats:
        """Run the rounds. Profiles from `rank_since` on are new, and get their rivals meanwhile."""
        logits = pairs.initial_logits()
        for round_, scorer in enumerate(shipped().rounds):
            if rank_since is not None:
                self.context.rank(round_, pairs, logits, rank_since)
            logits = self.context.score_round(round_, scorer, pairs, logits)
        dilution = max(self.profiles.fitted_count / MOST_FITTED, 1)
        return np.asarray(logits - np.log(dilution), float)


def _profile_features(profiles: Profiles, since: int) -> Float32Array:
    """Return the features of the profiles from `since` on. See `PROFILE_FEATURE_NAMES`."""
    size, chunks = len(profiles) - since, np.flatnonzero(profiles.owners >= since)
    if not size:
        return np.zeros((0, len(PROFILE_FEATURE_NAMES)), np.float32)
    owners, documents = profiles.owners[chunks] - since, profiles.documents(chunks)
    counts, closest = np.bincount(owners), np.zeros(len(chunks), np.float32)
    if len(references := profiles.chunks([REFERENCE])):
        for rows, values in profiles.compare(documents, profiles.documents(references)):
            best = np.sort(np.maximum(summaries(values)[..., 0], 0))[:, -_CLOSEST_REFERENCES:]
            closest[rows] = best.sum(axis=1) / _CLOSEST_REFERENCES

    several = np.flatnonzero(counts[owners] > 1)
    first, second = several[np.argwhere(np.triu(owners[several, None] == owners[several], 1)).T]
    comparer = profiles.featuriser.comparer(profiles.added)
    own = summaries(comparer.pairs(pair_key(chunks[first], chunks[second])).values)
    means = averaging(owners[first], size) @ np.column_stack((own, own[:, 0] ** 2))
    by_chunk = np.column_stack((profiles.featuriser.document_features(documents), closest))
    columns = (
        np.log1p(profiles.words[since:]),
        np.log(profiles.texts[since:]),
        np.log(counts),
        averaging(owners, size) @ by_chunk,
        counts > 1,
        means[:, :-1],
        np.sqrt(np.maximum(means[:, -1] - means[:, 0] ** 2, 0)),
    )
    return np.column_stack(columns).astype(np.float32)
