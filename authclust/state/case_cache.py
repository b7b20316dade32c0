"""The calibrations of a corpus's cases, kept so that the next question need not run the trials."""

import json
from contextlib import suppress

from authclust.core import files
from authclust.core.errors import AuthclustError
from authclust.linking.groups.case import CaseFit
from authclust.state import cache

_MOST_KEPT = 500


class CaseCache:
    """Implements `Fits`. An entry is a few numbers, and one that cannot be read is a miss."""

    def __init__(self, corpus_uid: str) -> None:
        self._folder = cache.folder(cache.cases_name(corpus_uid))

    def get(self, key: str, /) -> CaseFit | None:
        with suppress(OSError, ValueError, TypeError):
            return CaseFit(**json.loads((self._folder / key).read_bytes()))
        return None

    def __setitem__(self, key: str, fit: CaseFit, /) -> None:
        with suppress(OSError, AuthclustError):
            self._folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            files.write(self._folder / key, json.dumps(fit._asdict()).encode())
            kept = sorted(self._folder.iterdir(), key=lambda file: file.stat().st_mtime)
            for file in kept[:-_MOST_KEPT]:
                file.unlink()
