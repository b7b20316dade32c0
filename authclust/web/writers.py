"""Which metadata field obviously names who wrote each text."""

from collections import Counter
from collections.abc import Collection, Sequence

from authclust.core.document import Document

# The likeliest come first. The readers know more such names, but `owner`, `name` or `to_user` may
# be about somebody else, and a wrong guess would pool strangers.
_NAMES = (
    *("account", "author", "sender", "from_address", "from", "writer", "poster", "speaker"),
    *("username", "user_name", "screen_name", "user_screen_name", "handle", "nickname", "nick"),
    *("user", "account_name", "author_name", "sender_name", "account_id", "author_id", "user_id"),
)


def by_name(fields: Collection[str]) -> str | None:
    return next((name for name in _NAMES if name in fields), None)


def among(documents: Sequence[Document]) -> str | None:
    """Most of the texts must have the field, with several writers, and more texts than writers."""
    for name in _NAMES:
        counts = Counter(one.metadata[name] for one in documents if name in one.metadata)
        if 1 < len(counts) < counts.total() and 2 * counts.total() > len(documents):
            return name
    return None
