"""Uploaded files, saved under names that cannot lead out of their folder."""

import shutil
from collections.abc import Callable, Coroutine, Sequence
from pathlib import Path, PureWindowsPath
from typing import Any

from fastapi import Request, Response, UploadFile
from fastapi.routing import APIRoute

from authclust.core.errors import UsageError
from authclust.web import limits

_MOST_FOLDERS = 50


class _UploadRequest(Request):
    def form(self, **_: Any) -> Any:
        return super().form(max_files=limits.UPLOAD_FILES, max_part_size=limits.QUESTIONED_BYTES)


class UploadRoute(APIRoute):
    """A route that takes a whole folder's files, where Starlette would stop at a thousand."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handler = super().get_route_handler()

        async def with_many_files(request: Request) -> Response:
            return await handler(_UploadRequest(request.scope, request.receive))

        return with_many_files


def save(files: Sequence[UploadFile], folder: Path) -> list[Path]:
    """Write the files into a folder, each under its relative path, which becomes its id."""
    folder.mkdir()
    targets = [_place(file.filename or "", folder) for file in files]
    for file, target in zip(files, targets, strict=True):
        name = file.filename or ""
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("xb") as saved:
                shutil.copyfileobj(file.file, saved)
        except (FileExistsError, NotADirectoryError):
            raise UsageError(f"Two of the files are named {name!r}; rename one.") from None
        except OSError as error:
            raise UsageError(
                f"The file {name[:200]!r} could not be saved: {error.strerror}."
            ) from error
    return targets


def _place(name: str, folder: Path) -> Path:
    # Windows's rules are the stricter: both kinds of slash separate, and a drive is a root.
    path = PureWindowsPath(name)
    target = folder / path.as_posix()
    leaves = path.anchor or ".." in path.parts or not target.is_relative_to(folder)
    if leaves or "\0" in name or not 0 < len(path.parts) <= _MOST_FOLDERS:
        raise UsageError(
            f"A file cannot be named {name[:200]!r}; give a name or a relative path, without '..'."
        )
    return target
