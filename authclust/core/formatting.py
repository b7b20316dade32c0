"""Small helpers for the text that the commands and the report show."""

import re
from collections.abc import Sequence

# Control characters drive a terminal, and direction overrides reorder what stands beside them.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def safe(text: object) -> str:
    """The text with every character that could disturb its surroundings written as an escape."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], str(text))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def first_few(names: Sequence[str], most: int, total: int | None = None) -> str:
    """List at most so many names, and count the rest of their `total`."""
    rest = (len(names) if total is None else total) - most
    return ", ".join(names[:most]) + (f" and {rest:,} more" if rest > 0 else "")


def detection(share: float | None, size: str) -> str:
    """Say what the corpus's own split accounts show, for an account of this `size`."""
    if share is None:
        return f"Too few accounts of {size} could be split to tell how often a second one is found."
    tenths = round(10 * share)
    often = {0: "less than once", 1: "about once", 10: "nearly 10 times"}.get(tenths)
    return (
        f"By style alone, a second account of {size} would be found "
        f"{often or f'about {tenths} times'} in 10. So a low score clears nobody."
    )
