"""Answers that are files: reports, exports and plots."""

import mimetypes
import re
from pathlib import Path

from fastapi import Response

# Matplotlib styles its SVG inline. The sandbox still stops scripts if a plot is opened by itself.
_PICTURE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox"


def attachment(corpus: str, file: Path) -> Response:
    """Send a file to be saved, under a name that begins with the safe part of the corpus's."""
    name = "-".join([*re.findall("[A-Za-z0-9]+", corpus), file.name])
    return Response(
        file.read_bytes(),
        media_type=mimetypes.guess_type(file.name)[0],
        headers={"Content-Disposition": f'attachment; filename="{name}"'},
    )


def picture(svg: str, headers: dict[str, str]) -> Response:
    headers = headers | {"Content-Security-Policy": _PICTURE_POLICY}
    return Response(svg, media_type="image/svg+xml", headers=headers)
