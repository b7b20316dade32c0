"""Share out a pair's logit, or a questioned text's log likelihood ratio, among the evidence."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from authclust.linking.blocks import slices
from authclust.linking.groups.behaviour import KINDS
from authclust.linking.groups.candidates import Scores, other_genre
from authclust.linking.groups.case import Fits, trial_length
from authclust.linking.groups.comparing import Comparison, compare_groups
from authclust.linking.groups.delta import MEASURES
from authclust.linking.groups.identifying import Attribution
from authclust.linking.groups.lineup import Questions
from authclust.linking.groups.model import shipped
from authclust.linking.groups.profiles import Profiles
from authclust.linking.groups.reading import Groups, Reading
from authclust.linking.groups.scoring import ProfilePairs
from authclust.linking.groups.settings import Evidence
from authclust.linking.method import State, Text
from authclust.linking.pairs import BoolArray, Floats, Ints, grid, pair_key
from authclust.linking.shapley import Shares, shapley
from authclust.linking.style.arrays import restore
from authclust.linking.style.similarities import CHANCE, VALUE_PARTS
from authclust.linking.style.vectoriser import Vectoriser
from authclust.linking.style.vectors import Vectors

_PARTS = list(dict.fromkeys(VALUE_PARTS))
_PART_OF_VALUE = [_PARTS.index(part) for part in VALUE_PARTS]


class _Explainer:
    """What was read of each group, and its features. Only `read` works if nothing was scored."""

    def __init__(self, read: dict[int, list[Text | None]], profiles: Profiles | None) -> None:
        self._read, self._fitted = read, profiles
        positions = profiles.positions.tolist() if profiles else []
        self._numbers = {position: at for at, position in enumerate(positions)}

    def read(self, group: int) -> list[Text | None]:
        """Return the group's texts with their shared passages ignored, and `None` for a copy."""
        return self._read[group]

    @property
    def vectoriser(self) -> Vectoriser:
        return self._profiles.featuriser.vectoriser

    def vectors(self, group: int) -> Vectors:
        """Return the vectors of the group's chunks."""
        return self._profiles.documents(self._profiles.chunks([self._numbers[group]])).vectors

    @property
    def _profiles(self) -> Profiles:
        assert self._fitted is not None
        return self._fitted


class GroupExplainer(_Explainer):
    """The evidence behind the scores that `compare_groups` gives for the same arguments.

    With the `state` of such a result, or of `extend_groups`, nothing is fitted again and those
    very scores are explained. `groups` then follow its positions, and an absent one is empty.
    """

    def __init__(
        self,
        groups: Groups,
        *,
        background: Sequence[Text] = (),
        neighbours: int | None,
        evidence: Evidence = "all",
        state: State | None = None,
    ) -> None:
        if state is None:
            state = compare_groups(
                groups, background=background, neighbours=neighbours, evidence=evidence
            ).state
        self._comparison = restore(Comparison, state, "groups") if state else None
        profiles = self._comparison.style.profiles if self._comparison else None
        super().__init__(Reading.of(groups, background).texts, profiles)
        self._numbers = {at: number for at, number in self._numbers.items() if groups[at]}

    def scores(self, rows: Ints, columns: Ints, *, by_style: bool = False) -> Floats:
        """Return each row's score with each column, and NaN where one has nothing to read."""
        if (comparison := self._comparison) is None:
            return np.full((len(rows), len(columns)), np.nan)
        pairs = self._pairs(rows.tolist(), columns.tolist())
        scored = comparison.renumbered(comparison.scored(pairs, comparison.style_logits(pairs)))
        return grid(scored, rows, columns, scored.details["style_score"] if by_style else None)

    def shares(self, first: int, second: int) -> Shares | None:
        """Share out the pair's logit. A part of style that is not revealed is as strangers have it.

        Each kind of behaviour that both groups show adds a part of its own.
        """
        comparison = self._comparison
        if comparison is None or not len((pair := self._pairs([first], [second])).first):
            return None

        def logits(trials: BoolArray) -> Floats:
            values = np.where(trials[:, _PART_OF_VALUE], pair.values, CHANCE)
            repeated = pair[np.zeros(len(trials), np.int64)]
            return comparison.style_logits(replace(repeated, values=values))

        style = shapley(_PARTS, logits)
        [ratios] = comparison.log_ratios(pair, comparison.style_logits(pair)).tolist()
        shown = {kind: own for kind, own in zip(KINDS, ratios, strict=True) if not np.isnan(own)}
        return Shares(style.base, {**style.parts, **shown})

    def _pairs(self, rows: Sequence[int], columns: Sequence[int]) -> ProfilePairs:
        profiles = self._profiles
        one, other = (
            profiles.chunks([self._numbers[at] for at in own if at in self._numbers])
            for own in (rows, columns)
        )
        keys = np.unique(pair_key(np.minimum.outer(one, other), np.maximum.outer(one, other)))
        found = profiles.featuriser.comparer(profiles.added).pairs(keys)
        return ProfilePairs(*profiles.by_profile(found.first, found.second, found.values))


class QuestionExplainer(_Explainer):
    """The evidence behind the ratios that `attribute` gives for the same arguments.

    In `read` and `vectors`, the questioned texts are numbered after the groups.
    """

    def __init__(
        self,
        questioned: Sequence[Text],
        groups: Groups,
        *,
        background: Sequence[Text] = (),
        fits: Fits | None = None,
    ) -> None:
        self._attribution = Attribution(questioned, groups, background, fits)
        self._groups = len(groups)
        super().__init__(self._attribution.read, self._attribution.profiles)
        self.attributed = self._attribution.attributed()

    def vectors(self, group: int) -> Vectors:
        if group < self._groups:
            return super().vectors(group)
        text = self._attribution.plain[group - self._groups]
        return self._profiles.featuriser.transform([text]).vectors

    def shares(self, question: int, group: int) -> Shares | None:
        """Share out the natural logarithm of the ratio, as it is before its bounds.

        A part that is not revealed has, with every chunk, the text's mean over the chunks. A Delta
        is then zero.
        """
        attribution = self._attribution
        if group not in self._numbers or not attribution.plain[question]:
            return None
        candidates, text = attribution.candidates, attribution.plain[question]
        lineup, fit = candidates.lineup, attribution.fit(len(text))
        [(_, real)] = Questions.blocks(self._profiles, self._profiles.featuriser.transform([text]))
        stated = candidates.stated([attribution.genres[question]])
        chances = other_genre(shipped(), lineup.pair_features(real), stated)
        deltas, _ = candidates.deltas([text], trial_length(len(text)))

        def logs(trials: BoolArray) -> Floats:
            found = []
            for block in slices(len(trials), 32):
                revealed = trials[block][:, None]
                values = np.where(revealed[..., _PART_OF_VALUE], real.values, real.values.mean(1))
                features = lineup.pair_features(replace(real, values=values))
                fixed = np.repeat(chances, len(values), axis=0)
                scores = Scores.of(shipped(), lineup, features, fixed, stated)
                found.append(fit.log_ratios(scores, deltas * revealed[..., len(_PARTS) :]))
            return np.concatenate(found)[:, self._numbers[group]]

        return shapley([*_PARTS, *MEASURES], logs)
