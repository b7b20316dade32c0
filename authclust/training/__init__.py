"""Fit the `style` model to labelled texts. Linking never imports this package."""

from authclust.training.calibration import Calibration, calibrate
from authclust.training.measuring import Figures
from authclust.training.sources import is_reserved

__all__ = ["Calibration", "Figures", "calibrate", "is_reserved"]
