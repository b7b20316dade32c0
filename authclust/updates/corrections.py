"""Keeps what a user has corrected when the document's source is read again.

A document's `source_fields` records a digest of the value that its source last gave for each field.
A stored value that differs from that was set by hand, in Browser. A field that `--metadata` set
has a mark in place of a digest. Neither kind is overwritten by the source.
"""

import hashlib
import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from authclust.core.document import MetadataValue
from authclust.graph.values import as_text

_CORRECTED = "corrected"
_UNKNOWN = "unknown"
"""Schema 1 kept no record, so a value that differs from its source's may be a correction."""

KEYS = ("source_fields", "source_sha256")
"""The properties that `Fields.of` reads, besides the metadata."""


@dataclass
class Fields:
    """One document's metadata, and the record of where each value came from."""

    values: dict[str, MetadataValue]
    record: dict[str, str]

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> "Fields":
        values, record = stored["metadata"], stored["source_fields"]
        return cls(values, json.loads(record) if record else dict.fromkeys(values, _UNKNOWN))

    def is_corrected(self, field: str) -> bool:
        last = self.record.get(field)
        edited = field in self.values and last not in (_UNKNOWN, _digest(self.values[field]))
        return last == _CORRECTED or edited

    def correct(self, field: str) -> None:
        self.record[field] = _CORRECTED

    def differs(self, field: str, value: MetadataValue) -> bool:
        """Whether the source gives another value than it gave before."""
        last = self.record.get(field)
        if last == _UNKNOWN and field in self.values:
            last = _digest(self.values[field])
        return last not in (None, _CORRECTED, _digest(value))

    def doubtful(self, given: Mapping[str, MetadataValue]) -> list[str]:
        """The fields that the source would change, and that may have been corrected."""
        return [f for f in given if self.record.get(f) == _UNKNOWN and self.differs(f, given[f])]

    def withdraw(self, fields: Collection[str], given: Mapping[str, MetadataValue]) -> list[str]:
        """These fields were misread, and are no corrections. Return those that the source lacks."""
        gone = []
        for field in (each for each in fields if not self.is_corrected(each)):
            self.record[field] = _digest(self.values[field])
            if field not in given:
                del self.values[field], self.record[field]
                gone.append(field)
        return gone

    def take(
        self, given: Mapping[str, MetadataValue], corrected: Collection[str], kept: Collection[str]
    ) -> dict[str, MetadataValue]:
        """Take the source's values, among them new corrections, and return those that changed."""
        changed = {}
        for field, value in given.items():
            if field not in corrected and (field in kept or self.is_corrected(field)):
                continue
            self.record[field] = _CORRECTED if field in corrected else _digest(value)
            if field not in self.values or _digest(self.values[field]) != _digest(value):
                self.values[field] = changed[field] = value
        return changed

    def properties(self) -> dict[str, str]:
        return {"source_fields": json.dumps(self.record, separators=(",", ":"))}


def _digest(value: MetadataValue) -> str:
    return hashlib.sha256(f"{type(value).__name__} {as_text(value)}".encode()).hexdigest()[:8]
