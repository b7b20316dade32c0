"""The sentences and tables about a case that the terminal, the report and the web pages share."""

import math
from collections.abc import Iterator, Sequence

from authclust.analysis.attribution import scale
from authclust.analysis.attribution.records import (
    Identification,
    Identified,
    Interval,
    Rates,
    RatioValidation,
    Validation,
)

RATIO = (
    "A likelihood ratio of 10 means that the text is 10 times as likely if that candidate wrote it "
    "as if somebody else did, and 1/10 means the reverse. It is not the chance that they wrote it. "
    f"The words follow {scale.NAME}."
)
QUESTIONS = ("Is it any of them?", "If it is one of these, which?")
INTERVALS = "The range after each rate is its 95% confidence interval."


def assumptions(found: Identification | Validation) -> str:
    if found.prior_of_none is None:
        prior = ""
    elif found.prior_of_none:
        prior = (
            f"Assumed beforehand: a chance of {found.prior_of_none:g} that the writer is none of "
            "the candidates, and equal shares of the rest. "
        )
    else:
        prior = "Assumed beforehand: the writer is one of the candidates, each equally likely. "
    return f"{prior}A name needs a probability over {found.threshold:g}."


def two_answers(text: Identified, best: str) -> tuple[str, str]:
    """Answer "is it any of them?" and then "if it is one of these, which?". Always give both.

    `best` is what to call the closest candidate.
    """
    assert text.closest is not None
    share = text.closest.probability
    if text.named is not None:
        # A limited report may hide the candidate, and their probability with them.
        shown = [own.probability for own in text.candidates if own.name == text.named]
        whether = f"{best} is named{f', with a probability of {_cut(shown[0])}' if shown else ''}."
    elif text.none:
        whether = f"Nobody is named: the probability that it is none of them is {_cut(text.none)}."
    else:
        whether = "That was assumed, but no one of them is likely enough to be named."
    if share == 1:
        return whether, f"{best} is the only candidate."
    which = "is the closest" if share > 0.5 else "is the closest, though not clearly"
    return whether, f"{best} {which}, with a probability of {_cut(share)} on that assumption."


def _cut(probability: float) -> str:
    return "under 0.01" if probability < 0.01 else f"{math.floor(100 * probability) / 100:.2f}"


def calibration(texts: Sequence[Identified]) -> str:
    """Say what the ratios of those texts rest on that were calibrated on the case."""
    counts = sorted({text.trials for text in texts} - {0})
    trials = " to ".join(f"{count:,}" for count in dict.fromkeys(counts[:1] + counts[-1:]))
    return (
        f"The ratios were calibrated and bounded on {trials} trials, in which known texts were "
        "questioned at this length."
    ) * bool(counts)


def cost(ratios: RatioValidation) -> str:
    """Cllr and its minimum, with what they mean here."""
    text = (
        f"The cost of the ratios (Cllr) is {ratios.cllr:.2f}, where 0 is perfect and 1 is no "
        f"better than saying nothing. With ideal calibration it would be {ratios.cllr_min:.2f}."
    )
    return text + " The ratios were of no use on this material." * (ratios.cllr >= 1)


def rate(errors: int, trials: int, interval: Interval | None) -> str:
    """Such as `3 of 40 (7.5%; 1.5% to 21%)`. The interval is rounded outwards."""
    if not (trials and interval):
        return "no trials"

    def percent(share: float, *, up: bool) -> str:
        unit = 10.0 ** (math.floor(math.log10(share)) - 1) if share else 1
        steps = round(share / unit, 6)
        return f"{100 * unit * (math.ceil(steps) if up else math.floor(steps)):.3g}%"

    low, high = percent(interval[0], up=False), percent(interval[1], up=True)
    return f"{errors:,} of {trials:,} ({100 * errors / trials:.3g}%; {low} to {high})"


def error_tables(found: Validation) -> Iterator[tuple[str, list[str], list[list[str]]]]:
    """The title, the headings and the rows of each table of a validation that had trials."""

    def cells(row: Rates) -> list[str]:
        return [
            row.words,
            rate(row.false_links, row.different, row.false_link_interval),
            rate(row.misses, row.same, row.miss_interval),
        ]

    if found.ratios:
        rows = [[m.evidence, rate(m.count, m.trials, m.interval)] for m in found.ratios.misleading]
        yield "Misleading evidence", ["What happened", "How often"], rows
    if found.identify:
        headings = [
            "Words",
            "Somebody was named, though the writer was no candidate",
            "The writer was a candidate, but was not named",
            "Of those, another was named",
        ]
        rows = [[*cells(row), f"{row.wrong:,}"] for row in found.identify]
        yield "Naming the writer of one text", headings, rows
    headings = ["Words", "Two writers taken for one", "One writer taken for two"]
    if found.group_links:
        title = f"Comparing each {found.by}'s earlier texts with their later ones and with others'"
        yield title, headings, [cells(row) for row in found.group_links]
    if found.clusters:
        title = f"Pairs of documents in the clusters of {found.method}"
        yield title, headings, [cells(row) for row in found.clusters]
