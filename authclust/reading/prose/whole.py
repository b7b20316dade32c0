"""A file that is one text, unless it turns out to be a saved mail or to mix several writers.

A conversation or a table that no reader could split is refused. As one text it would link its
writers to each other, and to everybody who resembles any of them.
"""

import csv
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from authclust.core.document import Document, Omission
from authclust.core.errors import AuthclustError
from authclust.reading import former, shown, stamps
from authclust.reading.source import Source

_SAMPLE = 50_000
_NAME = r"[^\W\d_][\w.'’#@-]*(?: [\w.'’#-]+){0,2}"
_SPEAKER = re.compile(
    rf"(?:\d+[.)] |[-*] )?(?:<(?:v )?[@+]?({_NAME})>(?!.*</[^v])|\[({_NAME})\]"
    rf"|\**({_NAME})\**(?: \([^()]{{1,40}}\))?\s?(?::\**(?:\s|$)|：|>\s))"
)
_SENDER = re.compile(
    r"[-\s]*\"?(?:from|author|sender|user(?:name)?|name|posted by|von|de|van|da|od|от)"
    r"\"?\s?[:=]\s*(\S.*)",
    re.IGNORECASE,
)
_TIME = re.compile(
    rf"{stamps.NUMERIC_DAY.pattern}|{stamps.WORDED_DAY.pattern}"
    rf"|{stamps.CLOCK}(?:\s?[AaPp]\.?[Mm]\b\.?)?|\b1\d{{9}}(?:\d{{3}})?\b"
)
_NUMBER = re.compile(r"\d\d?\.\d\d")
_BETWEEN = re.compile(r"\t|\s[-–—·»]\s|[\[\]()<>|:;,•]")
_NO_NAME = re.compile(
    r"i|we|you|he|she|it|they|the|an|my|at|in|on|to|and|but|note|ps|p\.s\.?|edit|update|day|chapter"
    r"|today|yesterday|am|pm|posted|chorus|verse|step|example|pros?|cons?|https?"
    r"|li|[ou]l|\w*error|warning|re"
)
_RECORDS = re.compile(
    r"\s*+(?:<\?xml|(?:--.*\n|/\*.*\n|\n)*+(?:CREATE TABLE|INSERT INTO|DROP TABLE|SET \w+ ?=))"
)
_SEPARATORS = "\t|;,¦^~\x14\x1f"


def document(
    source: Source,
    text: str,
    omitted: Sequence[Omission] = (),
    metadata: Mapping[str, Any] | None = None,
    *,
    is_plain: bool = False,
) -> Document:
    """Only a text file is judged by its layout alone: other formats need stamps on their lines."""
    whole = source.document(text, omitted=omitted, metadata=metadata)
    if source.options.verbatim:
        return whole
    if mail := shown.as_mail(whole):
        return mail
    lines = [line.rstrip() for line in text[:_SAMPLE].split("\n") if line.strip()]
    names = _stamped(lines) or (is_plain and (_senders(lines) or _speakers(lines)))
    if names:
        kind = f"a conversation between {names[0]!r} and {names[1]!r}"
    elif is_plain and (_is_table(lines) or _RECORDS.match(text[:_SAMPLE])):
        kind = "a table"
    else:
        return whole
    former.supersede(source, source.id)
    raise AuthclustError(
        f"it looks like {kind} in a form that cannot be split by writer; save it as CSV with the "
        "columns author and text, or give --verbatim if one person wrote all of it"
    )


def _taking_turns(names: list[str]) -> list[str]:
    """The commonest names, if the same few come back in turn."""
    counts = Counter(name for name in names if not _NO_NAME.fullmatch(name.lower()))
    is_varied = 1 < len(counts) <= 0.75 * counts.total()
    if not is_varied or counts.total() < max(3, 0.7 * len(names)):
        return []
    return [name for name, _ in counts.most_common(2)]


def _speakers(lines: list[str]) -> list[str]:
    """Many lines, from the first to the last, start with a name and a colon."""
    lines = [line for line in lines if any(map(str.isalpha, line))]
    turns = {at: found for at, line in enumerate(lines) if (found := _SPEAKER.match(line))}
    names = [found[found.lastindex or 0] for found in turns.values()]
    if sum(one != other for one, other in pairwise(names)) < 2 or max(turns) < len(lines) / 2 - 1:
        return []
    title = sum(map(len, lines[: min(turns)]))
    main = sum(count for _, count in Counter(names).most_common(3))  # as in an interview
    is_long = main > 9 and 6 * main >= len(lines) and min(turns) < len(lines) / 5
    is_dense = title < 120 and 5 * len(turns) >= 2 * (len(lines) - min(turns))
    said = [len(lines[at][found.end() :].split()) for at, found in turns.items()]
    if (
        len(turns) == len(lines)
        and min(said) > 3
        and not any(map(_NO_NAME.fullmatch, map(str.lower, names)))
    ):
        return list(dict.fromkeys(names))[:2]  # each has spoken only once
    return _taking_turns(names) if is_long or is_dense else []


def _senders(lines: list[str]) -> list[str]:
    """Records or mails one below the other, each with a field that names its writer."""
    names = Counter(
        found[1] for line in lines if len(line) < 100 and (found := _SENDER.match(line))
    )
    labels = Counter(line.partition(":")[0] for line in lines if ":" in line[:20])
    is_regular = sum(count >= names.total() for count in labels.values()) > 1
    return list(names)[:2] if len(names) > 1 and is_regular else []


def _stamped(lines: list[str]) -> list[str]:
    """A name stands beside the time on many lines. A diary has a day there, or a new sentence."""
    beside = []
    for above, line in pairwise(["", *lines]):
        time = re.search(r"\d\d", line[:60]) and _TIME.search(line[:60])
        if time and (len(line) < 70 or time.start() < 25) and not _NUMBER.fullmatch(time[0]):
            pieces = _BETWEEN.split(_TIME.sub("|", line[:120]))
            parts = [each.strip(" -–—") for each in pieces if any(map(str.isalpha, each))]
            is_name_above = not parts and 0 < len(above) < 30
            beside.append([above] if is_name_above else parts)
    if len(beside) < 3 or (12 if len(beside) > 9 else 4) * len(beside) < len(lines):
        return []
    everywhere = set.intersection(*map(set, beside))  # such as "Today at"
    others = [
        own for parts in beside if (own := [p for p in parts if p.strip() and p not in everywhere])
    ]
    firsts = [parts[0] for parts in others]
    for names in (firsts, [parts[-1] for parts in others], [each.split()[0] for each in firsts]):
        names = [name for name in names if len(name.split()) <= 6]
        recurring = sum(count for count in Counter(names).values() if count > 1)
        found = _taking_turns(names) if 2 * recurring >= len(beside) else []
        changes = sum(one != other for one, other in pairwise(names))
        if found and changes > 1 and not all(map(stamps.is_calendar_word, found)):
            return found
    return []


def _is_table(lines: list[str]) -> bool:
    """Nearly all lines have as many cells. In prose, a comma has a space after it."""
    rows = [line for line in lines[:200] if any(map(str.isalnum, line))]
    if len(rows) < 3:
        return False
    for separator in (each for each in _SEPARATORS if each in rows[1] or each in rows[-1]):
        if separator in ",;":
            split = csv.reader(rows, delimiter=separator)
            widths = [
                len(row) - (not row[-1])
                for row in split
                if row[0].count(" ") < 2 and not "".join(row[1:2]).startswith(" ")
            ]
        else:
            edges, gaps = f"{separator} ", re.compile(f"[{re.escape(separator)}]+")
            widths = [len(gaps.split(row.strip(edges))) for row in rows]
        width, count = Counter(widths).most_common(1)[0] if widths else (0, 0)
        is_numbered = width == 2 and all(re.match(r"\W*\w{0,3}\W*\t", row) for row in rows[1:])
        if width > 1 and count >= max(3, 0.8 * len(rows)) and not is_numbered:
            return True
    # Columns that are padded with spaces start at the same places in every row.
    starts = Counter(
        gap.end() for row in rows for gap in re.finditer(r"(?<=[^\s.!?])  +(?=\S)", row)
    )
    return sum(count >= max(3, 0.8 * len(rows)) for count in starts.values()) > 1
