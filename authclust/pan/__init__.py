"""The formats and measures of the PAN author clustering task."""
