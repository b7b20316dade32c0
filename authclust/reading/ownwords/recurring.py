"""Lines that recur across senders, which a company, a list or a service has added.

No wording is needed to find them, so this works in any language.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from authclust.reading.ownwords.threads import key

REASON = "recurs across senders"
SENDERS = 3

# In bytes of a key. Among thousands of senders, a few will type the same short sentence.
_LINE, _SHORT_PASSAGE, _LONG_PASSAGE = 25, 40, 80
_SHARE_FOR_SHORT = 0.02
_FIRST, _LAST = 8, 30  # lines
_LINK = re.compile(r"https?://\S+")


class Boilerplate:
    """What recurs in these texts, each given with its sender, and what is `known` to recur."""

    def __init__(self, texts: Iterable[tuple[str, str]], known: Iterable[str] = ()) -> None:
        by_sender: dict[str, set[bytes]] = defaultdict(set)
        for sender, text in texts:
            by_sender[sender].update(_parts(_edges(text)))
        counts: Counter[bytes] = Counter()
        for parts in by_sender.values():
            counts.update(parts)
        self._senders = {each: count for each, count in counts.items() if count >= SENDERS}
        self._many = max(SENDERS, int(_SHARE_FOR_SHORT * len(by_sender)))
        for text in known:
            self._senders.update(dict.fromkeys(_parts(text), self._many))
        self._long = {each for each in self._senders if len(each) >= _LINE}

    def lines_in(self, text: str) -> frozenset[str]:
        """None if that would be all of it: a text that several accounts sent is a finding."""
        edges = _edges(text)
        if self._long.isdisjoint(_parts(edges) if self._long else ()):
            return frozenset()
        keys = _keys(edges)
        lines = edges.split("\n")
        found: set[int] = set()
        start = 0
        for paragraph in keys.split(b"\n\n"):
            parts = paragraph.split(b"\n")
            whole = b"".join(parts)
            if self._is_enough(len(whole), self._senders.get(whole, 0)):
                found.update(range(start, start + len(parts)))
            else:
                found.update(start + at for at in self._runs(parts))
            start += len(parts) + 1
        if not found:
            return frozenset()
        rest = (each for at, each in enumerate(keys.split(b"\n")) if each and at not in found)
        if all(each in self._senders for each in rest):
            return frozenset()
        # A sign-off such as "Best regards," recurs too, and is the sender's.
        texts = (lines[at].strip() for at in found)
        return frozenset(each for each in texts if each[-1:] != "," or each.count(" ") > 3)

    def _runs(self, keys: list[bytes]) -> list[int]:
        """Recurring lines in a paragraph that also has others, such as the sender's last words."""
        found: list[int] = []
        run: list[int] = []
        for at, each in enumerate([*keys, b""]):
            if each in self._senders and each and (run or len(each) >= _LINE):
                run.append(at)
            elif run:
                senders = max(self._senders[keys[n]] for n in run if len(keys[n]) >= _LINE)
                found += run if self._is_enough(sum(len(keys[n]) for n in run), senders) else []
                run = []
        return found

    def _is_enough(self, size: int, senders: int) -> bool:
        return senders > 0 and size >= (_SHORT_PASSAGE if senders >= self._many else _LONG_PASSAGE)


def _edges(text: str) -> str:
    if text.count("\n") <= _FIRST + _LAST:
        return text
    lines = text.split("\n")
    return "\n".join([*lines[:_FIRST], "", *lines[-_LAST:]])


def _keys(text: str) -> bytes:
    """A footer's link often differs from one recipient to the next."""
    return key(_LINK.sub("link", text) if "://" in text else text)


def _parts(text: str) -> list[bytes]:
    """The key of each line, and of each paragraph, which programs wrap in different places."""
    keys = _keys(text)
    paragraphs = keys.replace(b"\n\n", b" ").replace(b"\n", b"").split()
    return keys.split() + paragraphs
