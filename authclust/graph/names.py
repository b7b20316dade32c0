"""The names that a corpus may have."""

import unicodedata

from authclust.core.errors import UsageError
from authclust.graph.connection import connect
from authclust.graph.head import corpus_uid

LONGEST = 200


def corpus_name(given: str) -> str:
    """The name without what cannot be seen in it: spare spaces, and other spellings of a letter.

    An earlier release took names as they were given, and a corpus that it so named keeps its name.
    """
    if not (given.strip() and given.isprintable() and len(given) <= LONGEST):
        raise UsageError(
            f"A corpus cannot be named {given[:LONGEST]!r}; use 1 to {LONGEST} printable "
            "characters."
        )
    plain = unicodedata.normalize("NFC", " ".join(given.split()))
    return given if plain == given or corpus_uid(connect(), given) else plain
