"""Explain a score, identify the author of a text, and validate that on known authors."""
