"""Results go to standard output and all else to standard error. Users' text stays text."""

import dataclasses
import datetime
import io
import json
import logging
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any

from authclust.core.formatting import safe
from authclust.core.progress import Advance

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress

# Rich lays out about a thousand rows a second, so a longer table is aligned without folding.
_MOST_FOLDED_ROWS = 300
_PIPE_WIDTH = 200


def prepare() -> None:
    """Make redirected output UTF-8, whatever the system's code page, and set up logging."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = None if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    if os.environ.get("AUTHCLUST_DEBUG"):
        logging.basicConfig()
        logging.getLogger("authclust").setLevel(logging.DEBUG)
    elif not sys.stderr.isatty():  # With no progress bar, the server's long waits need a line.
        waits = logging.getLogger("authclust.server")
        waits.setLevel(logging.INFO)
        waits.handlers = [_Saying()]


class _Saying(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


@cache
def console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    width = None if (sys.stderr if stderr else sys.stdout).isatty() else _PIPE_WIDTH
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, width=width)


def one_line(value: object) -> str:
    if isinstance(value, datetime.datetime):
        value = value.isoformat(" ", "seconds")
    return safe("" if value is None else value).replace("\n", r"\n").replace("\t", r"\t")


def say(message: str, style: str | None = None) -> None:
    if sys.stderr.isatty():
        console(stderr=True).print(one_line(message), style=style, soft_wrap=True)
    else:
        print(one_line(message), file=sys.stderr)


def result(line: str) -> None:
    print(one_line(line))


def table(columns: Sequence[str], rows: Iterable[Sequence[object]], *, title: str = "") -> None:
    """Print a table. A column whose name starts with `>` is aligned to the right."""
    cells = [[one_line(cell) for cell in row] for row in rows]
    names = [one_line(column.removeprefix(">")) for column in columns]
    if title:
        console().print(one_line(title), style="bold", soft_wrap=True)
    if len(cells) > _MOST_FOLDED_ROWS:
        print(*_aligned(names, cells, [column[:1] == ">" for column in columns]), sep="\n")
    elif cells:
        from rich import box
        from rich.table import Table

        framed = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
        for name, column in zip(names, columns, strict=True):
            framed.add_column(
                name, justify="right" if column[:1] == ">" else "left", overflow="fold"
            )
        for row in cells:
            framed.add_row(*row)
        console().print(framed)


def _aligned(names: list[str], cells: list[list[str]], to_right: list[bool]) -> list[str]:
    from rich.cells import cell_len

    widths = [max(map(cell_len, column)) for column in zip(names, *cells, strict=True)]

    def padded(cell: str, width: int, right: bool) -> str:
        padding = " " * (width - cell_len(cell))
        return padding + cell if right else cell + padding

    header, *lines = ("   ".join(map(padded, row, widths, to_right)) for row in [names, *cells])
    return [header.rstrip(), "─" * cell_len(header), *map(str.rstrip, lines)]


def print_json(value: object) -> None:
    def plain(item: Any) -> object:
        if dataclasses.is_dataclass(item):
            return vars(item)
        return item.isoformat() if isinstance(item, datetime.date) else str(item)

    print(json.dumps(value, default=plain))


@cache
def _bars() -> "Progress":
    from rich import progress

    return progress.Progress(
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        console=console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )


@contextmanager
def progress_bar(name: str, total: int | None) -> Iterator[Advance]:
    if not sys.stderr.isatty():
        yield lambda _steps: None
        return
    bars = _bars()
    task = bars.add_task(one_line(name), total=total)
    bars.start()
    try:
        yield lambda steps: bars.advance(task, steps)
    finally:
        bars.remove_task(task)
        if not bars.tasks:
            bars.stop()
