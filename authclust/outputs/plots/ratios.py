"""Plots of likelihood ratios: along one text, and over the trials of a validation."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullLocator, PercentFormatter

from authclust.analysis.attribution import scale, wording
from authclust.analysis.attribution.records import Validation
from authclust.analysis.attribution.rolling import Rolled
from authclust.core.errors import AuthclustError
from authclust.linking.pairs import Floats
from authclust.outputs.labels import shortened
from authclust.outputs.plots.figure import COLOURS, GREY, Look, Plot, look, printable

_MOST_LINES = 6
_NO_SUPPORT = scale.STEPS[0][0]


def rolling(texts: Sequence[Rolled]) -> Plot:
    """A panel for each text, with a line for each of the candidates who come out best."""
    ratios = [_by_candidate(text) for text in texts]
    peaks: dict[str, float] = {}
    for name, own in (item for panel in ratios for item in panel.items()):
        peaks[name] = max(peaks.get(name, 0), own.max())
    sizes = {c.name: c.documents for text in texts for c in text.found.texts[0].candidates}
    names = sorted(peaks, key=lambda name: -peaks[name])[:_MOST_LINES]
    # The trees and the map give out their colours in this order too.
    names.sort(key=lambda name: (-sizes.get(name, 0), len(name), name))
    labels = shortened([printable(name) for name in names], 26)
    looks = {name: look(labels[number], number) for number, name in enumerate(names)}

    def draw(figure: Figure) -> None:
        panels = figure.subplots(len(texts), squeeze=False, sharey=True)[:, 0]
        titles = shortened([printable(text.id) for text in texts], 50)
        for axes, text, own, title in zip(panels, texts, ratios, titles, strict=True):
            _panel(axes, text, own, looks)
            axes.set_title(f"{title}, in windows of {text.window:,} words", loc="left", size=9)
        reach = 3 * max(10, *(max(r.max(), 1 / r.min()) for own in ratios for r in own.values()))
        panels[0].set_ylim(1 / reach, reach)
        panels[-1].set_xlabel("Words into the text")

    caption = (
        "Each point is the likelihood ratio of the window around it: above 1 it supports that "
        "candidate, and below 1 somebody else. The bar at the top shows who leads, wherever a "
        f"ratio passes {_NO_SUPPORT}. Windows overlap, so neighbouring points are not separate "
        "evidence, and a change of hands is placed only to within half a window."
    )
    if shares := [text.first for text in texts if text.first is not None]:
        caption += (
            f" In trials on the known texts, such windows put the true writer first in at least "
            f"{int(100 * min(shares))}%."
        )
    if len(peaks) > len(names):
        caption += f" The {len(names)} best of {len(peaks):,} candidates are drawn."
    size = 7.5, 0.5 + 2.3 * len(texts) + 0.7 * (len(texts) == 1)
    return Plot(
        f"Rolling attribution, by {texts[0].found.by}", caption, size, draw, [*looks.values()]
    )


def _by_candidate(text: Rolled) -> dict[str, Floats]:
    windows = [{c.name: c.likelihood_ratio or 1 for c in t.candidates} for t in text.found.texts]
    names = dict.fromkeys(name for window in windows for name in window)
    return {name: np.array([window.get(name, 1) for window in windows]) for name in names}


def _panel(axes: Axes, text: Rolled, ratios: dict[str, Floats], looks: dict[str, Look]) -> None:
    middles = np.array(text.starts) + text.window / 2
    axes.set(yscale="log", xlim=(0, text.words), ylabel="Likelihood ratio")
    _as_ratios(axes.yaxis)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.axhspan(1 / _NO_SUPPORT, _NO_SUPPORT, color="#eceff2", lw=0)
    axes.axhline(1, color=GREY, lw=0.6)
    edges = np.concatenate((middles[:1], (middles[1:] + middles[:-1]) / 2, middles[-1:]))
    best = np.max(list(ratios.values()), axis=0)
    for name, (_, colour, marker) in looks.items():
        if (own := ratios.get(name)) is not None:
            axes.plot(middles, own, color=colour, marker=marker, markersize=3, lw=1.3)
            leads = np.flatnonzero((own == best) & (own > _NO_SUPPORT))
            bars = [(edges[at], edges[at + 1] - edges[at]) for at in leads]
            axes.broken_barh(bars, (0.96, 0.04), color=colour, transform=axes.get_xaxis_transform())


def tippett(found: Validation) -> Plot:
    """The cumulative shares of the ratios, for true writers and for other candidates."""
    if (ratios := found.ratios) is None:
        raise AuthclustError(
            "A Tippett plot needs trials against the true writer and against others, and there "
            "were none of one kind. Add labelled texts in the questioned texts' language."
        )
    same, different = np.array(ratios.same_author), np.array(ratios.different_author)
    reach = 2 * max(10, *(max(own[-1], 1 / own[0]) for own in (same, different)))
    looks = [
        Look(f"True writer: share at or under the ratio ({len(same):,} trials)", COLOURS[0], "s"),
        Look(f"Somebody else: share over it ({len(different):,} trials)", COLOURS[1], "s"),
    ]

    def draw(figure: Figure) -> None:
        axes = figure.add_subplot(xscale="log", xlim=(1 / reach, reach), ylim=(-0.01, 1.01))
        axes.set(xlabel="Likelihood ratio", ylabel="Share of the trials")
        _as_ratios(axes.xaxis)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.axvline(1, color=GREY, lw=0.8)
        steps = np.unique(np.concatenate((same, different, [1 / reach, 1, reach])))
        under = np.searchsorted(same, steps, "right") / len(same)
        over = 1 - np.searchsorted(different, steps, "right") / len(different)
        curves = (under, steps <= 1, "-"), (over, steps >= 1, "--")
        for (shares, misleading, dashes), own in zip(curves, looks, strict=True):
            axes.step(steps, shares, dashes, where="post", color=own.colour, lw=1.6)
            axes.fill_between(
                steps[misleading],
                shares[misleading],
                step="post",
                color=own.colour,
                alpha=0.2,
                lw=0,
            )

    caption = (
        "Each trial hid the writer of a known text. Good ratios put the solid curve far to the "
        "right and the dashed one far to the left; the shaded parts are misleading evidence. "
        + wording.cost(ratios)
        + " The trials are not of the questioned texts' genre." * (found.genre_matched is False)
    )
    return Plot(f"Tippett plot, by {found.by}", caption, (7.5, 3.8), draw, looks)


def _as_ratios(axis: Axis) -> None:
    """Label a logarithmic axis as 1/10, 1, 10."""
    axis.set_major_formatter(
        FuncFormatter(lambda x, _: f"{x:,.0f}" if x >= 1 else f"1/{1 / x:,.0f}")
    )
    axis.set_minor_locator(NullLocator())
    axis.grid(color="#e3e7eb", lw=0.6)
