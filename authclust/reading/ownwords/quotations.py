"""Which lines of a mail are quoted from another.

Where the mail that is answered is known, it shows which. Otherwise their marks do, and the line
that introduces them.
"""

import re
from itertools import groupby

from authclust.reading.ownwords import introductions, pasted
from authclust.reading.ownwords.signatures import Reasons
from authclust.reading.ownwords.threads import Answered, key

QUOTED = "quoted reply"

_QUOTE = re.compile(r"\s*>> |[ \t]{0,3}>(?![._-]+<|:[(\[]|=|<(?!\w))")  # but not >_< and its kin
_DEEP_QUOTE = re.compile(r">>(?!>(?: |$))|> > |>>> +>")
_NAMED_MARK = re.compile(
    r"[ \t]*<?([^\W\d][\w.'-]{0,24}(?: [A-Z][a-z]+)?)>+(?:\s|$|(?<=[A-Z]{2}>)(?=[^\W\d]))"
)
_SIGN = re.compile(r"[|%}\]»│]|[:#~!](?=\s)")
_ANY_MARK = re.compile(r"\w?[^\w\s,.'’\"]{1,3}(?=\s|$)|<\w{1,20}>")
_BAR = re.compile(r"[|:│](?:\s|$)")
_END = re.compile(r"-+ ?End (?:of )?\w+ message ?-+", re.IGNORECASE)
_SNIP = re.compile(r"\b(?:snip|cut\b|trim)|\.\.\.|…", re.IGNORECASE)
_CUT = re.compile(r"[\[<({*-]+[^\[\]<>()]{0,60}[\]>)}*-]+|[.…\s]+|\W*(?:snip|cut|8<)\w*\W*", re.I)
_CODE = re.compile(r"[=_{}\[\]$\\]|\w\(|<-|;$")

_LITTLE = 80
"""The characters above a quotation that cannot be all of the answer, such as "See below"."""


class Quotations:
    """The lines of one message, as typed (`raw`) and stripped, with a reason for the quoted ones.

    `held` are the lines that the mail answered holds. One that has no reason yet is quoted unless
    it turns out to be the sender's signature.
    """

    def __init__(self, body: str, answered: Answered | None, *, is_reply: bool) -> None:
        self.answered = answered
        self.raw = answered.with_answers_apart(body) if answered else body.split("\n")
        self.lines = list(map(str.strip, self.raw))
        self.reasons: Reasons = [
            QUOTED if text[:2] == "> " or (text[:1] == ">" and _QUOTE.match(line)) else None
            for line, text in zip(self.raw, self.lines, strict=True)
        ]
        self.held: set[int] = set()
        self._mark(body, is_reply=is_reply)

    def _mark(self, body: str, *, is_reply: bool) -> None:
        lines, reasons = self.lines, self.reasons
        own = [at for at, line in enumerate(lines) if line and not reasons[at]]
        if ">>> " in body:
            self._free_prompts()
        if ">" in body:
            self._mark_overflow(own)
            self._mark_named(own, is_reply=is_reply)
        if self.answered:
            self.held = self.answered.held(lines, [at for at in own if not reasons[at]])
        for start, end in introductions.found(lines, reasons, own, self.held):
            reasons[start:end] = [QUOTED] * (end - start)
            self._mark_below(start, end)
        if is_reply and not self.answered and not any(reasons):
            self._mark_barred(own)
        if self.answered:
            for at in self.held:
                reasons[at] = QUOTED if self.answered.is_from_another(lines[at]) else reasons[at]
            self._free_insertions(self.answered)

    def _free_prompts(self) -> None:
        """Python's prompt is `>>>`. A quotation that deep has others near it, or is introduced."""
        lines = self.lines
        marked = [at for at, line in enumerate(lines) if line[:4] == ">>> " and self.reasons[at]]
        for _, group in groupby(enumerate(marked), key=lambda pair: pair[1] - pair[0]):
            run = [at for _, at in group]
            start, end = run[0], run[-1] + 1
            above, below = "".join(lines[max(start - 1, 0) : start]), "".join(lines[end : end + 1])
            is_alone = all(each[:1] != ">" or each == ">>>" for each in (above, below))
            is_deep = any(map(_DEEP_QUOTE.match, lines[max(start - 25, 0) : end + 25]))
            text = " ".join(lines[at][4:] for at in run)
            is_prose = any(_is_prose(lines[at][4:]) and lines[at].count(" ") > 7 for at in run)
            is_code = not (
                is_prose or _is_prose(text) or introductions.is_attribution(f"{above} {text}")
            )
            is_held = self.answered and self.answered.held(lines, run)
            if is_alone and is_code and not (is_deep or is_held):
                self.reasons[start:end] = [None] * len(run)

    def _mark_overflow(self, own: list[int]) -> None:
        """A quoted line that was wrapped again leaves its last words on a line with no mark."""
        lines, reasons = self.lines, self.reasons
        for at in own:
            if not (at and reasons[at - 1] and len(above := lines[at - 1]) > 40):
                continue
            words, below = lines[at].split(), "".join(lines[at + 1 : at + 2])
            if self.answered and self.answered.goes_on("", above):
                is_rest = self.answered.goes_on(above, lines[at])
            else:
                is_full = len(above) + len(words[0]) >= 70 and not above.endswith((".", "?", "!"))
                is_enclosed = below[:1] == ">" and (len(words) <= 4 or words[0].islower())
                is_rest = is_full and is_enclosed
            reasons[at] = QUOTED if is_rest else None

    def _mark_named(self, own: list[int], *, is_reply: bool) -> None:
        """Some programs quote with `Ann>` or `AL>`. A prompt, such as `py>`, stands before code."""
        marked: dict[str, list[int]] = {}
        for at in own:
            if ">" in self.lines[at] and (found := _NAMED_MARK.match(self.lines[at])):
                marked.setdefault(found[1], []).append(at)
        for name, numbers in marked.items():
            texts = [self.lines[at].partition(">")[2].strip("> ") for at in numbers]
            text = " ".join(texts)
            is_introduced = any(f'"{name}" ==' in line for line in self.lines[: numbers[0]])
            is_name = name[0].isupper() and len(name) > 1 and name != "PS"
            is_sentences = is_reply and _is_prose(text) and re.search(r"[a-z][.?!](?: |$)", text)
            if (
                is_introduced
                or (is_name and any(map(_is_prose, [text, *texts])))
                or (is_sentences and text[0] != "#")
            ):
                for at in numbers:
                    self.reasons[at] = QUOTED

    def _mark_barred(self, own: list[int]) -> None:
        """Prose behind `|` or `:` is quoted, in a reply that shows no other quotation."""
        barred = [at for at in own if _BAR.match(self.lines[at])]
        for _, group in groupby(enumerate(barred), key=lambda pair: pair[1] - pair[0]):
            texts = [self.lines[at][1:].strip() for _, at in group]
            if _is_prose(text := " ".join(texts)) and "|" not in text and "   " not in text:
                for at in barred:
                    self.reasons[at] = QUOTED
                return

    def _mark_below(self, start: int, end: int) -> None:
        """Marks the quotation that lines `start` to `end` introduce."""
        lines, reasons = self.lines, self.reasons
        filled = (at for at in range(end, len(lines)) if lines[at])
        first = next(
            (at for at in filled if reasons[at] or not _CUT.fullmatch(lines[at])), len(lines)
        )
        cuts = [at for at in range(end, first) if lines[at]]
        reasons[end:first] = [QUOTED] * (first - end)
        if first == len(lines) or reasons[first]:
            return
        below = [first, *filled]
        marked = self._with_first_mark(below, start, end)
        if self.answered and not self.held.isdisjoint(set(below).difference(marked)):
            quoted = self._in_answered(below, self.answered, start, end)
        elif marked or (cuts and _SNIP.search(lines[cuts[0]])):  # which may have been all of it
            quoted = marked
        else:
            quoted = self._unmarked(below, start, end)
        for at in quoted:
            reasons[at] = QUOTED

    def _with_first_mark(self, below: list[int], start: int, end: int) -> list[int]:
        """The lines that start as the first does, if that is with a sign, a name or an indent.

        A mail with no marks may start with a list or an indent too. It then stands below headers,
        or below the whole answer.
        """
        first = self.lines[below[0]]
        mark = _NAMED_MARK.match(first) or _SIGN.match(first)
        is_inline = self._own_above(start) < _LITTLE and introductions.is_attribution(
            " ".join(self.lines[start:end])
        )
        if found := mark or (is_inline and _ANY_MARK.match(first)):
            marked = [at for at in below if self.lines[at].startswith(found[0].strip())]
            if mark or len(marked) > 1:
                return marked
        depth = _indent(self.raw[below[0]])
        if not is_inline or depth <= _indent(self.raw[start]) + 1:
            return []
        indented = [at for at in below if _indent(self.raw[at]) >= depth]
        return indented if len(indented) < len(below) else []

    def _in_answered(self, below: list[int], answered: Answered, start: int, end: int) -> list[int]:
        """What the mail answered does not hold was typed into the quotation by the sender.

        What follows all of it may be a notice, unless the sender has written little else.
        """
        lines = self.lines
        attached = next((n for n, at in enumerate(below) if at != end + n or at in self.held), 0)
        quoted = below[:attached] + [
            at
            for at in below[attached:]
            if self.reasons[at]
            or at in self.held
            or answered.nearly_holds(pasted.MARKUP.sub("", lines[at]))
        ]
        rest = [at for at in below if at > quoted[-1]]
        is_inline = len(quoted) + len(rest) < len(below) or self._own_above(start) < _LITTLE
        return quoted if is_inline and not lines[quoted[-1]].startswith("___") else quoted + rest

    def _own_above(self, start: int) -> int:
        return sum(len(self.lines[at]) for at in range(start) if not self.reasons[at])

    def _unmarked(self, below: list[int], start: int, end: int) -> list[int]:
        """With nothing to show where a quotation ends, all that follows belongs to it.

        Below an attribution, marked lines show that it lacks its mark only down to the first.
        """
        lines, reasons = self.lines, self.reasons
        for number, at in enumerate(below, 1):
            if _END.fullmatch(lines[at]) and not reasons[at]:
                return below[:number]
        first = next((n for n, at in enumerate(below) if reasons[at]), None)
        if first == 1 and end == start + 1 and introductions.is_attribution(lines[below[0]]):
            return below[:1]
        if first is None or not introductions.is_attribution(" ".join(lines[start:end])):
            return below
        is_summary = lines[below[0]][0] in "[(<" and lines[below[first - 1]][-1] in "])>"
        if is_summary or (below[first] - below[0] == first and first < 3):
            return below[:first]
        return below if self._own_above(start) > _LITTLE / 2 else []

    def _free_insertions(self, answered: Answered) -> None:
        """An answer that was typed inside a marked quotation gets the quotation's mark."""
        marked = [at for at, line in enumerate(self.lines) if line[:1] == ">" and line.strip("> ")]
        if len(marked) > 1_000:
            return
        texts = [self.lines[at].lstrip("> ") for at in marked]
        keys = key("\n".join(texts)).split(b"\n")
        is_lost = all(
            reason or not line for reason, line in zip(self.reasons, self.lines, strict=True)
        )
        for is_new, group in groupby(range(len(marked)), lambda n: keys[n] not in answered.text):
            run = list(group)
            if not is_new or not run[0]:
                continue
            above, below = texts[run[0] - 1], "".join(texts[run[-1] + 1 :][:1])
            text = " ".join(texts[n] for n in run)
            if (
                (below or is_lost)
                and len(keys[run[0] - 1]) > 10
                and answered.goes_on(above, below)
                and not any(self.lines[marked[n]][1:].lstrip().startswith(">") for n in run)
                and not (_CUT.fullmatch(text) or answered.nearly_holds(text) or "<" in text)
            ):
                is_lost = True
                for n in run:
                    self.raw[marked[n]], self.reasons[marked[n]] = texts[n], None


def _indent(line: str) -> int:
    line = line.expandtabs()
    return len(line) - len(line.lstrip())


def _is_prose(text: str) -> bool:
    words = text.split()
    plain = sum(word.strip('.,;:?!()"“”').replace("'", "").isalpha() for word in words)
    has_code = 8 * len(_CODE.findall(text)) > len(words)
    is_long = len(words) > 4 or any(map(text.rstrip().endswith, ".?!。？"))
    return is_long and 4 * plain >= 3 * len(words) and not has_code
