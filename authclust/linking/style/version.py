"""The shipped model's file, and the versions that tell when stored results are out of date."""

import hashlib
from importlib import resources

FEATURES = 2
"""Raise this whenever the features change, and keep older models working in `model.py`."""

SHIPPED = resources.files(__package__) / "model.json"
VERSION = f"{FEATURES}-{hashlib.sha256(SHIPPED.read_bytes().strip()).hexdigest()[:12]}"
"""A new encoder needs a new scorer, so the scorer's hash stands for both."""
