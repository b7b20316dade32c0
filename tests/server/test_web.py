"""The served files. tests/browser has them at work in Chromium."""

import shutil
import zipfile

import pytest

from authclust.core.folders import CYPHER
from authclust.server import guide, web
from authclust.server.layout import Layout
from authclust.server.ports import USUAL

INDEX = '<div id="mount"></div><script src="ui-libs-1.js"></script>'


@pytest.fixture
def unpacked(tmp_path):
    layout, jar = Layout(tmp_path), tmp_path / "browser.jar"
    with zipfile.ZipFile(jar, "w") as archive:
        archive.writestr("browser/index.html", INDEX)
    web.unpack(layout, jar)
    return layout


def test_unpacking_leaves_nothing_of_an_older_browser(unpacked, tmp_path):
    web.add_guide(unpacked, USUAL)
    web.unpack(unpacked, tmp_path / "browser.jar")
    assert [file.name for file in unpacked.web.rglob("*.*")] == ["index.html"]


def test_the_guide_follows_the_query_files_and_is_added_once(unpacked, tmp_path, monkeypatch):
    web.add_guide(unpacked, USUAL)
    monkeypatch.setattr(guide, "QUERIES", tmp_path)
    shutil.copytree(CYPHER / "guide/setup", tmp_path / "setup")
    (tmp_path / "new.cypher").write_text("// <New>\n// About it.\n// :params {a: 1}\nRETURN $a\n")
    web.add_guide(unpacked, USUAL)
    pages = {file.name: file.read_text("utf-8") for file in unpacked.web.rglob("*.*")}
    assert "&lt;New&gt;" in pages["guide.html"] and "RETURN $a" in pages["setup.js"]
    assert "largest clusters" not in pages["guide.html"] + pages["setup.js"]
    assert pages["index.html"].count("start.js") == 1


def test_each_kind_of_edge_has_its_own_colour():
    rules = guide.style()
    colours = [rules[name]["color"] for name in rules if name.startswith("relationship.")]
    assert len(set(colours)) == len(colours) == 9
