"""The dendrogram and the consensus tree: across the page for few texts, and round for many."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from authclust.analysis import delta
from authclust.analysis.delta import Tree
from authclust.linking.pairs import Floats
from authclust.outputs.plots.figure import COLOURS, INK, Look, Plot
from authclust.outputs.plots.selection import NO_VALUE, QUESTIONED, Selection, distance_of

_MOST_IN_ROWS = 100
_SCORES = np.array([0.001, 0.01, 0.1, 0.5, 0.9, 0.99, 0.999])
# Sizes of type are in points, and the others in inches.
_ROW, _ROW_TYPE, _ARC, _ARC_TYPE = 0.135, 8, 0.115, 8


class _Line(NamedTuple):
    """A line of the tree. A place counts leaves from the first, and may lie between two."""

    heights: tuple[float, float]
    places: tuple[float, float]
    colour: str
    support: float | None = None


def dendrogram(chosen: Selection) -> Plot:
    caption = (
        f"Average linkage of {chosen.measure}. The nearer to their labels two branches meet, the "
        "more alike their texts are. A tree joins every text, whoever wrote it, and genre and "
        "subject shape it too."
    )
    return _plot("Dendrogram", caption, chosen, delta.dendrogram(chosen.distances))


def consensus(chosen: Selection) -> Plot:
    assert chosen.z_scores is not None
    caption = (
        f"The average of {delta.ROUNDS} trees, each by {chosen.measure}, resampled at random. A "
        "number says how steady a branch is (its transfer bootstrap support): 100 means that every "
        f"tree has it, and under 70 is weak. Branches of {100 * delta.SUPPORTED:.0f} or less are "
        "left out. Lengths mean nothing."
    )
    return _plot("Bootstrap consensus tree", caption, chosen, delta.consensus(chosen.z_scores))


def _plot(name: str, caption: str, chosen: Selection, tree: Tree) -> Plot:
    count = len(tree.leaves)
    looks = [chosen.looks[leaf] for leaf in tree.leaves]
    # The value is spelt out where there is room, and where its colour is another's too.
    spelt = count <= _MOST_IN_ROWS or len({*chosen.legend} - {QUESTIONED}) > len(COLOURS)
    labels = [
        f"{chosen.labels[leaf]}  ({look.label})" if spelt and look.label else chosen.labels[leaf]
        for leaf, look in zip(tree.leaves, looks, strict=True)
    ]
    lines = list(_lines(tree, looks))
    # A dendrogram leaves out the empty stretch between the labels and the first branch.
    lowest = min(line.heights[0] for line in lines if line.heights[0] == line.heights[1])
    floor = max(lowest - 0.08 * (tree.height - lowest), 0) if tree.support is None else 0
    span = floor, tree.height if tree.height > floor else floor + 1

    def in_rows(figure: Figure) -> None:
        axes = figure.add_subplot()
        _in_rows(axes, lines, labels, looks, span)
        if tree.support is not None:
            axes.xaxis.set_visible(False)
            axes.spines["bottom"].set_visible(False)
        elif chosen.z_scores is None:
            inside = _SCORES[(distance_of(_SCORES) >= span[0]) & (distance_of(_SCORES) <= span[1])]
            axes.set_xticks(distance_of(inside), [f"{score:g}" for score in inside])
            axes.set_xlabel("Typical score between the two sides of a branch")
        else:
            axes.set_xlabel("Mean distance between the two sides of a branch")

    title = f"{name} of {count:,} texts, coloured by {chosen.field}"
    if count <= _MOST_IN_ROWS:
        return Plot(title, caption, (7.5, 0.7 + max(_ROW * count, 1.5)), in_rows, chosen.legend)
    radius = max(count * _ARC / (2 * np.pi), 2.6)
    reach = radius + 0.1 + max(map(len, labels)) * _ARC_TYPE * 0.62 / 72

    def in_circle(figure: Figure) -> None:
        axes = figure.add_subplot(xlim=(-reach, reach), ylim=(-reach, reach), aspect=1)
        _in_circle(axes, lines, labels, looks, span, radius)

    return Plot(title, caption, (2 * reach, 2 * reach), in_circle, chosen.legend)


def _lines(root: Tree, looks: list[Look]) -> Iterator[_Line]:
    """A branch has its texts' colour if they all have one value, the questioned ones apart."""
    first = {leaf: place for place, leaf in enumerate(root.leaves)}
    # Parents come before their children. A deep tree would overflow the stack of a recursion.
    trees = [root]
    for tree in trees:
        trees += tree.children
    places: dict[tuple[int, ...], float] = {}

    def colour(tree: Tree) -> str:
        own = {looks[first[leaf]] for leaf in tree.leaves}
        own = own - {QUESTIONED} or own
        return own.pop().colour if len(own) == 1 else NO_VALUE.colour

    for tree in reversed(trees):
        ends = [places[child.leaves] for child in tree.children] or [first[tree.leaves[0]]]
        places[tree.leaves] = (ends[0] + ends[-1]) / 2
        if tree.children:
            yield _Line((tree.height, tree.height), (ends[0], ends[-1]), colour(tree))
        for child, place in zip(tree.children, ends, strict=False):
            loose = tree is root and root.support is not None and not child.children
            heights = child.height, tree.height
            yield _Line(
                heights, (place, place), "#d3d8dd" if loose else colour(child), child.support
            )


def _in_rows(
    axes: Axes, lines: list[_Line], labels: list[str], looks: list[Look], span: tuple[float, float]
) -> None:
    segments = [np.column_stack((np.maximum(k.heights, span[0]), k.places)) for k in lines]
    axes.add_collection(LineCollection(segments, colors=[k.colour for k in lines], linewidths=1.1))
    axes.set(xlim=(span[1] + 0.02 * (span[1] - span[0]), span[0]), ylim=(len(labels) - 0.3, -0.9))
    axes.yaxis.set_visible(False)
    axes.spines["left"].set_visible(False)
    for place, (label, look) in enumerate(zip(labels, looks, strict=True)):
        weight = "bold" if look == QUESTIONED else "normal"
        axes.annotate(
            label, (span[0], place), (4, 0), textcoords="offset points",
            va="center", size=_ROW_TYPE, color=look.colour, weight=weight,
        )  # fmt: skip
    for line in lines:
        if line.support is not None:
            axes.annotate(
                f"{int(100 * line.support)}", (line.heights[0], line.places[0]), (-2, 1),
                textcoords="offset points", ha="right", va="bottom", size=8, color=INK,
            )  # fmt: skip


def _in_circle(
    axes: Axes,
    lines: list[_Line],
    labels: list[str],
    looks: list[Look],
    span: tuple[float, float],
    radius: float,
) -> None:
    def points(heights: Floats, places: Floats) -> Floats:
        depths = (np.maximum(heights, span[0]) - span[0]) / (span[1] - span[0])
        angles = np.pi / 2 - 2 * np.pi * (places + 0.5) / len(labels)
        radii = radius * (1 - 0.75 * depths)
        return np.column_stack((radii * np.cos(angles), radii * np.sin(angles)))

    segments = []
    for line in lines:
        steps = 2 + int(abs(line.places[1] - line.places[0]) * 180 / len(labels))
        segments.append(points(np.linspace(*line.heights, steps), np.linspace(*line.places, steps)))
        if line.support is not None:
            x, y = segments[-1][0] * (1 - 0.11 / np.hypot(*segments[-1][0]))
            box = {"fc": "white", "lw": 0, "pad": 0.3}
            axes.text(
                x,
                y,
                f"{int(100 * line.support)}",
                size=7,
                ha="center",
                va="center",
                bbox=box,
                in_layout=False,
            )
    axes.add_collection(LineCollection(segments, colors=[k.colour for k in lines], linewidths=0.9))
    axes.set_axis_off()
    ends = points(np.zeros(len(labels)), np.arange(len(labels), dtype=float)) * (1 + 0.05 / radius)
    for (x, y), label, look in zip(ends, labels, looks, strict=True):
        axes.text(
            x, y, label, rotation=np.degrees(np.arctan2(y, x)) + 180 * (x < 0),
            rotation_mode="anchor", ha="right" if x < 0 else "left", va="center", in_layout=False,
            size=_ARC_TYPE, color=look.colour, weight="bold" if look == QUESTIONED else "normal",
        )  # fmt: skip
