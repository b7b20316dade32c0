"""What Word and Excel files have in common: each is a zip archive of XML parts."""

import io
import zipfile

from authclust.core.errors import AuthclustError
from authclust.reading import limits

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


def package(data: bytes, suffix: str) -> io.BytesIO:
    """The file as a stream, once its table of contents shows that it is safe to unpack."""
    if data.startswith(_COMPOUND_FILE):
        raise AuthclustError(
            f"it is encrypted, or in Office's old format; save it as {suffix} with no password"
        )
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(part.file_size for part in archive.infolist())
    limits.require(size, limits.UNPACKED_BYTES, "it unpacks to {} bytes", "split it")
    return io.BytesIO(data)
