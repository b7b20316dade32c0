"""Fit the model that compares groups. Linking never imports this package."""
