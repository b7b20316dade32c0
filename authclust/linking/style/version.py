"""The versions that tell when stored results are out of date."""

from authclust.linking import models

FEATURES = 3
"""The version of the model's file. Raise it whenever the features or the file change, and convert
the older files in `model.py`."""

VERSION = f"{FEATURES}-{models.digest(models.STYLE)}"
"""A new encoder needs a new scorer, so the scorer's hash stands for both."""
