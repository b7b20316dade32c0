"""Fill the templates. Every value is escaped, and control characters are spelt out."""

import math
from bisect import bisect_left

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from authclust.analysis.explaining import wording
from authclust.analysis.explaining.excerpts import pieces
from authclust.core.formatting import counted, safe
from authclust.outputs.report.contents import Contents
from authclust.outputs.report.provenance import moment

_SHADES = (0.01, 0.1, 0.5, 0.9, 0.99)
"""A cell is one shade darker for each of these that its score is over."""


def render(contents: Contents) -> str:
    environment = Environment(
        loader=PackageLoader("authclust.outputs.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: value if isinstance(value, Markup) else safe(value),
    )
    environment.globals |= {"report": contents, "wording": wording, "shades": _SHADES}
    environment.filters |= {
        "counted": counted,
        "moment": moment,
        "pieces": pieces,
        "score": wording.score,
        "shade": lambda score: None if math.isnan(score) else bisect_left(_SHADES, score),
        "number": "{:,}".format,
    }
    return environment.get_template("report.html").render()
