"""Turns files into documents: the author's own words, their metadata, and a record of the rest.

`reader.read` walks the paths, and `formats` hands each file to the reader of its format. An
archive or a mail hands its members back to `formats`, so that anything can be read inside them.
"""

from authclust.reading.cleaning import checked
from authclust.reading.decoding import read_json, read_text
from authclust.reading.names import file_name, is_gone
from authclust.reading.reader import Reading, read, read_memory
from authclust.reading.source import ReadOptions

__all__ = [
    "ReadOptions",
    "Reading",
    "checked",
    "file_name",
    "is_gone",
    "read",
    "read_json",
    "read_memory",
    "read_text",
]
