"""Run `blocks.map_tasks` on a `dask.distributed` cluster.

Workers get their inputs through the scheduler, so they need no shared disk and never see Neo4j.
The scheduler keeps each task until its result is back, and repeats those of a lost worker.

Each shard of documents has one worker as its owner, which keeps it on its own disk. A task runs on
the owner of the last shard that it names, and is sent any other for as long as that is in use. Left
to itself, Dask would copy shards back and forth for every task. A shard that is lost is sent again.
"""

import hashlib
import io
import logging
import mmap
import os
import pickle
import socket
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache, partial
from importlib import metadata
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from weakref import WeakKeyDictionary, finalize

from authclust.core.errors import AuthclustError, UnavailableError, UsageError
from authclust.core.spool import nameless_file
from authclust.core.system import is_loopback, release_memory
from authclust.linking import blocks

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 60
"""So long a cluster may be without any worker, before the run is given up."""
_ATTEMPTS = 4
# A worker needs two shards for a task, and room for its libraries and to receive the next.
_SHARDS_A_WORKER = 16
_MOST_SHARD_BYTES = 1 << 28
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
        limits = [*client.run(lambda dask_worker: dask_worker.memory_manager.memory_limit).values()]
        size = min([_MOST_SHARD_BYTES, *(own // _SHARDS_A_WORKER for own in limits if own)])
        stack.callback(blocks.held_bytes.reset, blocks.held_bytes.set(size))
        stack.callback(blocks.executor.reset, blocks.executor.set(_Cluster(client).stage))
        yield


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


def _is_safe(address: str) -> bool:
    """Texts must not cross a network unencrypted."""
    parts = urlsplit(address if "://" in address else f"tcp://{address}")
    host = parts.hostname or ""
    return parts.scheme not in ("tcp", "ws") or is_loopback(host) or host in _own_hosts()


def _refuse_plain(address: str) -> None:
    if not _is_safe(address):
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


class _OnDisk:
    """A value that a worker keeps in a nameless file. It takes memory only while it is loaded."""

    def __init__(self, packed: bytes, buffers: Sequence[Any]) -> None:
        self._packed, self._file = packed, nameless_file()
        finalize(self, self._file.close)
        self._places = []
        for own in buffers:
            self._places.append(slice(start := self._file.tell(), start + self._file.write(own)))
            self._file.write(bytes(64 - self._file.tell() % 64))  # This aligns the next array.
        self._file.flush()

    def load(self) -> Any:
        return pickle.loads(self._packed, buffers=self._buffers())

    def _buffers(self) -> list[pickle.PickleBuffer]:
        mapped = memoryview(mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ))
        return [pickle.PickleBuffer(mapped[place]) for place in self._places]

    def __reduce__(self) -> tuple[Any, ...]:
        return _OnDisk, (self._packed, self._buffers())


@dataclass(frozen=True)
class _ForDisk:
    """This arrives on a worker as an `_OnDisk`."""

    value: object

    def __reduce__(self) -> tuple[Any, ...]:
        buffers: list[pickle.PickleBuffer] = []
        return _OnDisk, (pickle.dumps(self.value, 5, buffer_callback=buffers.append), buffers)


def _run(work: _Work, packed: bytes, expected: str, *held: _OnDisk) -> Any:
    # A worker that joined after the start has not been checked yet.
    if version() != expected:
        raise UnavailableError(_OTHER_VERSION)

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, place: int) -> blocks.Held[Any]:
            return blocks.Held(held[place].load)

    try:
        with blocks.thread_pools().limit(limits=1, user_api="blas"):
            return work.function(Unpickler(io.BytesIO(packed)).load(), *work.shared)
    finally:
        release_memory()  # Dask stops a worker that seems to be near its limit.


def _packed(task: Any) -> tuple[bytes, list[blocks.Held[Any]]]:
    """Pickle a task, with only a place in the list for each `Held` that it names."""
    held, stream = list[blocks.Held[Any]](), io.BytesIO()

    class Pickler(pickle.Pickler):
        def persistent_id(self, value: Any) -> int | None:
            if not isinstance(value, blocks.Held):
                return None
            held.append(value)
            return len(held) - 1

    Pickler(stream).dump(task)
    return stream.getvalue(), held


class _Cluster:
    def __init__(self, client: Any) -> None:
        self._client = client
        self._owners = WeakKeyDictionary[blocks.Held[Any], str]()
        self._sent = WeakKeyDictionary[blocks.Held[Any], dict[str, Any]]()
        """For each shard, its future on each worker that has it."""
        # Without TLS, a worker that joins later from another machine must get nothing.
        is_encrypted = client.scheduler.address.startswith(("tls:", "wss:"))
        self._hosts = None if is_encrypted else [own for own in _own_hosts() if ":" not in own]

    @contextmanager
    def stage(
        self, function: Callable[..., Any], shared: Sequence[Any]
    ) -> Iterator[tuple[blocks.Submit, int]]:
        send = partial(self._client.submit, pure=False, workers=self._hosts)
        # Unlike scattered data, the result of a task can be made again if its workers are lost.
        work = send(_unpack, pickle.dumps(_Work(function, shared)))

        def submit(task: Any) -> Callable[[], Any]:
            packed, held = _packed(task)

            def start() -> Any:
                if not held:
                    return send(_run, work, packed, version())
                worker = self._owner(held[-1])
                futures = self._sent_to(worker, held)
                return send(_run, work, packed, version(), *futures, workers=[worker])

            try:
                future = start()
            except Exception:  # A worker was lost while it got a shard.
                future = None
            return partial(self._result, future, start, held)

        yield submit, 2 * max(sum(self._client.nthreads().values()), 1)

    def _owner(self, held: blocks.Held[Any]) -> str:
        if not (workers := sorted(filter(_is_safe, self._client.nthreads()))):
            _await_worker(self._client)
            workers = sorted(filter(_is_safe, self._client.nthreads()))
        if self._owners.get(held) not in workers:
            self._owners[held] = min(workers, key=[*self._owners.values()].count)
        return self._owners[held]

    def _sent_to(self, worker: str, held: Sequence[blocks.Held[Any]]) -> list[Any]:
        """Return these shards' futures on a worker, and take back the others that it borrowed."""
        for other, futures in self._sent.items():
            if other not in held and self._owners.get(other) != worker:
                futures.pop(worker, None)
        for own in held:
            futures = self._sent.setdefault(own, {})
            if worker not in futures or futures[worker].status != "finished":
                value = [_ForDisk(own.get())]
                [futures[worker]] = self._client.scatter(value, workers=[worker], hash=False)
        return [self._sent[own][worker] for own in held]

    def _result(self, future: Any, start: Callable[[], Any], held: Sequence[object]) -> Any:
        """Wait for a task, and start it again if the shards that it needs may have been lost."""
        attempts = _ATTEMPTS if held else 1
        while True:
            try:
                return (future := future or start()).result(timeout=5)
            except TimeoutError:
                _await_worker(self._client)
            except AuthclustError:
                raise
            except Exception as error:  # Dask's many errors for a lost cluster have no common base.
                future, attempts = None, attempts - 1
                if not attempts:
                    raise UnavailableError(
                        f"The Dask cluster failed ({type(error).__name__}); look at its logs, and "
                        "repeat the command."
                    ) from error
                time.sleep(_ATTEMPTS - attempts - 1)
