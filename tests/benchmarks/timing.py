"""Times a whole command in a process of its own, with its stages and its peak memory."""

import atexit
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import psutil


@dataclass
class Timed:
    seconds: float
    gigabytes: float
    stages: dict
    output: str
    cpu_seconds: float
    disk_gigabytes: float


def timed(*command):
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        start = time.perf_counter()
        process = subprocess.Popen([sys.executable, *map(str, command)], stdout=out, stderr=err)
        with ThreadPoolExecutor(1) as watcher:
            together = watcher.submit(_peak_together, psutil.Process(process.pid))
            _, status, usage = os.wait4(process.pid, 0)
            seconds, process.returncode = time.perf_counter() - start, status
        out.seek(0), err.seek(0)
        said = err.read()
        # The status 3 says that the work is done, and that some inputs were refused.
        if os.waitstatus_to_exitcode(status) not in (0, 3):
            sys.exit(f"{command} failed:\n{said}")
        last = said.splitlines()[-1] if said else ""
        stages = json.loads(last) if last.startswith("{") else {}
        memory, disk = together.result()
        busy = usage.ru_utime + usage.ru_stime
        return Timed(seconds, memory / 1e9, stages, out.read(), busy, disk / 1e9)


def unmapped(process):
    """The bytes that a process has in memory, less the files that it maps."""
    memory = process.memory_info()
    return memory.rss - memory.shared


def _peak_together(process):
    """Sample the most memory that the processes hold together, and the most disk that is taken."""
    peak, family, free = 0, [process], [shutil.disk_usage(tempfile.gettempdir()).free]
    for sample in count():
        if not process.is_running():
            break
        with suppress(psutil.NoSuchProcess):
            if sample % 10 == 0:
                family = [process, *process.children(recursive=True)]
                free.append(shutil.disk_usage(tempfile.gettempdir()).free)
            peak = max(peak, sum(map(unmapped, family)))
        time.sleep(0.05)
    return peak, free[0] - min(free)


def authclust(*arguments):
    return timed("-m", __name__, *arguments)


@contextmanager
def fresh_server():
    """A running server with the default settings and nothing in it. Yields its home."""
    from authclust import server

    with tempfile.TemporaryDirectory(prefix="authclust-benchmark-") as home:
        for variable in [name for name in os.environ if name.startswith("NEO4J_")]:
            del os.environ[variable]
        os.environ["AUTHCLUST_HOME"] = home
        server.start()
        try:
            yield Path(home)
        finally:
            server.stop()


def _run_with_stages():
    from authclust import cli

    seconds, under_way = Counter(), []

    @contextmanager
    def stopwatch(name, _total):
        start = time.perf_counter()
        under_way.append(name)
        yield lambda _steps: None
        seconds[" / ".join(under_way)] += time.perf_counter() - start
        under_way.pop()

    cli.terminal.progress_bar = stopwatch
    atexit.register(lambda: print(json.dumps(seconds), file=sys.stderr))
    cli.main()


if __name__ == "__main__":
    _run_with_stages()
