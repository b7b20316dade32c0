"""Downloads, against a small Maven repository served on loopback."""

import hashlib
import random
import signal
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from authclust.core import folders, progress
from authclust.core.errors import AuthclustError, UsageError
from authclust.server import jars, relock

FILES = {f"org/a/p{n}/1/p{n}-1.jar": random.Random(n).randbytes(100_000) for n in range(8)}
JARS = [jars.Jar(hashlib.sha256(data).hexdigest(), len(data), at) for at, data in FILES.items()]
LAST = JARS[-1]


class Repository(BaseHTTPRequestHandler):
    """Serves FILES, and the last of them with the server's `fault`."""

    def do_GET(self):
        location = self.path.removeprefix("/maven/")
        self.server.asked.append(location)
        content = FILES[location]
        fault = self.server.fault if location == LAST.location else None
        if fault == "silent":
            self.server.closing.wait()
            return
        self.send_response(fault if isinstance(fault, int) else 200)
        if fault != "endless":
            self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write({"cut": content[:999], "altered": content[::-1]}.get(fault, content))
        while fault == "endless":
            self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "downloads", lambda: tmp_path / "cache")
    with ThreadingHTTPServer(("127.0.0.1", 0), Repository) as http:
        http.asked, http.fault, http.closing = [], None, threading.Event()
        http.handle_error = lambda *_: None  # A client that hangs up is expected here.
        address = f"http://me:secret@127.0.0.1:{http.server_port}/maven/"
        monkeypatch.setenv("AUTHCLUST_MAVEN_MIRROR", address)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        yield http
        http.closing.set()
        http.shutdown()


def installed():
    return [path.read_bytes() for path in jars.install(JARS)]


def test_downloads_with_progress_then_needs_no_network(mirror):
    totals, steps = [], []

    @contextmanager
    def listener(_name, total):
        totals.append(total)
        yield steps.append

    with progress.listening(listener):
        assert installed() == installed() == list(FILES.values())
    assert totals == [sum(steps)] == [800_000]
    assert sorted(mirror.asked) == sorted(FILES)


def test_only_a_damaged_jar_is_fetched_again(mirror):
    jars.install(JARS)
    mirror.asked.clear()
    LAST.path.write_bytes(bytes(LAST.size))
    assert installed() == list(FILES.values())
    assert mirror.asked == [LAST.location]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (404, "HTTP status 404"),
        (429, "HTTP status 429"),
        ("cut", "failed or was cut"),
        ("altered", "expected SHA-256"),
        ("endless", "expected SHA-256"),
        ("silent", "no answer in 1 s"),
    ],
)
def test_a_failed_download_is_one_sentence_and_resumes(mirror, monkeypatch, fault, cause):
    monkeypatch.setattr(jars, "_SILENCE_SECONDS", 1 if fault == "silent" else 10)
    jars.install(JARS[:4])
    mirror.fault = fault
    with pytest.raises(AuthclustError, match=f"p7-1.jar .*{cause}.*to resume") as caught:
        jars.install(JARS)
    assert "secret" not in str(caught.value) and "\n" not in str(caught.value)
    assert not LAST.path.exists()
    mirror.fault = None
    assert installed() == list(FILES.values())
    assert [mirror.asked.count(jar.location) for jar in JARS[:4]] == [1] * 4


def test_a_mirror_that_is_down_is_named(mirror):
    mirror.shutdown()
    mirror.server_close()
    with pytest.raises(AuthclustError, match=r"from http://127\.0\.0\.1.*connection failed"):
        jars.install(JARS)


@pytest.mark.posix
@pytest.mark.parametrize("sent", ["SIGINT", "SIGKILL"])
def test_an_interrupted_download_ends_and_resumes(mirror, command, sent):
    mirror.fault = "silent"
    child = command(
        "from pathlib import Path; from authclust.core import folders;"
        "from authclust.server import jars; from authclust.server.jars import Jar;"
        f"folders.downloads = lambda: Path({str(folders.downloads())!r});"
        f"jars._SILENCE_SECONDS = 600; jars.install({JARS!r})"
    )
    while not all(jar.path.exists() and jar.path.stat().st_size == jar.size for jar in JARS[:-1]):
        assert child.poll() is None
        mirror.closing.wait(0.02)
    child.send_signal(getattr(signal, sent))
    assert child.wait(30) != 0
    mirror.fault = None
    assert installed() == list(FILES.values())
    assert [mirror.asked.count(jar.location) for jar in JARS[:-1]] == [1] * 7


def test_a_mirror_must_be_a_web_address(mirror, monkeypatch):
    monkeypatch.setenv("AUTHCLUST_MAVEN_MIRROR", "my mirror")
    with pytest.raises(UsageError, match=r"AUTHCLUST_MAVEN_MIRROR .*'my mirror'"):
        jars.install(JARS)


def test_the_lock_holds_the_wanted_versions_under_distinct_names():
    names = [jar.name for jar in jars.locked()]
    assert len(set(names)) == len(names)
    assert {"{1}-{2}.jar".format(*root.split(":")) for root in relock.ROOTS} <= set(names)


def test_relock_reads_classifiers_and_paths_with_spaces(tmp_path):
    plain, native = tmp_path / "my repo" / "a-1.0.jar", tmp_path / "my repo" / "b-2-linux.jar"
    plain.parent.mkdir()
    plain.write_bytes(b"a")
    native.write_bytes(b"bb")
    listing = (
        "\nThe following files have been resolved:\n"
        f"   org.x:a:jar:1.0:compile:{plain} -- module org.x.a [auto]\n"
        f"   org.x:b:jar:linux:2:runtime:{native}\n"
    )
    assert list(relock.parse(listing)) == [
        (hashlib.sha256(b"a").hexdigest(), 1, "org/x/a/1.0/a-1.0.jar"),
        (hashlib.sha256(b"bb").hexdigest(), 2, "org/x/b/2/b-2-linux.jar"),
    ]
