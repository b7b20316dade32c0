"""`authclust serve` in a process of its own, and a client that talks to it over HTTP."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass, replace
from urllib.parse import parse_qs, urlencode, urlsplit

import httpx2
from playwright.sync_api import sync_playwright

from tests.corpora import command

CHROMIUM = shutil.which("chromium")
DROP = """files => {
  const dataTransfer = new DataTransfer();
  for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
  dispatchEvent(new DragEvent("drop", {dataTransfer, cancelable: true}));
}"""
OVERFLOW = "document.documentElement.scrollWidth - innerWidth"
_QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]


@dataclass
class Running:
    process: subprocess.Popen
    url: str
    token: str
    client: httpx2.Client
    """It sends the token with every request."""

    def get(self, route, **parameters):
        """Give the JSON of an API route that must succeed."""
        answer = self.client.get(f"/api/v1{route}", params=parameters)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def finished(self, accepted, seconds=200):
        """Wait for the job that an answer names, and give it."""
        assert accepted.status_code == 202, accepted.text
        route = f"/jobs/{accepted.json()['job']}"
        until(lambda: self.get(route)["finished_at"], seconds)
        return self.get(route)

    @contextmanager
    def as_(self, token):
        """The same service, for a caller with another token, or with none."""
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        with _client(self.url, headers) as client:
            yield replace(self, token=token, client=client)

    def page_url(self, path, **parameters):
        """Give the address of a page, with the token that logs a browser in."""
        return f"{self.url}{path}?{urlencode(parameters | {'token': self.token})}"


def _client(url, headers):
    return httpx2.Client(base_url=url, headers=headers, timeout=200, trust_env=False)


def until(condition, seconds=200):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.1)
    return value


@contextmanager
def serving(*options, command=command, **environment):
    process = subprocess.Popen(
        command("serve", "--port", 0, "--no-browser", *options),
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | environment,
    )
    try:
        address = urlsplit(process.stdout.readline().split()[-1])
        url, [token] = f"http://{address.netloc}", parse_qs(address.query)["token"]
        headers = {"Authorization": f"Bearer {token}"}
        with _client(url, headers) as client:
            yield Running(process, url, token, client)
    finally:
        process.terminate()
        process.wait()
        process.stdout.close()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET)
