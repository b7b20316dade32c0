"""An identification and its validation, on a terminal."""

from collections.abc import Sequence

from authclust.analysis.attribution import scale, wording
from authclust.analysis.attribution.records import (
    Candidate,
    Identification,
    Identified,
    Validation,
    remarks,
)
from authclust.analysis.explaining.wording import ratio, score
from authclust.cli.terminal import console, result, table
from authclust.core.formatting import counted

_LISTED, _MOST_IN_WORDS = 3, 5
_COLUMNS = 'Named answers "{}" Closest answers "{}"'.format(*wording.QUESTIONS)


def show(found: Identification) -> None:
    if found.by is None:
        for text in found.texts:
            _documents(text)
    elif found.texts:
        for text in found.texts if len(found.texts) <= _MOST_IN_WORDS else ():
            _answers(text)
        if not _grids(found):
            _list(found)
        print()
        result(f"{wording.assumptions(found)} {wording.calibration(found.texts)}".strip())
        result(_COLUMNS)
        result(wording.RATIO)
        _remarks(found.texts)


def _answers(text: Identified) -> None:
    if text.closest:
        result(text.id)
        for both in zip(
            wording.QUESTIONS, wording.two_answers(text, text.closest.name), strict=True
        ):
            result(f"  {' '.join(both)}")
        print()


def _documents(text: Identified) -> None:
    outcome = "none fits" if text.candidates else "not compared"
    if copied := [overlap.name for overlap in text.shared if overlap.copy]:
        outcome = f"the same text as {', '.join(copied)}"
    elif text.named is not None:
        outcome = f"fits with {text.candidates[0].name}, in the cluster named {text.named}"
    table(
        [">Score", "Document", ">Likelihood ratio", "In words"],
        [(score(c.probability), _name(c), _ratio(c), c.support) for c in text.candidates],
        title=f"{text.id}: {outcome}",
    )
    if clusters := [cluster for cluster in text.clusters if cluster.size > 1]:
        print()
        table(
            [">Best", ">Mean", "Cluster", ">Size"],
            [(score(c.best), score(c.mean), c.name, c.size) for c in clusters],
        )
    _remarks((text,))
    print()


def _grids(found: Identification) -> bool:
    """Print the ratios, then the probabilities, with a column for each candidate, if they fit."""
    names = sorted({candidate.name for text in found.texts for candidate in text.candidates})
    ratios, probabilities = [], []
    for text in found.texts:
        own = {candidate.name: candidate for candidate in text.candidates}
        cells, best = [own.get(name) for name in names], next(iter(text.candidates), None)
        words = scale.support(best.likelihood_ratio, _name(best)) if best else ""
        ratios.append([text.id, *map(_ratio, cells), words])
        shares = [score(cell.probability) if cell else "" for cell in cells]
        probabilities.append([text.id, _named(text), _closest(text), *shares, _none(text)])
    columns = [f">{name}" for name in names]
    headings = ["Text", "Named", "Closest", *columns, ">None of these"]
    # Each column also takes three spaces.
    width = sum(max(map(len, column)) + 3 for column in zip(headings, *probabilities, strict=True))
    if width > console().width or any(text.others for text in found.texts):
        return False
    table(
        ["Text", *columns, "The best, in words"], ratios, title=f"Likelihood ratios, by {found.by}"
    )
    print()
    table(headings, probabilities, title="Probabilities")
    return True


def _list(found: Identification) -> None:
    rows: list[Sequence[str]] = []
    for text in found.texts:
        own = [
            (_name(c), score(c.probability), _ratio(c), c.support)
            for c in text.candidates[:_LISTED]
        ]
        own.append(("(none of these)" * bool(own), _none(text), "", ""))
        rows += [
            (text.id, _named(text), _closest(text), *own[0]),
            *(("", "", "", *row) for row in own[1:]),
        ]
    table(
        [
            "Text",
            "Named",
            "Closest",
            "Best candidates",
            ">Probability",
            ">Likelihood ratio",
            "In words",
        ],
        rows,
        title=f"{counted(len(found.texts), 'questioned text')}, by {found.by}",
    )


def _remarks(texts: tuple[Identified, ...]) -> None:
    for text in texts:
        if text.parts:
            result(f"Assumed to have one writer: {', '.join(text.parts)}.")
        for overlap in text.shared:
            result(f"{text.id} shares {counted(overlap.words, 'word')} with {overlap.name}.")
    for remark, ids in remarks(texts).items():
        result(f"{'Each text' if len(ids) == len(texts) > 1 else ', '.join(ids)}: {remark}")


def _named(text: Identified) -> str:
    if text.named is not None:
        return _name(text.candidates[0])
    return "(nobody)" if text.candidates else "(not compared)"


def _closest(text: Identified) -> str:
    return f"{text.closest.name} ({score(text.closest.probability)})" if text.closest else ""


def _none(text: Identified) -> str:
    return "" if text.none is None else score(text.none) if text.none else "0"


def _name(candidate: Candidate) -> str:
    return candidate.name + (" (other genre)" if candidate.other_genre else "")


def _ratio(candidate: Candidate | None) -> str:
    return ratio(candidate.likelihood_ratio) if candidate else ""


def show_validation(found: Validation) -> None:
    result(f"{counted(found.documents, 'document')} by {counted(found.groups, 'known author')}")
    if found.ratios:
        result(wording.cost(found.ratios))
    for title, (first, *others), rows in wording.error_tables(found):
        print()
        table([first, *(f">{heading}" for heading in others)], rows, title=title)
    print()
    for note in (wording.INTERVALS, wording.assumptions(found), *found.notes):
        if note not in found.warnings:
            result(note)
