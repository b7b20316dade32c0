"""How large an input may be. docs/input.md states the same numbers."""

from authclust.core.errors import AuthclustError

FILE_BYTES = 500_000_000
ONE_TEXT_FILE_BYTES = 50_000_000
UNPACKED_BYTES = 200_000_000
TEXT_CHARACTERS = 20_000_000
ID_CHARACTERS = 1_000
PDF_PAGES = 10_000
NESTING = 100
HTML_NESTING = 2_000


def require(amount: int, limit: int, what: str, remedy: str) -> None:
    """Refuse an `amount` above `limit`. `what` has a `{}` for the amount."""
    if amount > limit:
        raise AuthclustError(f"{what.format(f'{amount:,}')}, and the limit is {limit:,}; {remedy}")
