"""Writing a file for the user, so that a failure leaves the old one as it was."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from authclust.core.errors import AuthclustError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which becomes `path` if all goes well."""
    partial = path.parent / f".authclust-{uuid.uuid4().hex}.partial"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield partial
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise AuthclustError(f"{path} could not be written: {error.strerror or error}.") from error
