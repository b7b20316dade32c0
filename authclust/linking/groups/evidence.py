"""The evidence of a comparison of groups, in the record that `style` gives for two documents."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from itertools import product
from typing import NamedTuple

from authclust.linking.evidence import FactorKind, Mark, Routine, StyleEvidence
from authclust.linking.groups import traits
from authclust.linking.groups.behaviour import KINDS, in_order
from authclust.linking.groups.delta import MEASURES
from authclust.linking.groups.explaining import GroupExplainer, QuestionExplainer
from authclust.linking.groups.model import shipped
from authclust.linking.method import Text
from authclust.linking.shapley import Shares
from authclust.linking.style.factors import style_evidence
from authclust.linking.style.habits import Side
from authclust.linking.style.origins import Source

_KINDS: dict[str, FactorKind] = dict.fromkeys(KINDS, "behaviour")
_KINDS |= dict(zip(MEASURES, ("habit", "both"), strict=True))
_MOST_VALUES, _MOST_SIGNATURES = 3, 50
_OTHERS_CHARACTERS = 600_000
"""About so much of the other groups' text shows how often writers usually use a word."""


class ReadText(NamedTuple):
    """One document as it was read, and the marks of habits in that."""

    source: Source
    marks: Sequence[Mark] = ()


class Compared(NamedTuple):
    """A group or a questioned text: its number in the explainer, and its documents' ids."""

    number: int
    ids: Sequence[str]


def read_texts(explainer: GroupExplainer | QuestionExplainer, side: Compared) -> list[ReadText]:
    """Return the documents of a side that had anything to read."""
    texts = zip(side.ids, explainer.read(side.number), strict=True)
    sources = (Source(id_, text) for id_, text in texts if text)
    return [ReadText(source) for source in sources if source.read]


def group_evidence(
    explainer: GroupExplainer | QuestionExplainer,
    sides: Sequence[Compared],
    others: Sequence[int],
    shares: Shares,
    *,
    score: float,
    prior: float | None,
) -> tuple[StyleEvidence, list[list[ReadText]]]:
    """Return the record, and each side's marked documents. `others` are the remaining groups."""
    read = [
        Side([text.source for text in read_texts(explainer, side)], explainer.vectors(side.number))
        for side in sides
    ]
    usual = _sample(explainer, others)
    bounds = float(shipped().bounds.min()), float(shipped().bounds.max())
    record, marks = style_evidence(
        shares,
        explainer.vectoriser,
        read,
        score=score,
        prior=prior,
        bounds=bounds,
        others=usual,
        kinds=_KINDS,
    )
    return record, [[ReadText(one, marks[one]) for one in side.sources] for side in read]


def routines(explainer: GroupExplainer, sides: Sequence[Compared]) -> tuple[Routine, Routine]:
    """Describe the behaviour of two groups, for a reader to check."""
    accounts = [in_order([*filter(None, explainer.read(side.number))]) for side in sides]
    choices = (_commonest(traits.closings(posts), _MOST_SIGNATURES) or [""] for posts in accounts)

    def likeness(pair: tuple[str, ...]) -> float:
        one, other = map(traits.signature, pair)
        return sum(min(one[word], other[word]) for word in one.keys() & other.keys())

    first, second = map(_routine, accounts, max(product(*choices), key=likeness))
    return first, second


def _routine(posts: Sequence[Text], signature: str) -> Routine:
    times = [post.activity.time for post in posts if post.activity.time]
    days = [date(time.year, time.month, time.day) for time in times]
    clocks = [time for time in times if isinstance(time, datetime)]
    hours = Counter(map(traits.hour_of, clocks))
    return Routine(
        hours=tuple(hours[hour] for hour in range(24)) if hours else (),
        span=(min(days), max(days)) if days else None,
        zones=_commonest(f"{time:%z}"[:5] for time in clocks),
        channels=_commonest(post.activity.channel for post in posts),
        mailers=_commonest(post.activity.mailer for post in posts),
        signature=signature,
    )


def _commonest(values: Iterable[str], most: int = _MOST_VALUES) -> tuple[str, ...]:
    return tuple(value for value, _ in Counter(filter(None, values)).most_common(most))


def _sample(explainer: GroupExplainer | QuestionExplainer, groups: Sequence[int]) -> list[str]:
    """Take about as much text from each of up to 200 groups, whose order follows their hashes."""
    texts, groups = [], groups[:200]
    for group in groups:
        room = _OTHERS_CHARACTERS // len(groups)
        for text in filter(None, explainer.read(group)):
            if room > 0:
                texts.append(Source("", text).read)
                room -= len(texts[-1])
    return texts
