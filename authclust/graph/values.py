"""Between Python's values and a Document node's properties."""

import datetime
import hashlib
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from authclust.core.document import Document, MetadataValue, Omission

_METADATA = "meta_"
_ABSOLUTE = re.compile("/|[A-Za-z]:/")
_JOB_FOLDER = re.compile("^.*?/jobs/[0-9a-f]{12}/[0-9a-f]{32}/files/")


def native(value: Any) -> Any:
    """The driver has its own types for dates and times."""
    return value.to_native() if hasattr(value, "to_native") else value


def metadata_from(properties: Iterable[Sequence[Any]]) -> dict[str, MetadataValue]:
    return {
        key.removeprefix(_METADATA): native(value) for key, value in sorted(map(tuple, properties))
    }


def as_text(value: MetadataValue) -> str:
    """A metadata value as it names a group."""
    return value.isoformat() if isinstance(value, datetime.date) else str(value)


def omitted_from(
    reasons: Sequence[str] | None, texts: Sequence[str] | None
) -> tuple[Omission, ...]:
    return tuple(map(Omission, reasons or (), texts or ()))


def key_of(id_: str) -> str:
    """The search for components is quick only if it meets the nodes in a random order."""
    return hashlib.sha256(id_.encode()).hexdigest()[:24]


def metadata_sha256(metadata: Mapping[str, MetadataValue]) -> str:
    return hashlib.sha256(json.dumps(sorted(metadata.items()), default=repr).encode()).hexdigest()


def metadata_properties(metadata: Mapping[str, MetadataValue]) -> dict[str, Any]:
    return {_METADATA + key: value for key, value in metadata.items()}


def source_properties(document: Document, folders: Iterable[str] = ()) -> dict[str, Any]:
    """`folders` are those that hold the paths that the user gave, each with its last slash."""
    holding = (folder for folder in folders if document.file.startswith(folder))
    return {
        "file": document.file,
        "source": document.source,
        "source_sha256": document.source_sha256,
        "source_folder": max(holding, key=len, default=None),
    }


def named_source(file: str, source: str, source_folder: str | None = None) -> str:
    """A source from the file or folder that the user named on, without the folders above that."""
    if source_folder is None and _ABSOLUTE.match(file):
        source_folder = file[: file.rindex("/") + 1]
    return source.removeprefix(source_folder or "")


def as_uploaded(source: str) -> str:
    """Schema 1 and backup format 1 name an uploaded file by where its job kept it."""
    return _JOB_FOLDER.sub("", source, count=1)


def text_properties(document: Document) -> dict[str, Any]:
    return {
        "key": key_of(document.id),
        "text": document.text,
        "sha256": document.sha256,
        "omitted_reasons": [omission.reason for omission in document.omitted] or None,
        "omitted_texts": [omission.text for omission in document.omitted] or None,
    }
