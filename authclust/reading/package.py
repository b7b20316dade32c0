"""What Word, Excel, OpenDocument and EPUB files have in common: a zip archive of XML parts."""

import zipfile
from typing import Any

from lxml import etree

from authclust.core.errors import AuthclustError
from authclust.reading import limits
from authclust.reading.source import Source

_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".emf", ".wmf", ".bmp", ".mp4")


class Package:
    """The parts of a file whose table of contents shows that it is safe to unpack."""

    def __init__(self, source: Source) -> None:
        self._archive = zipfile.ZipFile(source.open())
        parts = [p for p in self._archive.infolist() if not p.filename.lower().endswith(_PICTURES)]
        size = sum(part.file_size for part in parts)
        limits.require(size, limits.UNPACKED_BYTES, "it unpacks to {} bytes", "split it")
        if source.depth:
            source.budget.spend(unpacked=size)
        self._parts = {part.filename.lower(): part for part in parts}

    def has(self, name: str) -> bool:
        return name.lower() in self._parts

    def data(self, name: str) -> bytes:
        if not self.has(name):
            raise AuthclustError(f"it is damaged, or not what its name says (no part {name!a:.99})")
        return self._archive.read(self._parts[name.lower()])

    def xml(self, name: str) -> Any:
        return parse_xml(self.data(name))


def parse_xml(data: bytes) -> Any:
    """A tree whose tags and attributes have lost their namespaces, which differ by version.

    Nothing outside the data is ever loaded, whatever its document type declares.
    """
    limits.require(data.count(b"<") // 2, limits.MARKUP_TAGS, "it has about {} tags", "split it")
    parser: Any = etree.XMLParser(
        resolve_entities="internal",  # type: ignore[arg-type]
        remove_comments=True,
        remove_pis=True,
    )
    root: Any = etree.fromstring(data.lstrip(b" \t\r\n"), parser)
    for element in root.iter(etree.Element):
        element.tag = element.tag.rpartition("}")[2]
        for name in element.keys():  # noqa: SIM118 (an element is not a dictionary)
            if name.startswith("{"):
                element.set(name.rpartition("}")[2], element.attrib.pop(name))
    return root
