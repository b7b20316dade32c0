"""A scored corpus: its texts, settings, verdicts and cached features."""
