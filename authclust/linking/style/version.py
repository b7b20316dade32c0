"""The shipped model's file, and the versions that tell when stored results are out of date."""

import hashlib
from importlib import resources

FEATURES = 1
"""Raise this whenever a feature changes, since older models then mean nothing."""

SHIPPED = resources.files(__package__) / "model.json"
VERSION = f"{FEATURES}-{hashlib.sha256(SHIPPED.read_bytes().strip()).hexdigest()[:12]}"
