"""Fit the `style` model to labelled texts. Linking never imports this package."""

from authclust.fitting.calibration import Calibration, calibrate
from authclust.fitting.measuring import Figures
from authclust.fitting.sources import is_reserved

__all__ = ["Calibration", "Figures", "calibrate", "is_reserved"]
