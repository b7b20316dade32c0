"""The probability that two groups of texts have one author, by style and by behaviour."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import special

from authclust.linking.blocks import map_blocks
from authclust.linking.groups.behaviour import KINDS, Accounts, Behaviour
from authclust.linking.groups.calibrating import Calibration, split_trials
from authclust.linking.groups.profiles import Profiles
from authclust.linking.groups.reading import REFERENCE, Groups, Owned, Reading, TextIndex, digest
from authclust.linking.groups.scoring import ProfilePairs, StyleScorer
from authclust.linking.groups.settings import Evidence
from authclust.linking.groups.traits import SIGNATURE
from authclust.linking.method import Linked, NeedsRelink, State, Text
from authclust.linking.network import to_probability
from authclust.linking.pairs import BoolArray, Floats, Ints, Pairs
from authclust.linking.spec import FEW_DOCUMENTS, FEW_WORDS
from authclust.linking.style.arrays import flatten, restore
from authclust.linking.thinning import thin

JOINED = 0.5
"""A pair that scores more than this is proposed."""
FEW_GROUPS = 5
REMEDY = "Add texts of the same kind by other people, with `ingest --reference`."

_SMALL = 200
"""A group of fewer characters is scored against the others' statistics, and is no part of them."""
_MOST_SMALL_PAIRS = 50_000_000
"""That compares it with every group, so past this many pairs it is fitted with the rest."""
_SIGNED = special.logit(0.89)
_SIGNATURE = KINDS.index(SIGNATURE)


@dataclass(frozen=True)
class Comparison:
    """The fitted state, from which any pair's score follows."""

    index: TextIndex
    style: StyleScorer
    behaviour: Behaviour
    calibration: Calibration
    by_style: BoolArray
    """The one flag that says whether the scores follow style alone."""
    text_keys: Ints
    """Each text's hash and the number of its profile, by which a changed group is known again."""

    def extended(self, texts: Owned, present: BoolArray) -> Self:
        """Add groups. `present` says which earlier profiles still count."""
        gone = dict(self.text_keys[~present[self.text_keys[:, 1]]].tolist())
        origins = {}
        for owner, own in texts.items():
            earlier = Counter(gone[key] for key in map(_key, filter(None, own)) if key in gone)
            if earlier:
                origins[owner] = min(earlier, key=lambda profile: (-earlier[profile], profile))
        style = self.style.extended(texts, present, origins)
        accounts = accounts_of(texts, style.profiles, since=len(present))
        keys = np.vstack((self.text_keys, _text_keys(accounts, since=len(present))))
        behaviour = self.behaviour.extended(accounts, present)
        return replace(self, style=style, behaviour=behaviour, text_keys=keys)

    def style_logits(self, pairs: ProfilePairs, *, rank_since: int | None = None) -> Floats:
        return self.style.logits(pairs, rank_since=rank_since) + self.calibration.shift

    def log_ratios(self, pairs: ProfilePairs, logits: Floats) -> Floats:
        """Return what each of `KINDS` adds to each pair's logit of style, or NaN if nothing.

        Anybody can copy a signature. So it brings a pair to 0.9 only if the other evidence has
        brought it past 0.5.
        """
        if self.by_style:
            return np.full((len(logits), len(KINDS)), np.nan)
        ratios = self.calibration.log_ratios(self.behaviour.measures(pairs.first, pairs.second))
        rest = logits + np.nansum(np.delete(ratios, _SIGNATURE, axis=1), axis=1)
        most = _SIGNED + 0.9 * np.maximum(-rest, 0)  # The tenth that is left keeps the ranking.
        ratios[:, _SIGNATURE] = np.minimum(ratios[:, _SIGNATURE], most)
        return ratios

    def scored(self, pairs: ProfilePairs, logits: Floats) -> Pairs:
        """As in `style`, a score is halved where too little was seen to call a link likely."""

        def added(block: slice) -> Floats:
            return np.asarray(np.nansum(self.log_ratios(pairs[block], logits[block]), axis=1))

        blocks = map_blocks(added, len(logits), size=16_384, name="Comparing behaviour")
        few = len(self.style.profiles.featuriser.documents) < FEW_DOCUMENTS
        doubtful = (self.style.sizes(pairs) < FEW_WORDS) | few
        scores = to_probability(logits + np.concatenate([logits[:0], *blocks]), doubtful)
        details = {"style_score": to_probability(logits, doubtful)}
        return Pairs(pairs.first, pairs.second, scores, scores > JOINED, details)

    def scored_since(self, since: int, neighbours: int | None) -> Pairs:
        """Score the profiles that were just added."""
        pairs = self.style.candidates(neighbours, since=since)
        return self.scored(pairs, self.style_logits(pairs, rank_since=since))

    def renumbered(self, pairs: Pairs) -> Pairs:
        """Return the same pairs under the caller's positions."""
        one, other = (self.style.profiles.positions[ends] for ends in (pairs.first, pairs.second))
        return replace(pairs, first=np.minimum(one, other), second=np.maximum(one, other))


def compare_groups(
    groups: Groups,
    *,
    background: Sequence[Text] = (),
    neighbours: int | None,
    evidence: Evidence = "all",
) -> Linked:
    """Score the pairs of groups of texts in one language.

    `background` are reference texts by other people. Each group keeps its `neighbours` best pairs,
    or all with `None`. A group with nothing to read is in no scored pair.
    """
    reading = Reading.of(groups, background)
    large, small = by_size(reading.texts)
    profiles = Profiles.fit(large)
    if profiles is None or len(profiles) < 2:
        read = sum(any(reading.texts[at]) for at in range(len(groups)))
        warnings = _short_warning(len(groups) - min(read, 1))
        return Linked(Pairs.empty(), {}, reading.shared, warnings=warnings)
    style, accounts = StyleScorer.of(profiles), accounts_of(large, profiles)
    pairs = style.candidates(neighbours)
    logits, behaviour = style.logits(pairs, rank_since=0), Behaviour.fit(accounts)
    calibration = Calibration.fit(
        logits, style.sizes(pairs), split_trials(style, accounts), behaviour
    )
    fitted = style, behaviour, calibration, np.array([evidence == "style"]), _text_keys(accounts)
    comparison = Comparison(reading.index, *fitted)
    scored = comparison.scored(pairs, logits + calibration.shift)
    # Before any text is read, one pair in the corpus is as likely as not, however few it has.
    prior = (float(scored.score.sum()) + 0.5) / (len(profiles) * (len(profiles) - 1) / 2 + 1)
    if small:
        comparison = comparison.extended(small, style.context.present)
        scored = Pairs.union([scored, comparison.scored_since(len(profiles), neighbours)])
    return Linked(
        # Thinned under the profiles' numbers, so that no tie is broken by the caller's order.
        Pairs.union([comparison.renumbered(thin(scored, neighbours))]),
        flatten(comparison, "groups"),
        reading.shared,
        prior=prior,
        warnings=_warnings(comparison.style, len(groups)),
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
    reading, kept = Reading.after(before.index, groups, present), before.style.profiles.positions
    comparison = replace(before.extended(reading.texts, present[kept]), index=reading.index)
    scored = comparison.renumbered(comparison.scored_since(len(kept), neighbours))
    old, shared = (
        own[present[own.first] & present[own.second]] for own in (linked.pairs, linked.shared)
    )
    return Linked(
        thin(Pairs.union([old, scored]), neighbours),
        flatten(comparison, "groups"),
        Pairs.union([shared, reading.shared]),
        prior=linked.prior,
        warnings=_warnings(comparison.style, int(present.sum()) + len(groups)),
    )


def split_outcomes(state: State) -> list[tuple[int, bool]]:
    """For each account that was split, the words of its smaller half and whether it was found."""
    if not state:
        return []
    own = restore(Calibration, state, "groups-calibration")
    return [*zip(own.words.astype(int).tolist(), own.found.tolist(), strict=True)]


def by_size(texts: Owned) -> tuple[Owned, Owned]:
    """Return the groups that show what is usual, with the reference texts, and the small ones."""
    sizes = {owner: sum(len(text.text) for text in own if text) for owner, own in texts.items()}
    small = {owner for owner, size in sizes.items() if size < _SMALL and owner != REFERENCE}
    count = len(texts) - 1
    if count - len(small) < FEW_DOCUMENTS or len(small) * count > _MOST_SMALL_PAIRS:
        small = set()
    large = {owner: own for owner, own in texts.items() if owner not in small}
    return large, {owner: texts[owner] for owner in sorted(small)}


def accounts_of(texts: Owned, profiles: Profiles, *, since: int = 0) -> Accounts:
    """Return the texts that were read for each profile from `since` on."""
    return [[*filter(None, texts[owner])] for owner in profiles.positions[since:].tolist()]


def _key(text: Text) -> int:
    return int.from_bytes(digest(text.text)[:7])


def _text_keys(accounts: Accounts, *, since: int = 0) -> Ints:
    rows = sorted((_key(text), at) for at, own in enumerate(accounts, since) for text in own)
    return np.array(rows, np.int64).reshape(-1, 2)


def _warnings(style: StyleScorer, groups: int) -> tuple[str, ...]:
    profiles, present = style.profiles, style.context.present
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
