"""Run `blocks.map_tasks` on a `dask.distributed` cluster.

Workers get their inputs through the scheduler, so they need no shared disk and never see Neo4j.
The scheduler keeps each input until its result is back, and repeats the tasks of a lost worker.
"""

import hashlib
import logging
import os
import pickle
import socket
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache, partial
from importlib import metadata
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from authclust.core.errors import AuthclustError, UnavailableError, UsageError
from authclust.core.system import is_loopback
from authclust.linking import blocks

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 60
"""So long a cluster may be without any worker, before the run is given up."""
_OTHER_VERSION = (
    "A Dask worker has another version of authclust or spaCy, or none; install the same on every "
    "worker, and repeat the command."
)
_SET_UP_TLS = "Give the cluster certificates and tls:// addresses, as docs/operating.md describes."


@contextmanager
def on_scheduler(address: str | None) -> Iterator[None]:
    """Within this, the heavy stages run on the cluster at `address`, or on a new one for `local`.

    With `None` they stay on this machine's threads.
    """
    if address is None:
        yield
        return
    try:
        import distributed
    except ImportError as error:
        raise UnavailableError(
            'A scheduler needs Dask; run `pip install ".[dask]"` in the folder of authclust.'
        ) from error
    with ExitStack() as stack:
        stack.enter_context(warnings.catch_warnings())
        warnings.filterwarnings("ignore", module="distributed")
        client = _connect(distributed, address, stack)
        token = blocks.executor.set(partial(_on_workers, client))
        try:
            yield
        finally:
            blocks.executor.reset(token)


def _connect(distributed: Any, address: str, stack: ExitStack) -> Any:
    target = address
    if address == "local":
        target = stack.enter_context(
            distributed.LocalCluster(
                n_workers=min(os.cpu_count() or 1, 8),
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address=None,
                scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
                memory_limit=0,
                silence_logs=logging.CRITICAL,
            )
        )
    try:
        if address != "local":
            _refuse_plain(address)
        client = distributed.Client(target, timeout=_CONNECT_SECONDS, set_as_default=False)
    except UsageError:
        raise
    except ValueError as error:
        raise UsageError(
            f"The scheduler is {address!r}; give an address such as tls://HOST:8786, or local."
        ) from error
    except TypeError as error:  # This is how Dask says that it has no certificates.
        raise UsageError(f"TLS is not set up for Dask here. {_SET_UP_TLS}") from error
    except (OSError, RuntimeError) as error:
        raise UnavailableError(
            f"No Dask scheduler answers at {address}; check the address, and that it is running."
        ) from error
    stack.enter_context(client)
    _await_worker(client)
    for worker in client.nthreads():
        _refuse_plain(worker)
    if any(found != version() for found in _versions(client)):
        raise UnavailableError(_OTHER_VERSION)
    return client


def _refuse_plain(address: str) -> None:
    """Texts must not cross a network unencrypted."""
    parts = urlsplit(address if "://" in address else f"tcp://{address}")
    host = parts.hostname or ""
    if parts.scheme in ("tcp", "ws") and not (is_loopback(host) or host in _own_hosts()):
        raise UsageError(
            f"{address} is on another machine, and would get the texts unencrypted. {_SET_UP_TLS}"
        )


def _own_hosts() -> list[str]:
    import psutil

    interfaces = (each for own in psutil.net_if_addrs().values() for each in own)
    own = [each.address for each in interfaces if each.family in (socket.AF_INET, socket.AF_INET6)]
    return [socket.gethostname().lower(), *own]


def _versions(client: Any) -> list[object]:
    try:
        return list(client.run(version, on_error="return").values())
    except (ImportError, AttributeError) as error:
        raise UnavailableError(_OTHER_VERSION) from error


def _await_worker(client: Any) -> None:
    try:
        client.wait_for_workers(1, timeout=_WORKER_SECONDS)
    except TimeoutError as error:
        raise UnavailableError(
            "The Dask scheduler has no worker; start one with `dask worker ADDRESS`, and repeat "
            "the command."
        ) from error


@cache
def version() -> str:
    """Return a hash of all that decides a worker's results: the code, the models and spaCy."""
    package, digest = Path(__file__).parents[1], hashlib.sha256(metadata.version("spacy").encode())
    for file in sorted(package.rglob("*"), key=Path.as_posix):
        if file.suffix in (".py", ".json", ".safetensors"):
            digest.update(file.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


@dataclass(frozen=True)
class _Work:
    """What every task of a stage needs. As an object, it is not searched by Dask for tasks."""

    function: Callable[..., Any]
    shared: Sequence[Any]


def _unpack(packed: bytes) -> _Work:
    work: _Work = pickle.loads(packed)
    return work


def _run(work: _Work, packed: bytes, expected: str) -> Any:
    # A worker that joined after the start has not been checked yet.
    if version() != expected:
        raise UnavailableError(_OTHER_VERSION)
    with blocks.thread_pools().limit(limits=1, user_api="blas"):
        return work.function(pickle.loads(packed), *work.shared)


@contextmanager
def _on_workers(
    client: Any, function: Callable[..., Any], shared: Sequence[Any]
) -> Iterator[tuple[blocks.Submit, int]]:
    # Unlike scattered data, the result of a task can be made again if its workers are lost.
    # Without TLS, a worker that joins later from another machine must get nothing.
    hosts = None if client.scheduler.address.startswith(("tls:", "wss:")) else _own_hosts()
    send = partial(client.submit, pure=False, workers=hosts and [h for h in hosts if ":" not in h])
    work = send(_unpack, pickle.dumps(_Work(function, shared)))

    def submit(task: Any) -> Callable[[], Any]:
        future = send(_run, work, pickle.dumps(task), version())
        return partial(_result, client, future)

    yield submit, 2 * max(sum(client.nthreads().values()), 1)


def _result(client: Any, future: Any) -> Any:
    try:
        while True:
            try:
                return future.result(timeout=5)
            except TimeoutError:
                _await_worker(client)
    except AuthclustError:
        raise
    except Exception as error:  # Dask has many errors for a lost cluster, with no common base
        raise UnavailableError(
            f"The Dask cluster failed ({type(error).__name__}); look at its logs, and repeat the "
            "command."
        ) from error
