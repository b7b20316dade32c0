"""The β-compact paper's training phase: choose features, similarity and β from labelled texts."""

from authclust.linking.beta.settings import Choice
from authclust.tuning.beta.output import check_plot, plot_curves, save_settings
from authclust.tuning.beta.results import Curve, Tuning, TuningFigures, Winner
from authclust.tuning.beta.search import tune

__all__ = [
    "Choice",
    "Curve",
    "Tuning",
    "TuningFigures",
    "Winner",
    "check_plot",
    "plot_curves",
    "save_settings",
    "tune",
]
