"""A finished plot, and the look that all plots share."""

import io
import re
import textwrap
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from authclust.core import files
from authclust.core.errors import UsageError, warn
from authclust.core.formatting import safe
from authclust.linking.options import StrPath

if TYPE_CHECKING:
    from matplotlib.figure import Figure

INK, GREY = "#1b1f24", "#7a838c"
# These are dark enough for small text. The first six differ for most colour-blind readers too.
COLOURS = (
    *("#0072b2", "#d55e00", "#008a64", "#b8569a", "#a87900", "#5b3f9e"),
    *("#2a9fc9", "#b2182b", "#6b8e23", "#8c564b", "#e0529c", "#00505a"),
)
MARKERS = "os^DvPX"

_FORMATS = {"svg": {"Date": None}, "png": {}, "pdf": {"CreationDate": None}}
_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "text.color": INK,
    "text.parse_math": False,  # an id may have dollar signs
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "legend.frameon": False,
    "savefig.dpi": 150,
    "svg.fonttype": "none",  # text stays text, in the reader's own fonts
    "svg.hashsalt": "authclust",
    "pdf.fonttype": 42,
}
# Matplotlib's settings are global, and its fonts are not safe between threads.
_DRAWING = threading.RLock()


class Look(NamedTuple):
    """How the texts with one value of a field are drawn."""

    label: str
    colour: str
    marker: str = "o"


class Plot:
    """A picture that a notebook shows, and that can be saved.

    Example:
        corpus.plot("dendrogram", colour="author").save("tree.pdf")
    """

    def __init__(
        self,
        title: str,
        caption: str,
        size: tuple[float, float],
        draw: Callable[["Figure"], None],
        legend: Sequence[Look] = (),
    ) -> None:
        self.title, self.caption = title, caption
        self._size, self._draw, self._legend = size, draw, legend

    def figure(self) -> "Figure":
        """A new Matplotlib figure of the plot, to change as you like.

        Example:
            corpus.plot("map").figure().axes[0].set_xlim(-1, 1)
        """
        from matplotlib.figure import Figure
        from matplotlib.lines import Line2D

        # The title, the legend and the caption get strips of their own, measured in inches.
        width, height = self._size
        caption = textwrap.wrap(printable(self.caption), int(width * 16))
        longest = max((len(look.label) for look in self._legend), default=0)
        columns = max(int(width / (0.65 + 0.075 * longest)), 1)
        above = 0.4 + 0.2 * -(-len(self._legend) // columns)
        below = 0.15 + 0.15 * len(caption)
        height += above + below
        with _styled():
            figure = Figure((width, height))
            figure.set_layout_engine(
                "constrained", rect=(0, below / height, 1, self._size[1] / height)
            )
            left = 0.1 / width
            figure.text(
                left, 1 - 0.1 / height, printable(self.title), size=11, weight="bold", va="top"
            )
            figure.text(
                left, 0.08 / height, "\n".join(caption), size=8, color="#555e68", va="bottom"
            )
            if self._legend:
                figure.legend(
                    [Line2D([], [], color=k.colour, marker=k.marker, ls="") for k in self._legend],
                    # Matplotlib drops a label that starts with an underscore.
                    [f" {printable(look.label)}" for look in self._legend],
                    loc="upper left",
                    bbox_to_anchor=(0, 1 - 0.28 / height),
                    ncols=columns,
                    handletextpad=0,
                    columnspacing=1,
                )
            self._draw(figure)
        return figure

    def svg(self) -> str:
        """The plot as an SVG element.

        Example:
            page = f"<figure>{corpus.plot('map').svg()}</figure>"
        """
        text = self._rendered("svg").decode()
        # Matplotlib numbers its groups from 1, so two plots in one page would share those ids.
        text = re.sub(r'<g id="[\w.]+"|<metadata>.*?</metadata>', _without_id, text, flags=re.S)
        return text[text.index("<svg") :]

    def save(self, file: StrPath) -> None:
        """Write the plot.

        Args:
            file: Where to write. Its suffix chooses the format: `.svg`, `.png` or `.pdf`.

        Example:
            corpus.plot("consensus").save("consensus.png")
        """
        kind = format_of(Path(file))
        files.write(Path(file), self.svg().encode() if kind == "svg" else self._rendered(kind))

    def __repr__(self) -> str:
        return f"<Plot: {self.title}>"

    def _repr_svg_(self) -> str:
        return self.svg()

    def _rendered(self, kind: str) -> bytes:
        from matplotlib import font_manager
        from matplotlib.text import Text

        buffer = io.BytesIO()
        with _styled():
            figure = self.figure()
            figure.savefig(buffer, format=kind, metadata=_FORMATS[kind])
            font = font_manager.get_font(font_manager.findfont(font_manager.FontProperties()))
            letters = {
                ord(c) for text in figure.findobj(Text) for c in text.get_text() if c != "\n"
            }
            if kind != "svg" and letters - font.get_charmap().keys():
                warn("The plot's font lacks some letters of its labels; an SVG file shows them.")
        return buffer.getvalue()


def format_of(path: Path) -> str:
    if (kind := path.suffix.lower().removeprefix(".")) not in _FORMATS:
        raise UsageError(f"A plot cannot be written as {path.name}; end it in .svg, .png or .pdf.")
    return kind


def look(label: str, number: int) -> Look:
    """The colours and the markers repeat at different steps, so that 84 looks differ."""
    return Look(label, COLOURS[number % len(COLOURS)], MARKERS[number % len(MARKERS)])


def printable(text: str) -> str:
    """One line that XML can hold, with control characters spelt out."""
    return re.sub("[\ufffe\uffff]", "\ufffd", " ".join(safe(text).split()))


def _without_id(found: re.Match[str]) -> str:
    return "<g" if found[0].startswith("<g") else ""


@contextmanager
def _styled() -> Iterator[None]:
    import matplotlib

    # `_rendered` gives one warning in place of one for each letter.
    warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
    with _DRAWING, matplotlib.rc_context(_STYLE):
        yield
