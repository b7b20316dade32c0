"""Downloads the jars listed in `jars.lock`, and checks each against its SHA-256.

Neo4j is GPL-3, so it is fetched on the user's machine and never shipped.
"""

import hashlib
import os
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from authclust.core import folders, progress
from authclust.core.errors import AuthclustError, UsageError

LOCK_FILE = Path(__file__).with_name("jars.lock")
MIRROR_VARIABLE = "AUTHCLUST_MAVEN_MIRROR"
_THREADS = 6
_SILENCE_SECONDS = 10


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
        with (
            progress.stage("Downloading Neo4j", sum(jar.size for jar in missing)) as advance,
            FileLock(folders.downloads() / "jars.lock"),
            # Unlike an executor's, these threads do not make an error or Ctrl-C wait for them.
            ThreadPool(_THREADS) as pool,
        ):
            # Another home may have fetched some while this one waited for the lock.
            wanted = [jar for jar in missing if not _is_intact(jar)]
            advance(sum(jar.size for jar in missing if jar not in wanted))
            for jar, content in pool.imap_unordered(
                lambda jar: (jar, _fetch(jar, repository)), wanted
            ):
                _save(jar, content)
                advance(jar.size)
    return [jar.path for jar in jars]


def _is_intact(jar: Jar) -> bool:
    try:
        with jar.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == jar.sha256
    except FileNotFoundError:
        return False


def _save(jar: Jar, content: bytes) -> None:
    # A half-written file does no harm: it fails the next check and is fetched again.
    try:
        jar.path.write_bytes(content)
    except OSError as error:
        raise AuthclustError(
            f"Could not save {jar.path} ({error.strerror}); put that right and run the command "
            "again to resume."
        ) from error


def _repository() -> str:
    from jgo.constants import MAVEN_CENTRAL_URL

    address: str = os.environ.get(MIRROR_VARIABLE) or MAVEN_CENTRAL_URL
    if not address.lower().startswith(("http://", "https://")):
        raise UsageError(
            f"{MIRROR_VARIABLE} must be a Maven repository's address, starting with https:// "
            f"or http://, not {_without_login(address)!r}."
        )
    return address.rstrip("/")


def _fetch(jar: Jar, repository: str) -> bytes:
    # Not jgo's downloader, which sleeps for minutes when a repository asks it to slow down.
    import requests

    def failure(cause: str) -> AuthclustError:
        return AuthclustError(
            f"Could not download {jar.name} from {_without_login(repository)} ({cause}); run the "
            f"command again to resume, or name another Maven repository in {MIRROR_VARIABLE}."
        )

    content = bytearray()
    try:
        url = f"{repository}/{jar.location}"
        with requests.get(url, stream=True, timeout=_SILENCE_SECONDS) as response:
            if not response.ok:
                raise failure(f"it answered with HTTP status {response.status_code}")
            for chunk in response.iter_content(1 << 16):
                content += chunk
                if len(content) > jar.size:
                    break
    except requests.exceptions.SSLError as error:
        raise failure("its TLS certificate could not be verified") from error
    except requests.Timeout as error:
        raise failure(f"no answer in {_SILENCE_SECONDS} s") from error
    except (OSError, ValueError) as error:
        raise failure("the connection failed or was cut") from error
    if hashlib.sha256(content).hexdigest() != jar.sha256:
        raise failure("what it sent does not have the expected SHA-256")
    return bytes(content)


def _without_login(address: str) -> str:
    scheme, separator, rest = address.rpartition("://")
    return scheme + separator + rest.rpartition("@")[2]
