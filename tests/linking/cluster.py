"""Real Dask scheduler and worker processes, on this machine's loopback address."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager

import distributed

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


def unused_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


@contextmanager
def dask(folder, *arguments, **variables):
    """A Dask process with a home of its own, so that it has no cache and no password."""
    folder.mkdir(exist_ok=True)
    environment = os.environ | {"AUTHCLUST_HOME": str(folder / "home"), **variables}
    command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
    process = subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL)
    try:
        yield process
    finally:
        process.terminate()  # A nanny that is killed would leave its worker running.
        process.wait()


def worker(folder, address, **variables):
    limited = "--no-nanny", "--nthreads", "1", "--memory-limit", "1GB"
    return dask(folder, "worker", address, *limited, **variables)


def await_workers(address, count):
    with distributed.Client(address, timeout=120, set_as_default=False) as client:
        client.wait_for_workers(count, timeout=120)
