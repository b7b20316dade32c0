"""Text files, which are kept as they are."""

from authclust.reading import limits
from authclust.reading.source import Results, Source


def read(source: Source) -> Results:
    # A file with an unknown suffix might have been a mailbox, so it got this far at any size.
    limits.require(
        len(source.data), limits.ONE_TEXT_FILE_BYTES, "the file has {} bytes", "split it"
    )
    yield source.document(source.text())
