"""Tokens to counts, and the cache of what the methods learn from them."""
