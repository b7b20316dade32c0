"""Language, tokens and lemmas."""
