"""Formats in which a row is a document: CSV, workbooks, JSON and Parquet."""
