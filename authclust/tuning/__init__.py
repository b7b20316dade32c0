"""Fit the methods to a user's labelled texts. Linking never imports this package."""
