"""Which lines of a reply also stand in the mail that it answers.

Lines are compared by their letters and digits alone, so it does not matter how a quotation was
marked or wrapped.
"""

import re
from functools import cached_property

_NOT_LETTERS = bytes(code for code in range(128) if not chr(code).isalnum() and code != 10)
_OTHER_NOT_LETTERS = re.compile(r"[^\w\0-\x7f]+")
_NAMED_MARK = re.compile(r"(?m)^[ \t>]*\w{1,20}>")
_SENTENCE_END = re.compile(r"[.?!:](?= +[^\s<])|[。？！]")
_WORD = re.compile(r"[^\W_]+")
_SHORT = 16
"""The bytes in the key of a line that could stand in any mail by chance."""
_SURE = 25
_LARGEST_SEARCH = 1 << 27
"""The lines of a reply times the bytes of the mail answered, past which they are not compared."""


def key(text: str) -> bytes:
    """The letters and digits of each line, in UTF-8, where a Chinese character counts as three."""
    if not text.isascii():
        text = _OTHER_NOT_LETTERS.sub("", text)
    return text.encode(errors="replace").translate(None, _NOT_LETTERS)


class Answered:
    """The mail that a reply answers."""

    def __init__(self, body: str, *, same_sender: bool = False) -> None:
        self._body, self.same_sender = body, same_sender
        self._lines = key(_NAMED_MARK.sub("", body)).split(b"\n")
        self.text = b"".join(self._lines)

    @cached_property
    def _whole_lines(self) -> set[bytes]:
        return set(self._lines)

    def is_from_another(self, line: str) -> bool:
        """Whether a line that it holds cannot be the signature of the person who answers it."""
        return not self.same_sender and key(line) in self._unquoted

    @cached_property
    def _unquoted(self) -> bytes:
        above = re.split(r"(?m)^\W*[-_]{5}.*\n\W*\w+: ", self._body, maxsplit=1)[0]
        return key(re.sub(r"(?m)^ *>.*", "", above)).replace(b"\n", b"")

    def held(self, lines: list[str], among: list[int]) -> set[int]:
        """The numbers of those of these lines that it holds."""
        if len(among) * len(self.text) > _LARGEST_SEARCH:
            return set()
        keys = key(_NAMED_MARK.sub("", "\n".join(lines[at] for at in among))).split(b"\n")
        filled = [(at, each) for at, each in zip(among, keys, strict=False) if each]
        held: set[int] = set()
        run: list[int] = []
        passage = last = b""
        for at, each in filled:
            if passage + each not in self.text:
                run, passage = [], b""
                if each not in self.text:
                    continue
            if not passage and last + each in self.text:  # it goes on after an answer
                passage = last
            run.append(at)
            passage = (passage + each)[-2 * _SURE :]
            is_marked = len(each) > _SHORT / 2 and not lines[at].lstrip()[0].isalnum()
            is_whole = each in self._whole_lines and (
                is_marked or len(_WORD.findall(lines[at])) > 4
            )
            if len(passage) >= _SURE or is_whole:
                held.update(run)
                run, last = [], passage
        return held

    def with_answers_apart(self, body: str) -> list[str]:
        """The lines of a reply. An answer on the line of its question gets a line of its own."""
        lines, above = [], b""
        if body.count("\n") * len(self.text) > _LARGEST_SEARCH:
            return body.split("\n")
        for line, own in zip(body.split("\n"), key(body).split(b"\n"), strict=True):
            start = (above + own)[max(len(above) - _SURE + 8, 0) :][:_SURE]
            if (
                line[:1] != ">"
                and own not in self.text
                and (own[:_SURE] in self.text or start in self.text)
            ):
                for end in reversed(
                    [each.end() for each in _SENTENCE_END.finditer(line[:2000])][:20]
                ):
                    question, answer = key(line[:end]), line[end:].strip()
                    is_long = len(question) >= _SURE or (above and above + question in self.text)
                    is_whole = any(each.endswith(question[-_SHORT:]) for each in self._whole_lines)
                    if (
                        is_long
                        and is_whole
                        and question in self.text
                        and not self.nearly_holds(answer)
                    ):
                        lines.append(line[:end])
                        line = answer
                        break
            lines.append(line)
            above = own
        return lines

    def nearly_holds(self, line: str) -> bool:
        """For a line inside a quotation, where a program may have changed a link or a letter."""
        own = key(line[:2000])
        if len(own) < _SHORT:
            return any(each.startswith(own) or each.endswith(own) for each in self._whole_lines)
        parts = [own[at : at + _SHORT] for at in range(0, len(own) - _SHORT + 1, 4)]
        return 3 * sum(part in self.text for part in parts) >= len(parts)

    def goes_on(self, above: str, below: str) -> bool:
        """Whether one line comes straight after another in it. No line comes after its last."""
        return key(above) + key(below) in self.text if below else self.text.endswith(key(above))
