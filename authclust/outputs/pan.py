"""Solve a PAN dataset through the graph, each problem in a corpus of its own."""

import logging
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from authclust.core.document import Refusal
from authclust.core.errors import AuthclustError, ConflictError, UsageError
from authclust.core.progress import listening, silence, stage
from authclust.datasets.dataset import Problem, load_problems
from authclust.graph.connection import connect
from authclust.graph.head import Head, read_head
from authclust.graph.writer import writing
from authclust.linking.options import LinkOptions, StrPath
from authclust.linking.registry import DEFAULT
from authclust.outputs.export import Findings, write
from authclust.state import methods
from authclust.updates import upkeep
from authclust.updates.identity import Match, Stored
from authclust.updates.plan import Stated, plan
from authclust.updates.revise import Request, revise

_log = logging.getLogger(__name__)

# MAP rewards a long ranking.
_BEST_PAIRS = 100_000
# Above this many documents, even the best pairs are found among each one's neighbours.
_ALL_PAIRS_UP_TO = 2_000
# A problem of fewer characters mostly waits for the server, so two are solved at once. Ctrl-C
# waits for those two, which is why larger ones take turns.
_SMALL = 50_000


def solve_pan(
    dataset: StrPath,
    answers: StrPath,
    *,
    method: str = DEFAULT,
    linking: LinkOptions | None = None,
    keep: bool = False,
) -> list[Refusal]:
    """Write each problem's clusters and ranking, and return the files that could not be read.

    Args:
        dataset: A folder in PAN's layout. Its `truth/` is never opened.
        answers: The folder to write, with a sub-folder for each problem.
        method: The linking method.
        linking: Its settings, model and pipeline.
        keep: Whether each problem stays as a corpus named `DATASET/PROBLEM`.

    Example:
        >>> authclust.solve_pan("pan17-train", "answers")  # doctest: +SKIP
    """
    source, target = Path(dataset).resolve(), Path(answers)
    if target.resolve() in (source, source / "truth"):
        raise UsageError(
            f"The answers would be written into the dataset at {target}; name another."
        )
    options = replace(linking or LinkOptions(), methods=[method])
    wanted = methods.configured(Head(name=""), options)
    problems, connection = load_problems(source), connect()
    prefix = source.name if keep else f"pan-{uuid.uuid4().hex[:12]}"
    names = [f"{prefix}/{problem.name}" for problem in problems]
    for name in names if keep else ():
        if read_head(connection, name):
            raise ConflictError(f"The corpus {name!r} exists; drop it, or leave out --keep.")

    def solve(name: str, problem: Problem) -> list[Refusal]:
        size, head = len(problem.documents), wanted
        if options.neighbours is None:
            neighbours = None if size <= _ALL_PAIRS_UP_TO else max(2 * _BEST_PAIRS // size, 10)
            head = replace(wanted, neighbours=neighbours, best_pairs=_BEST_PAIRS)
        try:
            findings = _solved(name, problem, head, keep=keep)
        except BaseException:
            try:
                upkeep.drop(name)
            except AuthclustError:
                _log.info("The unfinished corpus %r could not be dropped.", name, exc_info=True)
            raise
        write(findings, target / problem.name, format="pan")
        return list(problem.refused)

    refused: list[Refusal] = []
    with (
        stage("Solving problems", len(problems)) as advance,
        listening(silence),
        ThreadPoolExecutor(2) as pool,
    ):
        small = all(_characters(problem) < _SMALL for problem in problems) and not wanted.pipeline
        try:
            for own in pool.map(solve, names, problems) if small else map(solve, names, problems):
                refused += own
                advance(1)
        finally:
            pool.shutdown(cancel_futures=True)
    return refused


def _characters(problem: Problem) -> int:
    return sum(len(document.text) for document in problem.documents)


def _solved(name: str, problem: Problem, head: Head, *, keep: bool) -> Findings:
    [method], steps = head.methods, plan([*map(Match, problem.documents)], Stored(), Stated())
    with writing(name, create=True) as writer:
        head = replace(head, name=name, uid=writer.head.uid)
        revise(writer, Request(head=head, plan=steps, cached=keep))
        findings = Findings(writer.clusters(method), writer.links(method), {})
        if not keep:
            writer.drop()
    return findings
