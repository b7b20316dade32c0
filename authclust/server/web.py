"""The pages that the server serves: Neo4j Browser, and authclust's guide beside it.

Any local program may fetch them without the password, so they hold nothing from a corpus,
nor the private host name of `authclust serve`.
"""

import json
import re
import zipfile
from pathlib import Path

from authclust.core import files
from authclust.server import credentials, guide, process
from authclust.server.layout import Layout
from authclust.server.ports import Ports

_MOUNT = '<div id="mount"></div>'
_OWN = '<script src="ui-libs-'
_ADDED = (
    '<link rel="stylesheet" href="authclust/page.css">'
    '<script src="authclust/setup.js"></script><script src="authclust/pictures.js"></script>'
    '<script src="authclust/start.js"></script>'
)
_USUAL_PAGES = "http://PRIVATE.localhost:8474"


def unpack(layout: Layout, browser_jar: Path) -> None:
    """Neo4j serves only the first `browser/` folder on its class path, so both share one."""
    files.delete_folder(layout.web)
    with zipfile.ZipFile(browser_jar) as jar:
        jar.extractall(layout.web, [name for name in jar.namelist() if name.startswith("browser/")])


def add_guide(layout: Layout, ports: Ports) -> None:
    """Write this version's pages. A running server serves them at once."""
    folder = layout.web / "browser"
    address, queries = process.pages_address(), guide.queries()
    setup = {
        "parameters": sorted({name for each in queries for name in each.parameters}),
        "dbms": f"bolt://{credentials.USERNAME}@127.0.0.1:{ports.bolt}",
        "style": guide.style(),
        "queries": {each.name: each.text for each in queries},
        "examples": (guide.QUERIES / "setup/examples.cypher").read_text("utf-8"),
    }
    index = (folder / "index.html").read_text("utf-8")
    pages = {
        "authclust/guide.html": guide.page(serving=bool(address)),
        "authclust/pages.txt": re.sub(r"\w+(?=\.localhost)", "PRIVATE", address or _USUAL_PAGES),
        "authclust/setup.js": f"window.authclustSetup = {json.dumps(setup)};\n",
        **{
            f"authclust/{name}": (guide.ASSETS / name).read_text("utf-8")
            for name in ("start.js", "pictures.js", "page.css")
        },
        # Whatever an older version put between these two is replaced.
        "index.html": index[: index.index(_MOUNT)] + _MOUNT + _ADDED + index[index.index(_OWN) :],
    }
    for name, content in pages.items():
        path = folder / name
        if not (path.exists() and path.read_bytes() == content.encode()):
            files.write(path, content.encode(), private=False)
