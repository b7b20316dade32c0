"""The β-compact paper's training phase: choose features, similarity and β from labelled texts."""

from authclust.training.tuning.output import check_plot, plot_curves, save_settings
from authclust.training.tuning.results import Curve, Figures, Tuning, Winner
from authclust.training.tuning.search import tune

__all__ = [
    "Curve",
    "Figures",
    "Tuning",
    "Winner",
    "check_plot",
    "plot_curves",
    "save_settings",
    "tune",
]
