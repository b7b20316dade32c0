"""The map: each text is a point, placed by classical multidimensional scaling."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from authclust.linking.pairs import Floats
from authclust.outputs.plots.figure import Plot
from authclust.outputs.plots.selection import QUESTIONED, Selection

_MOST_LABELLED = 100
_TYPE = 8  # points


def coordinates(distances: Floats) -> tuple[Floats, Floats]:
    """Points in a plane, as (n, 2), and the share of the variation that each axis shows.

    The distances are taken as squared lengths, which makes this the principal components of
    Cosine Delta's vectors.
    """
    centred = (
        distances - distances.mean(axis=0) - distances.mean(axis=1)[:, None] + distances.mean()
    )
    values, vectors = np.linalg.eigh(-centred)
    best, axes = np.maximum(values[:-3:-1], 0), vectors[:, :-3:-1]
    # An eigenvector's sign is arbitrary, so it is fixed for the plot to be the same everywhere.
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), [0, 1]])
    return axes * np.sqrt(best), best / max(values[values > 0].sum(), 1e-12)


def text_map(chosen: Selection) -> Plot:
    points, shares = coordinates(chosen.distances)
    count = len(points)

    def draw(figure: Figure) -> None:
        axes = figure.add_subplot(xticks=[], yticks=[])
        axes.set_aspect(1, adjustable="datalim")
        axes.set_xlabel(f"First axis: {shares[0]:.0%} of the variation")
        axes.set_ylabel(f"Second axis: {shares[1]:.0%}")
        axes.margins(0.08)
        for look in dict.fromkeys(chosen.looks):
            own = points[[other == look for other in chosen.looks]]
            size = 130 if look == QUESTIONED else 42 if count <= _MOST_LABELLED else 24
            axes.scatter(
                own[:, 0], own[:, 1], size, look.colour, marker=look.marker,
                edgecolors="white", linewidths=0.4, zorder=2 + (look == QUESTIONED),
            )  # fmt: skip
        figure.draw_without_rendering()
        _label(axes, points, chosen)

    caption = (
        f"Multidimensional scaling of {chosen.measure}. Texts that lie close tend to be alike, but "
        f"the axes show only {shares.sum():.0%} of how they differ. Labels appear where they fit."
    )
    title = f"Map of {count:,} texts, coloured by {chosen.field}"
    size = (7.5, 5.5) if count <= _MOST_LABELLED else (10, 7.5)
    return Plot(title, caption, size, draw, chosen.legend)


def _label(axes: Axes, points: Floats, chosen: Selection) -> None:
    """Label the questioned texts, then those furthest out, wherever a label covers nothing."""
    scale = 72 / axes.figure.dpi
    places, frame = axes.transData.transform(points) * scale, np.array(axes.bbox.extents) * scale
    taken = np.hstack((places - 3, places + 3))
    asked = np.array([look == QUESTIONED for look in chosen.looks])
    order = np.lexsort((-np.hypot(*points.T), ~asked))
    for at in order[: asked.sum() + (_MOST_LABELLED if len(order) <= _MOST_LABELLED else 30)]:
        font = FontProperties(size=_TYPE, weight="bold" if asked[at] else "normal")
        width, *_ = text_to_path.get_text_width_height_descent(chosen.labels[at], font, False)
        offsets = np.array(
            [(5, -_TYPE / 2), (-5 - width, -_TYPE / 2), (-width / 2, 5), (-width / 2, -5 - _TYPE)]
        )
        boxes = np.hstack((places[at] + offsets, places[at] + offsets + (width, _TYPE)))
        overlaps = (boxes[:, None, :2] < taken[:, 2:]) & (boxes[:, None, 2:] > taken[:, :2])
        outside = (boxes[:, :2] < frame[:2]) | (boxes[:, 2:] > frame[2:])
        faults = overlaps.all(axis=2).sum(axis=1) + 99 * outside.any(axis=1)
        best = faults.argmin()
        if not faults[best] or (asked[at] and asked.sum() <= 5):
            taken = np.vstack((taken, boxes[best]))
            axes.annotate(
                chosen.labels[at], tuple(points[at]), tuple(offsets[best]), font=font, va="bottom",
                textcoords="offset points", color=chosen.looks[at].colour, in_layout=False,
            )  # fmt: skip
