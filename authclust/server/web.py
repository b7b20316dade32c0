"""The pages that the server serves: Neo4j Browser, and authclust's guide and style beside it."""

import shutil
import zipfile
from pathlib import Path

from authclust.server.layout import Layout

EXTRAS = Path(__file__).with_name("browser")
_COMMANDS = {"style.grass": "style", "guide.html": "play"}


def unpack(layout: Layout, browser_jar: Path) -> None:
    """Neo4j serves only the first `browser/` folder on its class path, so both share one."""
    if layout.web.exists():
        shutil.rmtree(layout.web)
    with zipfile.ZipFile(browser_jar) as jar:
        jar.extractall(layout.web, [name for name in jar.namelist() if name.startswith("browser/")])
    target = layout.web / "browser" / "authclust"
    target.mkdir()
    for extra in EXTRAS.glob("*.*"):
        shutil.copyfile(extra, target / extra.name)


def login_commands(http_port: int) -> str:
    # With autoComplete on, Browser draws every edge between the nodes shown, whatever was asked.
    commands = ["config {autoComplete: false}"]
    for name, command in _COMMANDS.items():
        if (EXTRAS / name).exists():
            commands.append(f"{command} http://localhost:{http_port}/browser/authclust/{name}")
    return "; ".join(commands)
