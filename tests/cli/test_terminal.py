import os
import subprocess
import sys

from authclust.cli import terminal


def test_redirected_output_is_utf_8_whatever_the_code_page():
    code = "from authclust.cli import terminal as t; t.prepare(); t.result('\\u039a\\u03b1')"
    legacy = os.environ | {"PYTHONIOENCODING": "cp1252"}
    printed = subprocess.check_output([sys.executable, "-c", code], env=legacy)
    assert printed.decode("utf-8").strip() == "Κα"


def test_a_long_table_looks_like_a_short_one(capsys):
    def printed(repeats):
        terminal.table(["Id", ">Words"], [("書簡", 7), ("letter", 1200)] * repeats)
        return [line.rstrip() for line in capsys.readouterr().out.splitlines()]

    assert printed(1000)[:4] == printed(1)
