"""The β-compact paper's training phase: choose features, similarity and β from labelled texts."""

from authclust.linking.beta.settings import Choice
from authclust.training.tuning.output import check_plot, plot_curves, save_settings
from authclust.training.tuning.results import Curve, Tuning, TuningFigures, Winner
from authclust.training.tuning.search import tune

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
