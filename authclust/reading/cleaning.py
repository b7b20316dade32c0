"""The last step for every document, from a file or from memory: make it storable, or refuse it."""

import datetime
import json
import math
import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

from authclust.core.document import Document, MetadataValue, Omission
from authclust.core.errors import AuthclustError
from authclust.reading import limits
from authclust.reading.decoding import unix_lines
from authclust.text.language import language_code

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_LARGEST_OFFSET = datetime.timedelta(hours=18)  # Neo4j's


def checked(document: Document) -> Document:
    """The document as it will be stored. Raises AuthclustError with the cause if it cannot be."""
    if not (isinstance(document.id, str) and isinstance(document.text, str)):
        kinds = f"{type(document.id).__name__} and {type(document.text).__name__}"
        raise AuthclustError(f"the id and the text must be strings, not {kinds}")
    limits.require(len(document.id), limits.ID_CHARACTERS, "the id has {} characters", "shorten it")
    limits.require(
        len(document.text), limits.TEXT_CHARACTERS, "the text has {} characters", "split it"
    )
    if not document.id.strip():
        raise AuthclustError("the id is empty")
    text = clean_text(document.text)
    if not text or text.isspace():
        reasons = ", ".join(dict.fromkeys(omission.reason for omission in document.omitted))
        raise AuthclustError(
            f"the text is empty once these are left out: {reasons}"
            if reasons
            else "the text is empty"
        )
    return Document(
        clean_id(document.id),
        text,
        language=language_code(document.language) if document.language else None,
        genre=clean_text(document.genre).strip() or None if document.genre else None,
        metadata=clean_metadata(document.metadata),
        omitted=tuple(Omission(part.reason, clean_text(part.text)) for part in document.omitted),
        file=document.file,
        source=clean_text(document.source),
        source_sha256=document.source_sha256,
    )


def clean_text(text: str) -> str:
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError:  # half an emoji, as exports that cut a post short leave it
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        text = text.lstrip("\ufeff")
    return unix_lines(text).replace("\x00", "")


def clean_id(name: str) -> str:
    """Composed as a keyboard types it, and on one line."""
    if not name.isprintable():
        name = name.encode(errors="backslashreplace").decode()
        name = _CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", name)
    return unicodedata.normalize("NFC", name)


def clean_metadata(metadata: Mapping[str, object]) -> dict[str, MetadataValue]:
    values = zip(field_names(tuple(metadata)), map(_storable, metadata.values()), strict=True)
    return {name: value for name, value in values if value is not None}


@lru_cache(maxsize=256)
def field_names(headings: tuple[str, ...]) -> tuple[str, ...]:
    """A name for each heading that Cypher takes unquoted after `meta_`. Repeats are numbered."""
    plain = [field_name(str(heading)) or "column" for heading in headings]
    taken = set(plain)
    last_number: dict[str, int] = {}
    names = list(plain)
    # A heading that is already a proper name keeps it, wherever it stands.
    for position in sorted(range(len(plain)), key=lambda at: plain[at] != headings[at]):
        name = plain[position]
        if name not in last_number:
            last_number[name] = 1
            continue
        while names[position] in taken:
            last_number[name] += 1
            names[position] = f"{name}_{last_number[name]}"
        taken.add(names[position])
    return tuple(names)


def field_name(heading: str) -> str:
    """`Posted At`, `postedAt` and `meta_posted_at` all give `posted_at`."""
    heading = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", unicodedata.normalize("NFKC", heading[:200]))
    letters = "".join(each if f"_{each}".isidentifier() else "_" for each in heading.lower())
    name = re.sub(r"^(?:meta_)+", "", re.sub(r"_+", "_", letters).strip("_"))
    return "metadata" if name == "meta" else name


def _storable(value: object) -> MetadataValue | None:
    if isinstance(value, str):
        if value.isascii() and value.isprintable():
            return value.strip() or None
        if not value.isascii():  # labels that look the same must be the same
            value = unicodedata.normalize("NFC", value).replace("\xa0", " ")
        return clean_text(value).strip() or None
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int):
        return int(value) if -(2**63) <= value < 2**63 else str(value)
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, datetime.datetime) and (offset := value.utcoffset()) is not None:
        if abs(offset) > _LARGEST_OFFSET or offset.seconds % 60:
            return value.isoformat()
        return value.replace(tzinfo=datetime.timezone(offset))
    if isinstance(value, datetime.date):
        return value
    if isinstance(value, list | tuple | dict):
        return clean_text(json.dumps(value, ensure_ascii=False, default=str)) if value else None
    return clean_text(str(value))
