"""An explanation on a terminal."""

import sys
from collections.abc import Sequence

from authclust.analysis.explaining import wording
from authclust.analysis.explaining.excerpts import pieces
from authclust.analysis.explaining.records import Explanation, Side
from authclust.cli.terminal import console, one_line, table
from authclust.core.formatting import counted, safe
from authclust.linking.evidence import Distance, StyleEvidence

_EXCERPT = 1_200
_TERMS = 5
_STYLES = {
    "punctuation": "bold black on yellow",
    "function words": "bold black on yellow",
    "content words": "black on cyan",
    "shared": "dim italic",
}


def show(found: Explanation, *, full: bool) -> None:
    for letter, side in zip("AB", found.sides, strict=True):
        copy = f", a copy of {side.copy_of}" if side.copy_of else ""
        size = f"{counted(side.documents, 'document')}, " if found.by else ""
        line(f"{letter}  {side.id} ({size}{counted(side.words, 'word')}, {side.language}{copy})")
    line(found.summary, "bold", gap=True)
    for warning in found.warnings:
        line(f"Take care: {warning}", "yellow")
    _standings(found)
    if found.verdicts:
        rows = [(v.at, v.kind, v.by, v.state, v.note) for v in found.verdicts]
        section("Verdicts", ["When", "Verdict", "By", "State", "Note"], rows)
    if found.style:
        _factors(found.style)
        _habits(found.style, "Pieces" if found.by else "Texts")
    for distance in found.spatium:
        _distance(distance, "A" if distance.source == found.sides[0].id else "B", full)
    if found.beta:
        line("β-compact", "bold", gap=True)
        line(wording.overlap(found.beta))
    if any(standing.score is not None for standing in found.standings) or (
        found.shared_words and not found.by
    ):
        for letter, side in zip("AB", found.sides, strict=True):
            _text(letter, side, full)


def line(text: str, style: str | None = None, *, gap: bool = False) -> None:
    console().print("\n" * gap + one_line(text), style=style)


def section(title: str, columns: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    line(title, "bold", gap=True)
    table(columns, rows)


def _standings(found: Explanation) -> None:
    rows = []
    for s in found.standings:
        unranked = "" if s.score is None else "not ranked"
        rank = wording.ordinal(s.rank) if s.rank else unranked
        places = (f"{wording.ordinal(p)} of {s.partners:,}" if p else unranked for p in s.places)
        rows.append((s.method, wording.score(s.score), rank, *places, wording.cluster(s)))
    print()
    table(["Method", ">Score", ">Of all links", ">Of A's", ">Of B's", "Clusters"], rows)


def _factors(style: StyleEvidence) -> None:
    section(
        "How style reached its odds of one author",
        ["Evidence", "Reflects", ">Odds"],
        [(row.name, row.reflects, row.effect) for row in wording.ledger(style)],
    )
    if style.prior is not None:
        line(
            f"The score assumes that {wording.prior(style.prior)} here has one author. "
            f"Likelihood ratio: {wording.ratio(style.likelihood_ratio)}."
        )


def _habits(style: StyleEvidence, unit: str) -> None:
    for heading, habits in wording.habits(style).items():
        rows = [
            (
                h.text + f"  ({h.place})" * bool(h.place),
                *h.uses,
                f"{h.holders:,} of {style.texts:,}",
            )
            for h in habits
        ]
        section(
            f"{heading} that both have", ["Written", ">In A", ">In B", f">{unit} with it"], rows
        )
    if style.habits:
        line("Any two texts share a few rare things by chance.")
    if style.rates:
        section(
            "Common words, in uses per 1,000 words",
            ["Word", "Kind", ">A", ">B", "Speaks"],
            [
                (r.word, r.kind[:-1], *(f"{n:.1f}" for n in r.per_thousand), wording.rate(r))
                for r in style.rates
            ],
        )


def _distance(found: Distance, letter: str, full: bool) -> None:
    rows: list[Sequence[object]] = [
        (row.name, row.kind, *row.per_thousand, row.distance)
        for row in wording.terms(found, None if full else _TERMS)
    ]
    section(
        f"SPATIUM from {letter}: distance {found.distance:.4f}, where {found.usual:.4f} is usual "
        f"(z = {found.z:.2f})",
        ["Term", "Kind", ">A per 1,000", ">B per 1,000", ">Distance"],
        rows,
    )


def _text(letter: str, side: Side, full: bool) -> None:
    from rich.text import Text

    shown, coloured = pieces(side, None if full else _EXCERPT), sys.stdout.isatty()
    cut = any(piece.kind == "gap" for piece in shown)
    line(f"Text {letter}{', in excerpts; --full shows it whole' * cut}", "bold", gap=True)
    text = Text()
    for piece in shown:
        words = safe(" ".join(f"|{piece.text}|".split())[1:-1] if cut else piece.text)
        if piece.kind in _STYLES and not (coloured and console().color_system):
            words = f"⟪{words}⟫" if piece.kind == "shared" else f"⟦{words}⟧"
        text.append(words, _STYLES.get(piece.kind))
    console().print(text)
    if any(piece.kind == "shared" for piece in shown):
        line("The passage set apart is also in another document, and is no evidence of style.")
