"""Listens on a port and runs the application until the process is told to stop."""

import json
import logging
import os
import secrets
import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from urllib.parse import urlencode

import uvicorn

from authclust import server
from authclust.core.errors import AuthclustError, UnavailableError, UsageError, warn
from authclust.core.files import replacing
from authclust.core.folders import home
from authclust.core.system import is_loopback
from authclust.web.app import create_app
from authclust.web.database import Database
from authclust.web.jobs import JobStore, default_folder
from authclust.web.safety import Access
from authclust.web.service import Service

_log = logging.getLogger(__name__)

USUAL_PORT = 8474
_EVERYWHERE = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}
_SECONDS_TO_FINISH_REQUESTS = 3


def serve(
    host: str,
    port: int | None,
    *,
    read_only: bool,
    allowed_hosts: Sequence[str],
    for_a_person: bool,
    on_ready: Callable[[str], None],
) -> None:
    """Serve the pages and the API. `on_ready` is given the address that logs a browser in.

    Browsers send a host's cookies to all its ports, so `for_a_person` that address has a host name
    that no other program knows. Browsers resolve it by themselves, and many programs cannot.
    """
    token = os.environ.get("AUTHCLUST_TOKEN", "").strip() or secrets.token_urlsafe(24)
    if not (token.isascii() and token.isprintable()):
        raise UsageError("AUTHCLUST_TOKEN may hold only printable ASCII characters.")
    if not is_loopback(host):
        warn(
            f"Listening on {host}, beyond loopback: other machines can connect, and the token "
            "and the texts travel unencrypted. Put a TLS proxy in front; see docs/service.md."
        )
    with _listen(host, port) as listener:
        # asyncio does this only for its own sockets. Without it, answers can wait 40 ms for an ACK.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        database = Database()
        own = server.private_host(database.connection.password)
        name = own if for_a_person and host in (*_EVERYWHERE, "127.0.0.1", "localhost") else host
        url = _url(name, listener.getsockname()[1])
        access = Access(
            token=token, host=host, allowed_hosts=(*allowed_hosts, own), read_only=read_only
        )
        service = Service(access, database, JobStore(default_folder()))

        @contextmanager
        def running() -> Iterator[None]:
            with service.running(), _advertised(url):
                on_ready(f"{url}/?{urlencode({'token': token})}")
                yield

        # An access log would hold the token and the words that were searched for.
        config = uvicorn.Config(
            create_app(service, running),
            access_log=False,
            log_level="warning",
            server_header=False,
            ws="none",
            lifespan="on",
            timeout_graceful_shutdown=_SECONDS_TO_FINISH_REQUESTS,
        )
        service.prepare()
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int | None) -> socket.socket:
    """Listen on the given port, or else on the usual one, or else on any that is free."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if port is None:
        with suppress(OSError):
            return socket.create_server((host, USUAL_PORT), family=family)
    try:
        return socket.create_server((host, port or 0), family=family)
    except OSError as error:
        raise UnavailableError(
            f"Cannot listen there: {error.strerror}; give another --host or --port."
        ) from error


def _url(host: str, port: int) -> str:
    name = _EVERYWHERE.get(host, host)
    return f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"


@contextmanager
def _advertised(url: str) -> Iterator[None]:
    """Keep the address where Neo4j Browser's guide finds it, for its links to the evidence."""
    file, record = home() / "serve.json", json.dumps({"url": url, "pid": os.getpid()})
    with replacing(file) as partial:
        partial.write_text(record, "utf-8")
    _refresh_guide()
    try:
        yield
    finally:
        with suppress(FileNotFoundError):
            if file.read_text("utf-8") == record:  # A later service may have taken its place.
                file.unlink()


def _refresh_guide() -> None:
    try:
        if not os.environ.get("NEO4J_URI"):
            server.refresh_guide()
    except AuthclustError as error:
        _log.warning("Neo4j Browser's guide was not given this address: %s", error)
