"""Figures and evidence in words for a reader with no statistics.

The terminal, the report and the web pages share them. Nothing is rounded towards certainty.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from authclust.analysis.attribution import scale
from authclust.analysis.attribution.records import Candidate
from authclust.analysis.explaining.records import Explanation, Standing
from authclust.core.formatting import counted
from authclust.linking.evidence import (
    Distance,
    Example,
    Factor,
    Habit,
    Overlap,
    Rate,
    Routine,
    StyleEvidence,
    WordScore,
)

_FACTORS = {
    "character 4-grams": "Spelling and parts of words",
    "capitalised words": "Names and other capitalised words",
    "content words": "Choice of content words",
    "word pairs": "Two-word phrases",
    "function-word patterns": "How common words are put together",
    "openers": "How sentences and clauses begin",
    "word shapes": "Capitals, digits and spacing",
    "punctuation": "Punctuation",
    "first and last words": "How the texts begin and end",
    "function words": "How often the commonest words are used",
    "letter shapes": "Runs of letters, spaces and marks",
    "rhythm": "Lengths of words and clauses",
    "learned style encoder": "A learned summary of spelling, wording and punctuation",
    "likeness to other texts": "Whether they resemble the same other texts",
    "links to other texts": "Whether they match the same texts, or match others better",
    "rivals and limits": "Rival candidates, and the limit on what may be claimed",
    "Delta on common words": "The commonest words, as this case's trials weigh them",
    "Delta on character 3-grams": "Runs of three characters, as this case's trials weigh them",
    "threads": "Threads in common",
    "active span": "When each began and ended",
    "layout": "Layout of lines and spaces",
}
_KINDS = {
    "habit": "habits",
    "topic": "the subject",
    "both": "habits or the subject",
    "company": "other texts",
    "behaviour": "behaviour",
}
# A factor of less than this moves the odds by under a fifth.
_SLIGHT = 0.18
_EVEN = 1.1
"""Odds and factors under this would be written as 1.0."""

CAUTION = "Caution"
LEDGER_TITLE = "How the evidence moves the odds of one author"
LEDGER_COLUMNS = ("Evidence", "May reflect", "Effect on the odds")
MARKS = {
    "shared": "is also in another document, and is no evidence of style",
    "pasted": "looks like pasted code, a log or a table, and was not read",
}
"""What is said of a passage that a text has set apart."""


def score(value: float | None) -> str:
    if value is None:
        return "none"
    return "<0.001" if value < 0.001 else f"{math.floor(round(value * 1000, 6)) / 1000:.3f}"


def figure(value: float) -> str:
    """Write the first two digits of a number from 1 up."""
    unit = 10.0 ** (math.floor(math.log10(value)) - 1)
    return f"{math.floor(round(value / unit, 6)) * unit:,.{int(value < 10)}f}"


def times(ratio: float) -> str:
    if max(ratio, 1 / ratio) < _EVEN:
        return "none"
    return f"for, ×{figure(ratio)}" if ratio > 1 else f"against, ÷{figure(1 / ratio)}"


def odds(log_odds: float) -> str:
    if (size := math.exp(abs(log_odds))) < _EVEN:
        return "even odds"
    return f"{figure(size)} to 1 {'for' if log_odds > 0 else 'against'}"


def prior(share: float) -> str:
    return f"1 pair in {figure(1 / share)}" if share > 0 else "almost no pair"


def ratio(value: float | None) -> str:
    if value is None:
        return "none"
    if max(value, 1 / value) < _EVEN:
        return "1"
    return figure(value) if value > 1 else f"1/{figure(1 / value)}"


def ordinal(number: int) -> str:
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number:,}{endings.get(number % 10, 'th')}"


def cluster(standing: Standing) -> str:
    if not standing.together:
        return "in separate clusters"
    return "in one cluster, by this link" if standing.joins else "in one cluster, indirectly"


def chance(probability: float) -> str:
    steps = [
        (0.99, "One author is very likely"),
        (0.9, "One author is likely"),
        (0.5, "One author is more likely than not"),
        (0.1, "One author is possible, but less likely than not"),
    ]
    return next((words for least, words in steps if probability > least), "One author is unlikely")


def headline(probability: float, ratio: float | None) -> str:
    """Where the evidence points one way and the probability the other, say both at once."""
    if ratio and ratio >= _EVEN and probability <= 0.5:
        return "The evidence leans towards one author, but too little to make that likely"
    if ratio and 1 / ratio >= _EVEN and probability > 0.5:
        return "The evidence leans towards two authors, but one is still likelier in this corpus"
    return chance(probability)


def strength(style: StyleEvidence) -> str:
    """Say what was assumed before reading, and how far the texts themselves change that."""
    if style.prior is None or style.likelihood_ratio is None:
        return ""
    value = style.likelihood_ratio
    said = f"Before any text is read, about {prior(style.prior)} here is taken to have one author. "
    if max(value, 1 / value) < _EVEN:
        return said + "These texts hardly change that (likelihood ratio about 1)."
    likelier, other = ("one author", "two") if value > 1 else ("two authors", "one")
    support = scale.support(value, "one author")
    said += (
        f"What these texts show is {figure(max(value, 1 / value))} times likelier with {likelier} "
        f"than with {other} (likelihood ratio {ratio(value)}: {support})."
    )
    if style.bounded:
        said += " Validation supports no ratio beyond that, whatever the score suggests."
    if value > 1 and style.log_odds < 0:
        said += " That is too little to outweigh how rare such pairs are."
    elif value < 1 and style.log_odds > 0:
        said += " The probability is high only because such pairs are so common here."
    return said


def attribution(name: str, found: Candidate | None, place: int | None, of: int, named: bool) -> str:
    """Sum up what a questioned text says of one candidate, who has this `place` among `of`."""
    if found is None or place is None:
        return f"The text was not compared with {name}, who has no other text in its language."
    value = found.likelihood_ratio or 1
    if max(value, 1 / value) < _EVEN:
        said = f"The text is about as likely if {name} wrote it as if somebody else did"
    else:
        likelier, other = (name, "somebody else") if value > 1 else ("somebody else", name)
        size = figure(max(value, 1 / value))
        said = f"The text is {size} times likelier if {likelier} wrote it than if {other} did"
    return (
        f"{said} (likelihood ratio {ratio(value)}: {scale.support(value, name)}). That takes the "
        f"probability of {name} from {score(found.prior)}, as assumed before reading, to "
        f"{score(found.probability)}, which is {'' if named else 'not '}enough to name them. "
        f"{name} comes {ordinal(place)} of {counted(of, 'candidate')}."
    )


def overlap(found: Overlap) -> str:
    unit = found.features.removesuffix("s")
    terms = f"{unit}s" if found.n == 1 else f"runs of {found.n} {unit}s"
    reaches = "reaches" if found.similarity >= found.beta else "is under"
    return (
        f"The texts have {found.sizes[0]:,} and {found.sizes[1]:,} different {terms}, and "
        f"{found.shared:,} in common. Their {found.measure.capitalize()} similarity is "
        f"{score(found.similarity)}, on a scale from 0 to 1. That {reaches} {found.beta:g}, the "
        "least at which this method may join two texts."
    )


def delta(words: Sequence[WordScore]) -> str:
    listed = (f"“{own.word}” ({own.z_scores[0]:+.1f} and {own.z_scores[1]:+.1f})" for own in words)
    return (
        "The words that weigh most in Cosine Delta, with their z-scores in A and B, are "
        f"{', '.join(listed)}. Two scores of one sign bring the texts closer."
    )


def usage(rates: Mapping[str, float]) -> str:
    listed = (f"{name} {_per_thousand(rate)}" for name, rate in rates.items())
    return f"Per 1,000 words: {', '.join(listed)}."


def distance(found: Distance, letter: str) -> str:
    """Say what SPATIUM measured from the text that is called `letter`."""
    return (
        f"Over the commonest terms of {letter}, the other text differs from it by "
        f"{found.distance:.4f}, where texts differ from it by {found.usual:.4f} on average. "
        f"Smaller is closer (z = {found.z:.2f})."
    )


class Entry(NamedTuple):
    name: str
    reflects: str
    effect: str
    log_odds: float | None
    """`None` in the entries that are odds and not factors, such as the first and the last."""


def ledger(style: StyleEvidence) -> list[Entry]:
    """List the odds of two unrelated texts, the factors for and against, and the model's odds.

    The first entry joins the prior with the model's answer for texts that have nothing in common.
    """
    start = sum(part.log_odds for part in style.factors if part.kind in ("start", "setting"))
    behaviour = [part for part in style.factors if part.kind == "behaviour"]
    parts = [part for part in style.factors if part.kind not in ("start", "setting", "behaviour")]
    entries = [_entry(part) for part in parts if abs(part.log_odds) >= _SLIGHT]
    if slight := [part.log_odds for part in parts if abs(part.log_odds) < _SLIGHT]:
        entries.append(
            Entry("All the rest together", "", times(math.exp(sum(slight))), sum(slight))
        )
    if behaviour:
        by_style = start + sum(part.log_odds for part in parts)
        entries += [Entry("By style alone", "", odds(by_style), None), *map(_entry, behaviour)]
    return [
        Entry("Start: if they were no more alike than strangers' texts", "", odds(start), None),
        *entries,
        Entry("Result", "", odds(style.log_odds), None),
    ]


def _entry(part: Factor) -> Entry:
    name = _FACTORS.get(part.name, part.name.capitalize())
    return Entry(name, _KINDS[part.kind], times(math.exp(part.log_odds)), part.log_odds)


def routine_rows(routines: Sequence[Routine]) -> list[list[str]]:
    """List in words what either of two groups shows of its behaviour, apart from the hours."""
    cells = {
        "Active": [" to ".join(map(str, own.span or ())) for own in routines],
        "Time zones": [", ".join(own.zones) for own in routines],
        "Channels": [", ".join(own.channels) for own in routines],
        "Mail programs": [", ".join(own.mailers) for own in routines],
        "Signature": [own.signature for own in routines],
    }
    return [[name, *own] for name, own in cells.items() if any(own)]


def ledger_notes(style: StyleEvidence) -> list[str]:
    """Say how to read the entries of `ledger`."""
    notes = ["Each line multiplies (×) or divides (÷) the odds, from the start to the result."]
    if any(p.name == "learned style encoder" and abs(p.log_odds) >= _SLIGHT for p in style.factors):
        notes.append(
            "The learned summary comes from a neural network. It cannot be traced to single "
            "habits, and it may also follow the subject."
        )
    if any(part.kind == "behaviour" for part in style.factors):
        notes.append(
            "Behaviour weighs by how rare it is in this corpus, and a kind that either side lacks "
            "counts for nothing. Colleagues share much of it."
        )
    if style.log_odds > math.log(999):
        notes.append("No score claims more than 999 to 1, since more could not be verified.")
    return notes


class TermRow(NamedTuple):
    name: str
    kind: str
    per_thousand: tuple[str, ...]
    distance: str


def terms(found: Distance, most: int | None) -> list[TermRow]:
    """List the largest terms, then the others summed by kind, so that the rows add up."""
    shown = found.terms[:most]
    rows = [
        TermRow(
            t.term, t.kind, tuple(f"{1000 * f:.1f}" for f in t.frequencies), f"{t.distance:.4f}"
        )
        for t in shown
    ]
    rest = found.terms[len(shown) :]
    for kind in sorted({term.kind for term in rest}):
        parts = [term.distance for term in rest if term.kind == kind]
        rows.append(TermRow(f"({len(parts)} more)", kind, ("", ""), f"{sum(parts):.4f}"))
    return rows


class Finding(NamedTuple):
    """One habit or rate, as a sentence with quotations."""

    text: str
    kind: str
    sentence: str
    """It follows the habit's `text` and a colon."""
    examples: tuple[Example, ...]


class Findings(NamedTuple):
    title: str
    note: str
    items: list[Finding]


def findings(found: Explanation) -> list[Findings]:
    """List the habits for one author, those against, and the words that a subject may explain."""
    if (style := found.style) is None:
        return []
    names, claim = ("A", "B"), "one author"
    if found.questioned:
        claim = found.sides[1].id
        names = "the questioned text", f"the texts of {claim}"
    unit, samples = "texts", ""
    if found.by:
        unit = "samples"
        samples = f" The texts of each {found.by} are pooled, and divided into samples."
    rare = [_habit(habit, names, f"{style.texts:,} {unit}") for habit in style.habits]
    alike, unlike = ([_rate(r, names) for r in style.rates if r.alike == side] for side in (1, 0))
    chosen = "These are the most telling of hundreds, so some may be chance or come from the genre."
    sections = [
        Findings(
            f"For {claim}: rare habits that both have",
            f"Any two texts share a few rare things by chance.{samples}",
            [one for one in rare if one.kind != "content words"],
        ),
        Findings(
            f"For {claim}: common words that both use more, or less, than others", chosen, alike
        ),
        Findings(f"Against {claim}: common words that the two use differently", chosen, unlike),
        Findings(
            "Rare words that both have, which the subject may explain",
            "Two people who write about one thing share such words too.",
            [one for one in rare if one.kind == "content words"],
        ),
    ]
    return [section for section in sections if section.items]


def _habit(habit: Habit, names: tuple[str, str], everyone: str) -> Finding:
    place = f"{habit.place}, " if habit.place else ""
    first, second = (f"{_uses(n)} in {name}" for n, name in zip(habit.uses, names, strict=True))
    sentence = f"{place}{first} and {second}. Only {habit.holders:,} of {everyone} have it."
    return Finding(habit.text, habit.kind, sentence, tuple(filter(None, habit.examples)))


def _rate(found: Rate, names: tuple[str, str]) -> Finding:
    first, second = (
        f"{_per_thousand(rate)} in {name} ({counted(uses, 'use')})" if uses else f"none in {name}"
        for rate, uses, name in zip(found.per_thousand, found.uses, names, strict=True)
    )
    others = (
        "" if found.others is None else f" Other writers here have {_per_thousand(found.others)}."
    )
    sentence = f"per 1,000 words, {first} and {second}.{others}"
    return Finding(found.word, found.kind, sentence, tuple(filter(None, found.examples)))


def _per_thousand(rate: float) -> str:
    return f"{rate:.1f}" if rate >= 0.05 else "under 0.1" if rate else "none"


def _uses(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count:,} times")
