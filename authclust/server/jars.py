"""Downloads the jars listed in `jars.lock`, and checks each against its SHA-256.

Neo4j is GPL-3, so it is fetched on the user's machine and never shipped.
"""

import hashlib
import logging
import os
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from authclust.core import files, folders, progress
from authclust.core.errors import UnavailableError, UsageError

LOCK_FILE = Path(__file__).with_name("jars.lock")
MIRROR_VARIABLE = "AUTHCLUST_MAVEN_MIRROR"
_THREADS = 6
_SILENCE_SECONDS = 10

log = logging.getLogger(__name__)


class Jar(NamedTuple):
    sha256: str
    size: int
    location: str
    """Its path within a Maven repository."""

    @property
    def name(self) -> str:
        return self.location.rpartition("/")[2]

    @property
    def path(self) -> Path:
        return folders.downloads() / "jars" / self.name


def locked() -> list[Jar]:
    lines = LOCK_FILE.read_text(encoding="utf-8").splitlines()
    rows = (line.split() for line in lines if not line.startswith("#"))
    return [Jar(sha256, int(size), location) for sha256, size, location in rows]


def install(jars: list[Jar]) -> list[Path]:
    """Fetch whichever jars are missing or damaged. A complete cache is only read."""
    if missing := [jar for jar in jars if not _is_intact(jar)]:
        repository = _repository()
        missing[0].path.parent.mkdir(parents=True, exist_ok=True)
        log.info("Downloading Neo4j…")
        with (
            progress.stage("Downloading Neo4j", sum(jar.size for jar in missing)) as advance,
            FileLock(folders.downloads() / "jars.lock"),
            # Unlike an executor's, these threads do not make an error or Ctrl-C wait for them.
            ThreadPool(_THREADS) as pool,
        ):
            for jar in pool.imap_unordered(lambda jar: _fetch(jar, repository), missing):
                advance(jar.size)
    return [jar.path for jar in jars]


def _is_intact(jar: Jar) -> bool:
    try:
        with jar.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == jar.sha256
    except FileNotFoundError:
        return False


def _repository() -> str:
    # jgo keeps the address of Maven Central, so that this project names no repository itself.
    from jgo.constants import MAVEN_CENTRAL_URL

    address: str = os.environ.get(MIRROR_VARIABLE) or MAVEN_CENTRAL_URL
    if not address.lower().startswith(("http://", "https://")):
        raise UsageError(
            f"{MIRROR_VARIABLE} must be a Maven repository's address, starting with https:// "
            f"or http://, not {_without_login(address)!r}."
        )
    return address.rstrip("/")


def _fetch(jar: Jar, repository: str) -> Jar:
    """Download a jar, unless another home has done so while this one waited for the lock."""
    import requests

    if _is_intact(jar):
        return jar
    try:
        with requests.get(
            f"{repository}/{jar.location}", stream=True, timeout=_SILENCE_SECONDS
        ) as response:
            response.raise_for_status()
            content = bytearray()
            for chunk in response.iter_content(1 << 16):
                content += chunk
                if len(content) > jar.size:  # A faulty mirror could send without end.
                    break
        if hashlib.sha256(content).hexdigest() != jar.sha256:
            raise ValueError(jar.name)
    except (requests.RequestException, ValueError) as error:
        match error:
            case requests.HTTPError(response=requests.Response(status_code=status)):
                cause = f"it answered with HTTP status {status}"
            case requests.exceptions.SSLError():
                cause = "its TLS certificate could not be verified"
            case requests.Timeout():
                cause = f"no answer in {_SILENCE_SECONDS} s"
            case requests.RequestException():
                cause = "the connection failed or was cut"
            case _:
                cause = "what it sent does not have the expected SHA-256"
        raise UnavailableError(
            f"Could not download {jar.name} from {_without_login(repository)} ({cause}); run the "
            f"command again to resume, or name another Maven repository in {MIRROR_VARIABLE}."
        ) from error
    files.write(jar.path, bytes(content), private=False)
    return jar


def _without_login(address: str) -> str:
    scheme, separator, rest = address.rpartition("://")
    return scheme + separator + rest.rpartition("@")[2]
