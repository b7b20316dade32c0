"""Separates an author's own words from quotations and markup, whatever file they came from."""
