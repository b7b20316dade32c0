"""What every format's reader is given: one file's bytes, and the user's options."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from authclust.core.document import Document, MetadataValue, Omission, Refusal
from authclust.reading.decoding import decode, unix_lines

Results = Iterator[Document | Refusal]


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    text_column: str | None = None
    id_column: str | None = None
    id_prefix: str | None = None
    keep_signatures: bool = False
    metadata: Path | None = None
    """A table of further fields, with a row for each id."""
    encoding: str | None = None
    """The encoding of the files that are not in Unicode."""
    verbatim: bool = False
    attachments: bool = False
    ocr: str | None = None


@dataclass(frozen=True)
class Source:
    id: str
    """The file's path relative to the ingested folder."""
    file: str
    data: bytes
    options: ReadOptions
    warnings: dict[str, list[str]]
    """The files that each warning is about."""

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    def text(self) -> str:
        """Without the padding and end-of-file mark that old programs leave."""
        return (
            unix_lines(decode(self.data, encoding=self.options.encoding, warn=self.warn))
            .replace("\0", "")
            .rstrip("\x1a")
        )

    def warn(self, message: str) -> None:
        self.warnings.setdefault(message, []).append(self.file)

    def at(self, place: str) -> str:
        return f"{self.file}, {place}" if place else self.file

    def document(
        self,
        text: str,
        *,
        id: str = "",
        place: str = "",
        omitted: Sequence[Omission] = (),
        metadata: Mapping[str, MetadataValue] | None = None,
    ) -> Document:
        return Document(
            id or self.id,
            text,
            metadata=metadata or {},
            omitted=tuple(part for part in omitted if part.text.strip()) if omitted else (),
            file=self.file,
            source=self.at(place),
            source_sha256=self.sha256,
        )
