"""Rewords messages for the pages, where nobody can type a command or a flag.

The library writes its advice for the command line. A flag that the forms have becomes that option's
label, some commands become the page that does the same, and any other such advice is left out.
"""

import dataclasses
import re
from typing import Any, TypeVar

Shown = TypeVar("Shown")

LABELS = {
    "attachments": "Read attachments",
    "by": "Compare by the field",
    "closed": "One of them wrote it",
    "encoding": "Encoding",
    "genre": "Genre",
    "id_column": "Column with the id",
    "id_prefix": "Put before every id",
    "keep_signatures": "Keep signatures",
    "language": "Language",
    "ocr_language": "Languages of scans",
    "reference": "Reference texts",
    "replace": "Replace stored texts",
    "text_column": "Column with the text",
    "together": "The texts have one writer",
    "verbatim": "Take texts as they are",
    "without": "A label that names nobody",
}
"""What the forms call each option, by the name of its field."""

_REWORDED = (
    (r"with `ingest --reference`", "with --reference"),
    (r"use `authclust links --by FIELD`", "compare them by a field, under Overview"),
    (r"compare them with `explain --by`", "compare the field's values, under Overview"),
    (r"; `authclust relink`", "; a relink, under Overview,"),
    (r"run `authclust relink(?: --corpus [^`]+)?`", "relink the corpus, under Overview"),
    (r"run `authclust verdicts --apply[^`]*`", "they take effect within seconds"),
    (r"`clear` withdraws", "the button Withdraw takes back"),
    (r", or use (?:--metadata|`\w+`)", ""),
    (r"(?:name the|give another) (?=--)", "give "),
    (r"see serve's --allow-host", "whoever starts it must allow that name"),
    (r"\b(?:repeat the command|run the command again)", "try again"),
    (r"\bingest(?= (?:it|them|a|the) )", "add"),
    (
        r"to read it, install Tesseract.*",
        "the administrator must install OCR before it can be read",
    ),
    (r"needs an extra: pip install \S+", "needs a part that the administrator has not installed"),
)
# Ids and names are quoted as Python quotes them, and may look like anything.
_QUOTED = re.compile(r"""(?<!\w)(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")(?!\w)""")
_FLAG = re.compile(r"(?<![\w/.-])--([a-z]+(?:-[a-z]+)*)(?: [A-Z]{2,}\b)?(?![\w/-]|\.\w)")
_TO_TYPE = re.compile(r"`|\bpip install\b|\b(?:NEO4J|AUTHCLUST)_[A-Z]")
_MASK = "\0"
# These fields of a record hold the library's sentences, or records that do.
_SAID = ("warnings", "cautions", "advice", "summary", "cause", "refused", "texts")


def for_pages(message: str) -> str:
    quoted: list[str] = []

    def masked(found: re.Match[str]) -> str:
        quoted.append(found[0])
        return f"{_MASK}{len(quoted) - 1}{_MASK}"

    text = _QUOTED.sub(masked, message.replace(_MASK, ""))
    for pattern, wording in _REWORDED:
        text = re.sub(pattern, wording, text)
    first, *rest = re.split(r"(?<=\.) (?=[A-Z`-])", text)
    sentences = [_sentence(first, is_first=True), *(_sentence(one, is_first=False) for one in rest)]
    text = " ".join(filter(None, sentences))
    return re.sub(f"{_MASK}(\\d+){_MASK}", lambda found: quoted[int(found[1])], text)


def _sentence(sentence: str, *, is_first: bool) -> str:
    """Cut a sentence before its first clause that cannot be followed on the pages.

    A message's very first clause says what happened, and so it always stays.
    """
    clauses: list[str] = []
    for clause in sentence.removesuffix(".").split("; "):
        unknown = any(flag.replace("-", "_") not in LABELS for flag in _FLAG.findall(clause))
        if (unknown or _TO_TYPE.search(clause)) and (clauses or not is_first):
            break
        clauses.append(_FLAG.sub(_label, clause).replace("`", ""))
    text = "; ".join(clauses)
    if text.startswith("the option"):
        text = f"T{text[1:]}"
    return text + "." * (bool(text) and sentence.endswith("."))


def _label(flag: re.Match[str]) -> str:
    return f"the option “{LABELS.get(flag[1].replace('-', '_'), flag[1].replace('-', ' '))}”"


def reworded(shown: Shown) -> Shown:
    """A record, with every message in it reworded."""
    value: Any = shown
    if isinstance(value, str):
        value = for_pages(value)
    elif isinstance(value, tuple):
        value = tuple(map(reworded, value))
    elif dataclasses.is_dataclass(value) and not isinstance(value, type):
        said = {name: reworded(getattr(value, name)) for name in _SAID if hasattr(value, name)}
        value = dataclasses.replace(value, **said)
    result: Shown = value
    return result
