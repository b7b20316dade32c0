"""The plots that stylometry and forensic science read, as SVG, PNG or PDF.

`selection` chooses the texts, their colours and their distances. `trees` and `scatter` draw those,
`ratios` draws the rolling analysis and the Tippett plot, and `figure` renders any of them.
Matplotlib loads only when something is drawn.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args

from authclust.analysis.attribution import Case
from authclust.core.errors import UsageError, warn
from authclust.graph.reader import read
from authclust.graph.view import View
from authclust.queries import listing

if TYPE_CHECKING:
    from authclust.outputs.plots.figure import Plot

Kind = Literal["dendrogram", "map", "consensus", "rolling", "tippett"]

DELTA = "delta"
"""The name of Cosine Delta, where a linking method could be named."""
_MOST_PANELS = 6


@dataclass(frozen=True, kw_only=True)
class PlotOptions:
    """The parameters of `Corpus.plot` that are not those of `identify`."""

    colour: str | None = None
    method: str | None = None
    words: int | None = None
    ids: Sequence[str] = ()
    cluster: str | None = None
    sample: int | None = None
    window: int | None = None
    step: int | None = None


def plot(name: str, kind: Kind, path: Path | None, case: Case, options: PlotOptions) -> "Plot":
    """Draw one plot, and write it if there is a `path`."""
    from authclust.outputs.plots.figure import format_of

    _check(kind, case, options)
    if path is not None:
        format_of(path)
    if kind == "consensus":
        options = replace(options, method=DELTA)
    if kind in ("rolling", "tippett") or options.method == DELTA:
        drawn, warnings = read(name, lambda view: _drawn(view, kind, case, options))
    else:
        drawn, warnings = listing.by_method(
            name, options.method, lambda view, _: _drawn(view, kind, case, options)
        )
    for warning in dict.fromkeys(warnings):
        warn(warning)
    if path is not None:
        drawn.save(path)
    return drawn


def _check(kind: Kind, case: Case, options: PlotOptions) -> None:
    if kind not in get_args(Kind):
        raise UsageError(f"There is no plot {kind!r}; choose from {', '.join(get_args(Kind))}.")
    if kind in ("rolling", "tippett") and case.by is None:
        raise UsageError(f"A {kind} plot needs --by FIELD, the field that names the known authors.")
    if kind == "rolling" and not case.questioned:
        raise UsageError("A rolling plot needs a text to go through; give a file or a stored id.")
    if kind == "consensus" and options.method not in (None, DELTA):
        raise UsageError("A consensus tree resamples the words of Cosine Delta; omit --method.")
    own = {"rolling": {"window", "step"}, "tippett": set()}
    allowed = own.get(kind, vars(options).keys() - own["rolling"])
    for option, value in vars(options).items():
        if value not in (None, (), []) and option not in allowed:
            raise UsageError(f"A {kind} plot has no use for {option}; leave it out.")


def _drawn(view: View, kind: Kind, case: Case, options: PlotOptions) -> tuple["Plot", list[str]]:
    from authclust.analysis.attribution.rolling import roll
    from authclust.analysis.attribution.validation import validation
    from authclust.outputs.plots import ratios, scatter, selection, trees

    joining = replace(case, together=case.together and kind != "rolling")
    asked = joining.asked(view) if case.questioned else None
    texts, warnings = (asked.accepted(), asked.warnings) if asked else ([], [])
    if kind == "tippett":
        validated = validation(view, case, texts, links=False)
        return ratios.tippett(validated), [*warnings, *validated.warnings]
    if kind == "rolling":
        if len(texts) > _MOST_PANELS:
            raise UsageError(
                f"A rolling plot takes up to {_MOST_PANELS} texts, not {len(texts):,}."
            )
        rolled = [roll(view, case, text, options.window, options.step) for text in texts]
        for one in rolled:
            cautions = (f"{one.id}: {c}" for answer in one.found.texts for c in answer.cautions)
            warnings += [*one.found.warnings, *cautions]
        return ratios.rolling(rolled), warnings
    chosen = selection.select(view, case, texts, options)
    draw = {"dendrogram": trees.dendrogram, "consensus": trees.consensus, "map": scatter.text_map}
    return draw[kind](chosen), [*warnings, *chosen.warnings]
