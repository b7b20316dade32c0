"""The probability that two groups of texts have one author.

Two networks are stacked. Each sees a pair's similarities, the features of its two profiles, and
the best logits that either profile had with other partners in the round before, since two accounts
that are each other's only close match are likelier to be one person. Those competing logits are
kept with the profiles, so that a later addition changes no earlier pair's score.
"""

from collections.abc import Sequence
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
from authclust.linking.groups.reading import REFERENCE, Groups, Reading, TextIndex
from authclust.linking.method import Linked, NeedsRelink, Text
from authclust.linking.network import to_probability
from authclust.linking.pairs import BoolArray, Float32Array, Floats, Ints, Pairs, pair_key
from authclust.linking.spec import FEW_DOCUMENTS, FEW_WORDS
from authclust.linking.style.arrays import flatten, restore
from authclust.linking.style.candidates import exact_candidates
from authclust.linking.style.featuriser import (
    CORPUS_FEATURE_NAMES,
    DOCUMENT_FEATURE_NAMES,
    candidate_count,
)
from authclust.linking.style.limits import Limits
from authclust.linking.thinning import thin

JOINED = 0.5
"""A pair that scores more than this is proposed."""
FEW_GROUPS = 5
MOST_FITTED = 1000
"""The most groups in a fitting case. Past it, the prior odds fall in step with their number."""
REMEDY = "Add texts of the same kind by other people, with `ingest --reference`."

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
_NEVER = np.iinfo(np.int64).max


@dataclass(frozen=True)
class ProfilePairs:
    first: Ints
    second: Ints
    """Profile numbers, with `first < second`."""
    values: Float32Array
    """Their similarities, of shape (n_pairs, n_values)."""

    def __getitem__(self, chosen: Ints | slice) -> Self:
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
    removed: Ints
    """For each profile, how many profiles there were when it was removed."""

    @classmethod
    def of(cls, profiles: Profiles, rounds: int, earlier: Self | None = None) -> Self:
        """Describe the profiles that `earlier` lacks. `rank` then fills in their rivals."""
        features = _profile_features(profiles, len(earlier.features) if earlier else 0)
        rivals = np.full((len(features), rounds, _RIVALS), -1)
        own = features, rivals, np.full(rivals.shape, _NO_RIVAL), np.full(len(features), _NEVER)
        if earlier is None:
            counts = np.log([len(profiles), np.sum(profiles.owners == REFERENCE) + 1])
            corpus = np.append(profiles.featuriser.corpus_features, counts).astype(np.float32)
            return cls(own[0], corpus, own[1], own[2], np.zeros((rounds, 2), "f4"), own[3])
        names = "features", "rivals", "rival_logits", "removed"
        columns = zip(names, own, strict=True)
        return replace(earlier, **{n: np.concatenate((getattr(earlier, n), a)) for n, a in columns})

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
            # A changed group's older profile is no rival of the profile that replaced it.
            counted = (rivals != partners[:, None]) & (self.removed[rivals] > pairs.second[:, None])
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
class Comparison:
    """The fitted state, from which any pair's score follows."""

    index: TextIndex
    profiles: Profiles
    context: Context

    def logits(self, pairs: ProfilePairs, *, rank_since: int | None = None) -> Floats:
        """Run the rounds. Profiles from `rank_since` on are new, and get their rivals meanwhile."""
        logits = pairs.initial_logits()
        for round_, scorer in enumerate(shipped().rounds):
            if rank_since is not None:
                self.context.rank(round_, pairs, logits, rank_since)
            logits = self.context.score_round(round_, scorer, pairs, logits)
        dilution = max(self.profiles.fitted_count / MOST_FITTED, 1)
        return np.asarray(logits - np.log(dilution), float)

    def scored(self, pairs: ProfilePairs, logits: Floats) -> Pairs:
        """As in `style`, a score is halved where too little was seen to call a link likely."""
        words = self.profiles.words
        doubtful = np.minimum(words[pairs.first], words[pairs.second]) < FEW_WORDS
        few = len(self.profiles.featuriser.documents) < FEW_DOCUMENTS
        scores = to_probability(logits, doubtful | few)
        return Pairs(pairs.first, pairs.second, scores, scores > JOINED)

    def renumbered(self, pairs: Pairs) -> Pairs:
        """Return the same pairs under the caller's positions."""
        one, other = self.profiles.positions[pairs.first], self.profiles.positions[pairs.second]
        return replace(pairs, first=np.minimum(one, other), second=np.maximum(one, other))


def compare_groups(
    groups: Groups, *, background: Sequence[Text] = (), neighbours: int | None
) -> Linked:
    """Score the pairs of groups of texts in one language.

    `background` are reference texts by other people. Each group keeps its `neighbours` best pairs,
    or all with `None`. A group with nothing to read is in no scored pair.
    """
    reading = Reading.of(groups, background)
    profiles = Profiles.fit(reading)
    if profiles is None or len(profiles) < 2:
        read = sum(any(reading.texts[at]) for at in range(len(groups)))
        warnings = _short_warning(len(groups) - min(read, 1))
        return Linked(Pairs.empty(), {}, reading.shared, warnings=warnings)
    comparison = Comparison(reading.index, profiles, Context.of(profiles, len(shipped().rounds)))
    pairs = candidate_pairs(profiles, neighbours)
    scored = comparison.scored(pairs, comparison.logits(pairs, rank_since=0))
    return Linked(
        # Thinned under the profiles' numbers, so that no tie is broken by the caller's order.
        Pairs.union([comparison.renumbered(thin(scored, neighbours))]),
        flatten(comparison, "groups"),
        reading.shared,
        prior=max(float(scored.score.sum()), 1e-6) / (len(profiles) * (len(profiles) - 1) / 2),
        warnings=_warnings(comparison, len(groups)),
    )


def extend_groups(
    linked: Linked, groups: Groups, *, present: BoolArray, neighbours: int | None
) -> Linked:
    """Score further groups against frozen statistics. They take the next positions.

    `present` says which earlier positions still hold a group; a group that changed is absent there
    and is given again, with all its texts. The earlier pairs among those keep their scores. The
    time grows with the number of new groups times the number of all groups.
    """
    if not linked.state:
        raise NeedsRelink("Fewer than two groups gave no statistics to score against.")
    before = restore(Comparison, linked.state, "groups")
    since, kept = len(before.profiles), present[before.profiles.positions]
    removed = np.where(kept, _NEVER, np.minimum(before.context.removed, since))
    reading = Reading.after(before.index, groups, present)
    profiles = before.profiles.extended(reading, kept)
    context = Context.of(profiles, len(shipped().rounds), replace(before.context, removed=removed))
    comparison = Comparison(reading.index, profiles, context)

    chunks = profiles.chunks(np.flatnonzero(context.removed == _NEVER))
    comparer, start = profiles.featuriser.comparer(profiles.added), len(before.profiles.owners)
    if count := candidate_count(len(chunks), neighbours):
        found = comparer.pairs(exact_candidates(comparer, chunks, count, since=start))
    else:
        found = comparer.all_pairs(chunks, since=start)
    pairs = ProfilePairs(*profiles.by_profile(found.first, found.second, found.values))
    scored = comparison.scored(pairs, comparison.logits(pairs, rank_since=since))
    old, shared = (
        own[present[own.first] & present[own.second]] for own in (linked.pairs, linked.shared)
    )
    return Linked(
        thin(Pairs.union([old, comparison.renumbered(scored)]), neighbours),
        flatten(comparison, "groups"),
        Pairs.union([shared, reading.shared]),
        prior=linked.prior,
        warnings=_warnings(comparison, int(present.sum()) + len(groups)),
    )


def candidate_pairs(profiles: Profiles, neighbours: int | None) -> ProfilePairs:
    """Return every pair of profiles if they are few, and otherwise the closest."""
    found = profiles.featuriser.candidates(
        np.flatnonzero(profiles.owners >= 0), neighbours, Limits()
    )
    return ProfilePairs(*profiles.by_profile(found.first, found.second, found.values))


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


def _warnings(comparison: Comparison, groups: int) -> tuple[str, ...]:
    profiles, present = comparison.profiles, comparison.context.removed == _NEVER
    short = _short_warning(groups - int(np.sum(present & (profiles.words >= FEW_WORDS))))
    if (chunks := len(profiles.featuriser.documents)) < FEW_DOCUMENTS:
        return (
            f"Too few texts to tell what is usual: {chunks}, and comparing groups needs "
            f"{FEW_DOCUMENTS} in a language. No score passes 0.5. {REMEDY}",
            *short,
        )
    return *few_groups_warning(profiles), *short


def few_groups_warning(profiles: Profiles) -> tuple[str, ...]:
    if profiles.fitted_count >= FEW_GROUPS or REFERENCE in profiles.owners:
        return ()
    return (
        f"With fewer than {FEW_GROUPS} groups, a habit of their kind of text can pass for a "
        f"habit of one writer. {REMEDY}",
    )


def _short_warning(count: int) -> tuple[str, ...]:
    if not count:
        return ()
    subject = "1 group has" if count == 1 else f"{count:,} groups have"
    return (
        f"{subject} too little text to judge, with under {FEW_WORDS} words that are not shared. "
        "No link of such a group scores over 0.5.",
    )
