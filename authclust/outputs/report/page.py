"""Fill the templates. Every value is escaped, and control characters are spelt out."""

import math
from bisect import bisect_left
from typing import TYPE_CHECKING

from jinja2 import BaseLoader, ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from authclust.analysis.attribution import scale
from authclust.analysis.attribution import wording as case_wording
from authclust.analysis.explaining import wording
from authclust.analysis.explaining.excerpts import pieces
from authclust.core.formatting import counted, safe
from authclust.linking.registry import finds_shared_text, gives_probabilities
from authclust.outputs.labels import shortened
from authclust.outputs.report.provenance import moment

if TYPE_CHECKING:
    from authclust.outputs.report.contents import Contents

_SHADES = (0.01, 0.1, 0.5, 0.9, 0.99)
"""A cell is one shade darker for each of these that its score is over."""


def environment(*more_loaders: BaseLoader) -> Environment:
    """Jinja, set up for the report's templates. Those of `more_loaders` are tried first.

    The macros of `evidence.html` and `questioned.html`, with `evidence.css`, are shared with the
    web pages. They depend only on their arguments, and have no inline style or script.
    """
    jinja = Environment(
        loader=ChoiceLoader([*more_loaders, PackageLoader("authclust.outputs.report")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: value if isinstance(value, Markup) else safe(value),
    )
    jinja.globals |= {
        "wording": wording,
        "case_wording": case_wording,
        "scale": scale,
        "shades": _SHADES,
    }
    jinja.filters |= {
        "counted": counted,
        "drawn": lambda plot: Markup(plot.svg()),  # Matplotlib escapes the labels
        "moment": moment,
        "pieces": pieces,
        "score": wording.score,
        "shade": lambda score: None if math.isnan(score) else bisect_left(_SHADES, score),
        "shortened": shortened,
        "number": "{:,}".format,
    }
    jinja.tests |= {"probabilistic": gives_probabilities, "finding_shared": finds_shared_text}
    return jinja


def render(contents: "Contents") -> str:
    return environment().get_template("report.html", globals={"report": contents}).render()
