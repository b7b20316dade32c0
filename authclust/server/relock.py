"""For maintainers: rewrite `jars.lock` with `python -m authclust.server.relock`. Needs Maven."""

import hashlib
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from authclust.server.jars import LOCK_FILE, Jar

ROOTS = ("org.neo4j:neo4j:5.26.30", "org.neo4j.client:neo4j-browser:5.24.0")

_HEADER = "# SHA-256, bytes and Maven path. Written by `python -m authclust.server.relock`.\n"
_POM = """<project><modelVersion>4.0.0</modelVersion>
<groupId>authclust</groupId><artifactId>server</artifactId><version>0</version>
<dependencies>{}</dependencies></project>"""
_DEPENDENCY = (
    "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version></dependency>"
)
# group:artifact:jar[:classifier]:version:scope:file, sometimes followed by a module's name
_LISTED = re.compile(
    r"^\s+(\S+?):(\S+?):jar:(?:\S+?:)??([^:\s]+):(?:compile|runtime):(.+?\.jar)", re.M
)


def parse(listing: str) -> dict[Jar, Path]:
    """Return the jars that Maven's `dependency:list` printed, in the order of the class path."""
    jars = {}
    for group, artifact, version, file in _LISTED.findall(listing):
        content = Path(file).read_bytes()
        location = "/".join([*group.split("."), artifact, version, Path(file).name])
        jars[Jar(hashlib.sha256(content).hexdigest(), len(content), location)] = Path(file)
    return jars


def resolve(roots: Iterable[str]) -> dict[Jar, Path]:
    """Have Maven fetch these artifacts and all that they need to run."""
    maven = shutil.which("mvn") or sys.exit("Install Maven: `mvn` is not on the PATH.")
    with tempfile.TemporaryDirectory() as folder:
        dependencies = "".join(_DEPENDENCY.format(*root.split(":")) for root in roots)
        Path(folder, "pom.xml").write_text(_POM.format(dependencies), encoding="utf-8")
        goal = ["--batch-mode", "--quiet", "--strict-checksums", "dependency:list"]
        options = [
            "-DincludeScope=runtime",
            "-DoutputAbsoluteArtifactFilename",
            "-DoutputFile=list",
        ]
        subprocess.run([maven, *goal, *options], cwd=folder, check=True)
        return parse(Path(folder, "list").read_text(encoding="utf-8"))


def main() -> None:
    jars = resolve(ROOTS)
    rows = "".join(f"{jar.sha256} {jar.size} {jar.location}\n" for jar in jars)
    LOCK_FILE.write_text(_HEADER + rows, encoding="utf-8")
    print(f"Locked {len(jars)} jars, {sum(jar.size for jar in jars) / 1e6:.0f} MB.")


if __name__ == "__main__":
    main()
