"""Files to documents: the author's own words, their metadata, and an account of the rest."""

from authclust.reading.cleaning import checked
from authclust.reading.decoding import read_json, read_text
from authclust.reading.names import file_name, is_gone
from authclust.reading.reader import Reading, read
from authclust.reading.source import ReadOptions

__all__ = [
    "ReadOptions",
    "Reading",
    "checked",
    "file_name",
    "is_gone",
    "read",
    "read_json",
    "read_text",
]
