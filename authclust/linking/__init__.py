"""Texts to scored pairs. Nothing here reads or writes a file or a database."""
