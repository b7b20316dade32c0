"""Save the winners as a settings file, and plot F against β."""

import json
import math
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from authclust.core.errors import UsageError
from authclust.core.files import replacing
from authclust.linking.beta.settings import choice_key
from authclust.tuning.beta.results import Tuning, Winner

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PICTURES = (".png", ".svg", ".pdf")
_COLOURS = {"characters": "C0", "words": "C1", "lemmas": "C2", "tags": "C4"}


def save_settings(tuning: Tuning, path: Path | str) -> None:
    """Write the file that `--settings` takes."""
    choices = {key: asdict(choice) for key, choice in tuning.choices.items()}
    content = json.dumps({"beta-compact": {"choices": choices}}, indent=2) + "\n"
    with replacing(Path(path)) as partial:
        partial.write_text(content, encoding="utf-8")


def check_plot(path: Path | str) -> None:
    """Refuse a file that is no picture, so that the mistake shows before the search."""
    if Path(path).suffix.lower() not in _PICTURES:
        raise UsageError(f"The plot {path} must end in {' or '.join(_PICTURES)}.")


def plot_curves(tuning: Tuning, path: Path | str) -> None:
    """Draw a panel for each language and genre, with the best curve of each kind of feature."""
    check_plot(path)
    from matplotlib.figure import Figure

    columns = min(len(tuning.winners), 2)
    rows = math.ceil(len(tuning.winners) / columns)
    figure = Figure(figsize=(6 * columns, 3.6 * rows), layout="constrained")
    for number, winner in enumerate(tuning.winners, 1):
        _draw(figure.add_subplot(rows, columns, number), tuning.betas, winner)
    with replacing(Path(path)) as partial:
        figure.savefig(partial, format=Path(path).suffix[1:].lower(), dpi=120)


def _draw(axes: "Axes", betas: tuple[float, ...], winner: Winner) -> None:
    for features, colour in _COLOURS.items():
        if curves := [curve for curve in winner.curves if curve.features == features]:
            best = max(curves, key=lambda curve: round(max(curve.f), 9))
            axes.plot(betas, best.f, colour, label=f"{features}, n = {best.n}, {best.similarity}")
    axes.axhline(winner.figures.singletons, color="grey", linestyle=":", label="singletons")
    axes.plot(winner.choice.beta, winner.figures.in_sample, "k*", markersize=11, label="winner")
    axes.plot(winner.paper.beta, winner.figures.paper, "ko", fillstyle="none", label="the paper's")
    axes.set_title(choice_key(winner.language, winner.genre), parse_math=False)
    axes.set(xlabel="β", ylabel="BCubed F, in sample")
    axes.margins(y=0.25)
    axes.legend(fontsize="x-small", ncols=2)
