"""Listings of a stored corpus."""
