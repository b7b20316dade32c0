"""Cutting listings into pages. A cursor is opaque to its user, and safe in an address."""

import base64
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from authclust.core.errors import UsageError
from authclust.core.records import Item, Page


@dataclass(frozen=True)
class Paging:
    limit: int | None = None
    after: str | None = None

    def __post_init__(self) -> None:
        if self.limit is not None and self.limit < 1:
            raise UsageError(f"limit is {self.limit}; it must be 1 or more.")

    @property
    def skip(self) -> int:
        """For a listing whose cursor counts the items that came before."""
        if self.after is None:
            return 0
        if not (self.after.isascii() and self.after.isdigit() and len(self.after) < 10):
            raise self._unreadable()
        return int(self.after)

    @property
    def last_id(self) -> str:
        """For a listing in the order of its ids, whose cursor holds the last of them."""
        try:
            return base64.b64decode(self.after or "", b"-_", validate=True).decode()
        except ValueError:
            raise self._unreadable() from None

    @property
    def wanted(self) -> int | None:
        """How many items to fetch: one more than fit, to learn whether a page follows."""
        return self.limit and self.limit + 1

    def cut(self, items: Sequence[Item]) -> Page[Item]:
        """The page of a whole listing."""
        return self.of(items[self.skip :])

    def of(self, items: Sequence[Item], id_of: Callable[[Item], str] | None = None) -> Page[Item]:
        """The page of items that were fetched from the cursor on."""
        if self.limit is None or len(items) <= self.limit:
            return Page(items)
        shown = items[: self.limit]
        if id_of:
            return Page(shown, base64.urlsafe_b64encode(id_of(shown[-1]).encode()).decode())
        return Page(shown, str(self.skip + self.limit))

    def _unreadable(self) -> UsageError:
        return UsageError("`after` is not a cursor of this listing; pass the `next` of a page.")
