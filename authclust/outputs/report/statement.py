"""What goes into the statement that opens a report on questioned texts. It has two pages."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import metadata
from itertools import accumulate
from typing import Any, NamedTuple

from authclust.graph.view import View
from authclust.outputs.report import Request
from authclust.outputs.report.questioned import Casework

_MOST_ROWS = 12
_OPINION_LINES, _LINE = 9, 120
_CAUTIONS_CHARACTERS = 450


class Listed(NamedTuple):
    """The first rows of a table, and how many it has."""

    rows: Sequence[Any]
    total: int


class Suspect(NamedTuple):
    name: str
    texts: int
    sha256: str


@dataclass(frozen=True)
class Statement:
    """Whatever there is no room for is only counted here, and is in the appendix."""

    program: str
    examiner: str
    opinion: str
    texts: Listed
    suspects: Listed
    cautions: Listed

    @property
    def opinion_fits(self) -> bool:
        return (
            0 < sum(len(line) // _LINE + 1 for line in self.opinion.splitlines()) <= _OPINION_LINES
        )


def statement(
    view: View, case: Casework, request: Request, questioned: Sequence[Mapping[str, Any]]
) -> Statement:
    answers = case.identification.texts
    hidden = {id_ for text in answers if text.stored for id_ in text.parts or [text.id]}
    ranked = sorted((c for text in answers for c in text.candidates), key=lambda c: -c.probability)
    names = dict.fromkeys(
        [*(c.name for c in ranked if c.name in case.candidates), *case.candidates]
    )

    def suspect(name: str) -> Suspect:
        # A questioned text is hidden only from its own comparison.
        ids = [id_ for id_ in case.candidates[name] if len(answers) > 1 or id_ not in hidden]
        lines = "".join(sorted(f"{view.index[id_].sha256}\n" for id_ in ids))
        return Suspect(name, len(ids), hashlib.sha256(lines.encode()).hexdigest())

    cautions = [*dict.fromkeys(caution for text in answers for caution in text.cautions)]
    fitting = sum(size <= _CAUTIONS_CHARACTERS for size in accumulate(map(len, cautions)))
    return Statement(
        f"authclust {metadata.version('authclust')}",
        request.examiner,
        request.opinion,
        Listed(questioned[:_MOST_ROWS], len(questioned)),
        Listed([*map(suspect, [*names][:_MOST_ROWS])], len(names)),
        Listed(cautions[:fitting], len(cautions)),
    )
