"""Figures and evidence in plain words. Nothing is ever rounded towards certainty."""

import math
from typing import NamedTuple

from authclust.analysis.explaining.records import Standing
from authclust.linking.evidence import Distance, Habit, Overlap, Rate, StyleEvidence
from authclust.linking.evidence import likelihood_ratio as likelihood_ratio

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
    "likeness to other texts": "Which other texts each resembles",
    "links to other texts": "Links to other texts, shared or rival",
    "likeness to the same other groups": "Which other groups each resembles",
    "setting": "Allowance for lengths and corpus",
}
_KINDS = {"both": "habit or topic", "company": "other texts", "setting": "chance"}
# A factor of less than this moves the odds by under a fifth.
_SLIGHT = 0.18


def score(value: float | None) -> str:
    if value is None:
        return "none"
    return "<0.001" if value < 0.001 else f"{math.floor(round(value * 1000, 6)) / 1000:.3f}"


def figure(value: float) -> str:
    """The first two digits of a number from 1 up."""
    unit = 10.0 ** (math.floor(math.log10(value)) - 1)
    return f"{math.floor(round(value / unit, 6)) * unit:,.{int(value < 10)}f}"


def times(ratio: float) -> str:
    return f"×{figure(ratio)}" if ratio >= 1 else f"÷{figure(1 / ratio)}"


def odds(log_odds: float) -> str:
    size = figure(math.exp(abs(log_odds)))
    return f"{size} to 1 {'for' if log_odds >= 0 else 'against'}"


def prior(share: float) -> str:
    return f"1 pair in {figure(1 / share)}" if share > 0 else "almost no pair"


def ratio(value: float | None) -> str:
    if value is None:
        return "none"
    return figure(value) if value >= 1 else f"1/{figure(1 / value)}"


def ordinal(number: int) -> str:
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number:,}{endings.get(number % 10, 'th')}"


def cluster(standing: Standing) -> str:
    return "joined" if standing.joins else "same cluster" if standing.together else "apart"


def chance(probability: float) -> str:
    steps = [
        (0.99, "One author is very likely"),
        (0.9, "One author is likely"),
        (0.5, "One author is more likely than not"),
        (0.1, "One author is possible, but less likely than not"),
    ]
    return next(
        (words for least, words in steps if probability > least), "Little speaks for one author"
    )


def overlap(found: Overlap) -> str:
    unit = found.features.removesuffix("s")
    terms = f"{unit}s" if found.n == 1 else f"runs of {found.n} {unit}s"
    reaches = "reaches" if found.similarity >= found.beta else "is under"
    return (
        f"The texts have {found.sizes[0]:,} and {found.sizes[1]:,} different {terms}, and "
        f"{found.shared:,} in common. Their {found.measure.capitalize()} similarity is "
        f"{score(found.similarity)}, which {reaches} β = {found.beta:g}."
    )


def rate(found: Rate) -> str:
    return "for: both use it much" if found.alike else "against: only one uses it much"


class Entry(NamedTuple):
    name: str
    reflects: str
    effect: str
    log_odds: float | None
    """`None` in the first and last entries, which are odds and not factors."""


def ledger(style: StyleEvidence) -> list[Entry]:
    """From the starting odds, through the factors for and against, to the model's odds."""
    start, *parts = style.factors
    entries = [
        Entry(_FACTORS.get(p.name, p.name.capitalize()), _KINDS.get(p.kind, p.kind), "", p.log_odds)
        for p in parts
        if abs(p.log_odds) >= _SLIGHT
    ]
    if slight := [part.log_odds for part in parts if abs(part.log_odds) < _SLIGHT]:
        entries.append(Entry("The rest, each of them slight", "", "", sum(slight)))
    capped = ", of which a score claims only 999 to 1" * (abs(style.log_odds) > math.log(999))
    return [
        Entry("Before reading them", "", odds(start.log_odds), None),
        *(entry._replace(effect=times(math.exp(entry.log_odds or 0))) for entry in entries),
        Entry(f"Result{capped}", "", odds(style.log_odds), None),
    ]


class TermRow(NamedTuple):
    name: str
    kind: str
    per_thousand: tuple[str, ...]
    distance: str


def terms(found: Distance, most: int | None) -> list[TermRow]:
    """The largest terms, then the others summed by kind, so that the rows make the distance."""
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


def habits(style: StyleEvidence) -> dict[str, list[Habit]]:
    """Under headings that keep content apart, since a topic may explain it."""
    headed: dict[str, list[Habit]] = {}
    for habit in sorted(style.habits, key=lambda habit: habit.kind == "content words"):
        content = habit.kind == "content words"
        heading = "Rare content words" if content else "Rare function words and marks"
        headed.setdefault(heading, []).append(habit)
    return headed
