"""An explanation on a terminal."""

import re
import shlex
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from authclust.analysis.explaining import wording
from authclust.analysis.explaining.excerpts import Piece, pieces, pieces_between
from authclust.analysis.explaining.records import Explanation, Side
from authclust.cli.terminal import console, one_line, table
from authclust.core.formatting import counted, safe
from authclust.linking.evidence import Distance, Routine, StyleEvidence

if TYPE_CHECKING:
    from rich.text import Text

_EXCERPT = 1_200
_TERMS = 5
_STYLES = {
    "punctuation": "bold black on yellow",
    "function words": "bold black on yellow",
    "content words": "black on cyan",
    "shared": "dim italic",
    "pasted": "dim",
}
_SET_APART = {"shared": "⟪⟫", "pasted": "⦃⦄"}


def show(found: Explanation, *, full: bool) -> None:
    """Print an explanation. With `full`, the texts are whole and no term is left out."""
    labels = ("Questioned", "Candidate") if found.questioned else ("A", "B")
    for label, side in zip(labels, found.sides, strict=True):
        copy = f", a copy of {side.copy_of}" if side.copy_of else ""
        size = (
            f"{counted(side.documents, 'document')}, " if side.parts or side.documents > 1 else ""
        )
        line(f"{label}: {side.id} ({size}{counted(side.words, 'word')}, {side.language}{copy})")
    line(found.summary, "bold", gap=True)
    if found.style and not found.questioned and (strength := wording.strength(found.style)):
        line(strength)
    for warning in found.warnings:
        line(f"{wording.CAUTION}: {warning}", "yellow")
    if not found.questioned:
        _standings(found)
    if found.verdicts:
        rows = [(v.at, v.kind, v.by, v.state, v.note) for v in found.verdicts]
        section("Verdicts", ["When", "Verdict", "By", "State", "Note"], rows)
    if found.style:
        _factors(found.style)
    _routines(found.routines)
    # Two documents are printed below with their habits marked, which makes quotations needless.
    _findings(found, quoting=full or found.by is not None)
    for distance in found.spatium:
        _distance(distance, "A" if distance.source == found.sides[0].id else "B", full)
    if found.beta:
        line("β-compact", "bold", gap=True)
        line(wording.overlap(found.beta))
    if found.delta:
        line("Cosine Delta", "bold", gap=True)
        line(wording.delta(found.delta))
    scored = any(standing.score is not None for standing in found.standings)
    if full if found.by else scored or found.shared_words:
        for label, side in zip(labels, found.sides, strict=True):
            _text(label, side, full)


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
    table(["Method", ">Score", ">Among all links", ">Among A's", ">Among B's", "The two are"], rows)


def _factors(style: StyleEvidence) -> None:
    evidence, reflects, effect = wording.LEDGER_COLUMNS
    rows = [(row.name, row.reflects, row.effect) for row in wording.ledger(style)]
    section(wording.LEDGER_TITLE, [evidence, reflects, f">{effect}"], rows)
    line(" ".join(wording.ledger_notes(style)))


def _routines(routines: Sequence[Routine]) -> None:
    rows = [
        [" / ".join(cell.splitlines()) for cell in row] for row in wording.routine_rows(routines)
    ]
    if any(own.hours for own in routines):
        rows.insert(0, ["Hours, 0 to 23", *(_bars(own.hours) for own in routines)])
    if rows:
        section("Behaviour", ["", "A", "B"], rows)


def _bars(counts: Sequence[int]) -> str:
    return "".join("·▁▂▃▄▅▆▇█"[-(-8 * count // max(counts))] for count in counts)


def _findings(found: Explanation, *, quoting: bool) -> None:
    from rich.padding import Padding

    for title, note, items in wording.findings(found):
        line(title, "bold", gap=True)
        for item in items:
            line(f"  “{item.text}”: {item.sentence}")
            if rates := found.usage.get(item.text):
                line(f"      {wording.usage(rates)}")
            for one in item.examples if quoting else ():
                quoted = [
                    Piece(f"{one_line(one.document)}: {one.sentence[: one.start]}", ""),
                    Piece(one.sentence[one.start : one.end], item.kind),
                    Piece(one.sentence[one.end :], ""),
                ]
                console().print(Padding.indent(_marked(quoted), 6))
        line(note)
    if found.style and (found.style.habits or found.style.rates):
        field = f" --by {shlex.quote(found.by)}" if found.by else ""
        line(f"`authclust concordance PHRASE{field}` shows every use of any of these.", gap=True)


def _distance(found: Distance, letter: str, full: bool) -> None:
    rows = [
        (row.name, row.kind, *row.per_thousand, row.distance)
        for row in wording.terms(found, None if full else _TERMS)
    ]
    columns = ["Term", "Kind", ">A per 1,000", ">B per 1,000", ">Distance"]
    section(f"SPATIUM from {letter}", columns, rows)
    line(wording.distance(found, letter))


def _text(label: str, side: Side, full: bool) -> None:
    shown = pieces(side, None if full else _EXCERPT)
    if cut := any(piece.kind == "gap" for piece in shown):
        shown = [Piece(re.sub(r"\s+", " ", text), kind) for text, kind in shown]
    line(f"{label}: {side.id}{', in excerpts; --full shows it whole' * cut}", "bold", gap=True)
    for part in side.parts:
        line(f"{part.id} {part.date or ''}".strip(), "underline")
        console().print(_marked(pieces_between(side, part.start, part.end)))
    if not side.parts:
        console().print(_marked(shown))
    for kind, meaning in wording.MARKS.items():
        if any(piece.kind == kind for piece in shown):
            line(f"A passage between {' and '.join(_SET_APART[kind])} {meaning}.")


def _marked(shown: Iterable[Piece]) -> "Text":
    """Colour the marked pieces. Where colours are lost, as in a pipe, brackets stand for them."""
    from rich.text import Text

    text, coloured = Text(), sys.stdout.isatty() and console().color_system
    for words, kind in shown:
        brackets = _SET_APART.get(kind) or ("⟦⟧" if kind in _STYLES and not coloured else ("", ""))
        text.append(f"{brackets[0]}{safe(words)}{brackets[1]}", _STYLES.get(kind))
    return text
