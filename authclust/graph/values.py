"""Between Python's values and a Document node's properties."""

import datetime
import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from authclust.core.document import Document, MetadataValue, Omission

_METADATA = "meta_"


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


def metadata_properties(document: Document) -> dict[str, Any]:
    """Fields that the document does not mention are left as they are stored."""
    if not document.metadata:
        return {}
    properties = {_METADATA + key: value for key, value in document.metadata.items()}
    return properties | {"metadata_sha256": metadata_sha256(document.metadata)}


def source_properties(document: Document) -> dict[str, Any]:
    return {
        "file": document.file,
        "source": document.source,
        "source_sha256": document.source_sha256,
    }


def text_properties(document: Document) -> dict[str, Any]:
    return {
        "key": key_of(document.id),
        "text": document.text,
        "sha256": document.sha256,
        "omitted_reasons": [omission.reason for omission in document.omitted] or None,
        "omitted_texts": [omission.text for omission in document.omitted] or None,
    }
