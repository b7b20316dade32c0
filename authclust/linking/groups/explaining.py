"""Share out a pair's logit, or a questioned text's log likelihood ratio, among the evidence."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from authclust.linking.blocks import slices
from authclust.linking.groups.comparing import Comparison, ProfilePairs, compare_groups
from authclust.linking.groups.identifying import Attribution, log_ratios, other_genre
from authclust.linking.groups.lineup import Questions
from authclust.linking.groups.model import shipped
from authclust.linking.groups.profiles import Profiles
from authclust.linking.groups.reading import Groups, Reading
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
        state: State | None = None,
    ) -> None:
        if state is None:
            state = compare_groups(groups, background=background, neighbours=neighbours).state
        self._comparison = restore(Comparison, state, "groups") if state else None
        profiles = self._comparison.profiles if self._comparison else None
        super().__init__(Reading.of(groups, background).texts, profiles)
        self._numbers = {at: number for at, number in self._numbers.items() if groups[at]}

    def scores(self, rows: Ints, columns: Ints) -> Floats:
        """Return each row's score with each column, and NaN where one has nothing to read."""
        if self._comparison is None:
            return np.full((len(rows), len(columns)), np.nan)
        pairs = self._pairs(rows.tolist(), columns.tolist())
        scored = self._comparison.scored(pairs, self._comparison.logits(pairs))
        return grid(self._comparison.renumbered(scored), rows, columns)

    def shares(self, first: int, second: int) -> Shares | None:
        """Share out the pair's logit. A part that is not revealed is as strangers have it."""
        comparison = self._comparison
        if comparison is None or not len((pair := self._pairs([first], [second])).first):
            return None

        def logits(trials: BoolArray) -> Floats:
            values = np.where(trials[:, _PART_OF_VALUE], pair.values, CHANCE)
            return comparison.logits(replace(pair[np.zeros(len(trials), np.int64)], values=values))

        return shapley(_PARTS, logits)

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
        self, questioned: Sequence[Text], groups: Groups, *, background: Sequence[Text] = ()
    ) -> None:
        self._attribution, self._groups = Attribution(questioned, groups, background), len(groups)
        super().__init__(self._attribution.read, self._attribution.profiles)
        self.attributed = self._attribution.attributed()

    def vectors(self, group: int) -> Vectors:
        if group < self._groups:
            return super().vectors(group)
        return self._attribution.documents([group - self._groups]).vectors

    def shares(self, question: int, group: int) -> Shares | None:
        """Share out the natural logarithm of the ratio, as it is before its bounds.

        A part that is not revealed has, with every chunk, the text's mean over the chunks.
        """
        attribution = self._attribution
        if group not in self._numbers or not attribution.plain[question]:
            return None
        lineup = attribution.lineup
        [(_, real)] = Questions.blocks(self._profiles, attribution.documents([question]))
        chances = other_genre(shipped(), lineup.pair_features(real), attribution.stated([question]))

        def logs(trials: BoolArray) -> Floats:
            found = []
            for block in slices(len(trials), 32):
                revealed = trials[block][:, None, _PART_OF_VALUE]
                values = np.where(revealed, real.values, real.values.mean(axis=1))
                features = lineup.pair_features(replace(real, values=values))
                fixed = np.repeat(chances, len(values), axis=0)
                found.append(log_ratios(shipped(), lineup, features, fixed))
            return np.concatenate(found)[:, self._numbers[group]]

        return shapley(_PARTS, logs)
