"""Runs a change in a process that is killed at a chosen transaction."""

import itertools
import multiprocessing
import os
import signal
import warnings

import pytest

from authclust.graph import batches, edges, writer
from authclust.graph.client import Client, Transaction
from authclust.outputs import backup  # noqa: F401 (loaded once, before the forks)
from authclust.text.tokens import parse
from authclust.updates import revise, upkeep  # noqa: F401

list(parse(["Load the tokenizer once."], language="en"))


def striking(strike, point):
    """`Client.write`, but calling `strike` before a commit at even points, and after at odd."""
    write, moments = Client.write, itertools.count()

    def moment():
        if next(moments) == point:
            strike()

    def struck(self, work):
        result = write(self, lambda transaction: (work(transaction), moment())[0])
        moment()
        return result

    return struck


def switch_point(change, *arguments):
    """Make a change that adds documents, and return the point just before its switch commits."""
    run, write, writes, points = Transaction.run, Client.write, [], []

    def noting(self, name, /, **parameters):
        if name == "store/nodes_admit":
            points.append(2 * (len(writes) - 1))
        return run(self, name, **parameters)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Transaction, "run", noting)
        patch.setattr(Client, "write", lambda self, work: (writes.append(1), write(self, work))[1])
        change(*arguments)
    return points[0]


def _run(point, limits, change, arguments, options):
    warnings.simplefilter("ignore")
    # Small batches, so that a small corpus takes many transactions as a large one does.
    for module, constant, value in (
        (batches, "_NODES", 3),
        (writer, "_SWEPT_DOCUMENTS", 10),
        (edges, "_BATCH", 100),
        *zip((revise, batches), ("EXACT_UP_TO", "ROOM"), limits, strict=True),
    ):
        assert hasattr(module, constant)
        setattr(module, constant, value)
    Client.write = striking(lambda: os.kill(os.getpid(), signal.SIGKILL), point)
    change(*arguments, **options)


def killed_at(point, change, *arguments, **options):
    """Whether the change was killed, and did not finish before that point."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__])
    process = context.Process(
        target=_run, args=(point, (revise.EXACT_UP_TO, batches.ROOM), change, arguments, options)
    )
    process.start()
    process.join(300)
    process.kill()
    assert process.exitcode is not None, "the change hung"
    assert process.exitcode in (0, -signal.SIGKILL)
    return process.exitcode != 0
