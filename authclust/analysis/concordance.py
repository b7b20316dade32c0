"""Every use of a word or phrase in its context, and how often each group uses it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from authclust.core.display import Record
from authclust.core.errors import UsageError
from authclust.graph.view import View
from authclust.state.grouping import field_name, members
from authclust.text.scripts import UNSPACED_RANGES

_LONGEST, _CONTEXT = 200, 60
_LETTER = rf"(?![{UNSPACED_RANGES}])\w"
_QUOTES = ("['’‘]", '["“”]')
_VARIANTS = {mark: marks for marks in _QUOTES for mark in marks[1:-1]} | {"…": r"(?:…|\.\.\.)"}


@dataclass(frozen=True)
class Use(Record):
    """One use, with the words around it on one line."""

    id: str
    group: str | None
    before: str
    match: str
    after: str


@dataclass(frozen=True)
class Usage(Record):
    """How often one group, or the whole corpus, uses the phrase."""

    group: str | None
    """`None` for the documents that are in no group, which without `by` are all of them."""
    uses: int
    documents: int
    """How many documents have it."""
    words: int
    per_thousand: float


@dataclass(frozen=True)
class Concordance(Record):
    phrase: str
    by: str | None
    uses: int
    rates: tuple[Usage, ...]
    """One for every group, the highest first."""
    lines: tuple[Use, ...]
    """The uses, by group and then by document. If there are too many, each group has a share."""


def pattern_of(phrase: str) -> re.Pattern[str]:
    """Match whole words in any case, with any spacing and either form of a quotation mark."""
    parts = phrase.replace("...", "…").split()
    if not 0 < len(phrase.strip()) <= _LONGEST:
        raise UsageError(f"Give a word, a mark or a phrase of up to {_LONGEST} characters.")
    spelt = r"\s+".join("".join(_VARIANTS.get(c, re.escape(c)) for c in part) for part in parts)
    before = f"(?<!{_LETTER})" if re.match(_LETTER, parts[0][0]) else ""
    after = f"(?!{_LETTER})" if re.match(_LETTER, parts[-1][-1]) else ""
    return re.compile(before + spelt + after, re.IGNORECASE)


def concordance(view: View, phrase: str, by: str | None, most: int | None) -> Concordance:
    """Go through every text but the reference texts. `most` limits the lines, and no count."""
    pattern, field = pattern_of(phrase), by and field_name(view, by)
    group_of = {i: v for v, ids in members(view, field).items() for i in ids} if field else {}
    ids = sorted(id_ for id_, entry in view.index.items() if not entry.reference)
    uses, holders, words = (Counter[str | None]() for _ in range(3))
    lines: list[tuple[int, Use]] = []
    for document in view.properties(ids, ["text", "words"]):
        group, before = group_of.get(document["id"]), uses[group_of.get(document["id"])]
        words[group] += document["words"]
        for found in pattern.finditer(document["text"]):
            if most is None or uses[group] < most:
                lines.append((uses[group], _use(document["id"], group, found)))
            uses[group] += 1
        holders[group] += uses[group] > before
    rates = [Usage(g, uses[g], holders[g], n, 1000 * uses[g] / (n or 1)) for g, n in words.items()]
    rates.sort(key=lambda own: (-own.per_thousand, own.group or ""))
    place = {own.group: at for at, own in enumerate(rates)}
    kept = sorted(lines, key=lambda line: (line[0], place[line[1].group]))[:most]
    kept.sort(key=lambda line: (place[line[1].group], line[0]))
    return Concordance(phrase, field, uses.total(), (*rates,), tuple(use for _, use in kept))


def rates_among(
    phrases: Sequence[str], texts: Mapping[str, Sequence[str]]
) -> Iterator[tuple[str, dict[str, float]]]:
    """Yield each phrase, and its uses per 1,000 words in each group's texts."""
    joined = {name: "\0".join(own) for name, own in texts.items()}
    words = {name: sum(len(text.split()) for text in own) or 1 for name, own in texts.items()}
    for phrase in phrases:
        find = pattern_of(phrase).findall
        yield phrase, {name: 1000 * len(find(own)) / words[name] for name, own in joined.items()}


def _use(id_: str, group: str | None, found: re.Match[str]) -> Use:
    text, (start, end) = found.string, found.span()
    parts = text[max(start - _CONTEXT, 0) : start], found[0], text[end : end + _CONTEXT]
    return Use(id_, group, *(re.sub(r"\s+", " ", part) for part in parts))
