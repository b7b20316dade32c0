"""How large an input may be. docs/input.md states the same numbers."""

from authclust.core.errors import TooLargeError

ARCHIVE_BYTES = 50_000_000_000
"""An archive, mailbox or file of JSON Lines, which is never held in memory."""
ARCHIVE_UNPACKED_BYTES = 2_000_000_000
"""All that is unpacked from one file, at any depth, apart from what is read as a stream."""
ARCHIVE_MEMBERS = 200_000
ARCHIVE_NESTING = 5
FILE_BYTES = 500_000_000
ONE_TEXT_FILE_BYTES = 50_000_000
MARKDOWN_BYTES = 5_000_000
JSON_CHARACTERS = 200_000_000
MESSAGE_BYTES = 100_000_000
UNPACKED_BYTES = 200_000_000
"""The parts of one office file or PDF."""
MARKUP_TAGS = 1_000_000
JSON_OBJECTS = 10_000_000
SHEET_CELLS = 20_000_000
DOCUMENTS = 1_000_000
"""From one file."""
KEPT_CHARACTERS = 2_000_000_000
"""The texts and fields from one file."""
TEXT_CHARACTERS = 20_000_000
ID_CHARACTERS = 1_000
PDF_PAGES = 10_000
PICTURE_PIXELS = 80_000_000
NESTING = 100
HTML_NESTING = 2_000


def require(amount: int, limit: int, what: str, remedy: str) -> None:
    """Refuse an `amount` above `limit`. `what` has a `{}` for the amount."""
    if amount > limit:
        raise TooLargeError(f"{what.format(f'{amount:,}')}, and the limit is {limit:,}; {remedy}")
