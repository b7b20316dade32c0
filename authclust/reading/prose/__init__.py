"""Formats in which a file is one text: plain text, web pages, office files, books and PDF."""
