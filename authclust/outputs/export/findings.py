"""The former place of `Findings`."""

from authclust.outputs.export.formats import Findings

__all__ = ["Findings"]
