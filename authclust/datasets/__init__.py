"""Labelled datasets in the formats of the PAN author clustering task, and its measures."""
