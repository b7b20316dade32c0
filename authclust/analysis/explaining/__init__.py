"""Why two texts are linked, or are not. Nothing here writes to the graph or the cache.

`pair` explains two documents, `groups` two values of a field, and `questioned` a text against a
known author. Each asks the methods for their evidence and returns plain `records`. `wording`,
`cautions` and `excerpts` put those into words, for the terminal and the pages alike.
"""

import os

from authclust.analysis.attribution import Case, Question
from authclust.analysis.attribution.records import StoredId
from authclust.analysis.explaining.records import Explanation
from authclust.core.errors import NotFoundError, UsageError
from authclust.graph.reader import read
from authclust.graph.view import View
from authclust.queries.listing import by_field
from authclust.state.grouping import field_name


def explain(name: str, first: Question, second: str, case: Case) -> Explanation:
    """Explain as `Corpus.explain` describes. The `case` has `first` as its questioned text."""
    if case.by is not None and (found := read(name, lambda v: _question(v, first, second, case))):
        return found
    if not isinstance(first, str):
        raise UsageError(
            "A text that is not stored can be explained only against a known author; give --by "
            "FIELD, or ingest it first."
        )
    if case != Case(questioned=case.questioned, by=case.by):
        raise UsageError(
            "Options such as --without and --genre are for a questioned text against a candidate, "
            "as in `explain LETTER NAME --by author`; leave them out here."
        )
    if (id1 := str(first)) == second:
        raise UsageError(f"An explanation needs two ids, and {id1!r} was given twice.")
    if case.by is not None:
        from authclust.analysis.explaining.groups import GroupExaminer

        return by_field(name, case.by, None, lambda own: GroupExaminer(own).explain(id1, second))
    from authclust.analysis.explaining.pair import Examiner

    return read(name, lambda view: Examiner(view).explain(id1, second))


def _question(view: View, first: Question, value: str, case: Case) -> Explanation | None:
    """Explain the case as a questioned text, unless what it names is a value of the field."""
    from authclust.analysis.explaining.groups import members_of
    from authclust.analysis.explaining.questioned import explain_case

    field = field_name(view, case.by or "")
    if isinstance(first, str):
        if first in members_of(view, field):
            return None
        if first not in view.index and (isinstance(first, StoredId) or not os.path.lexists(first)):
            raise NotFoundError(
                f"No document has {first!r} as its {field} or as its id, and it names no file to "
                "question; `authclust documents` lists the ids."
            )
    return explain_case(view, case, field, value)
