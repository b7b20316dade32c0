"""Why two documents are linked, or are not. Nothing here writes to the graph or the cache.

`scored` finds the methods' memories of the corpus. `odds` and `habits` question `style`'s, and
`papers` those of SPATIUM and β-compact. `pair` and `groups` gather the answers into plain
`records`, and `wording` and `excerpts` put those into words for the terminal and the report alike.
"""

from authclust.analysis.explaining.records import Explanation
from authclust.core.errors import UsageError
from authclust.graph.reader import read
from authclust.queries.listing import by_field


def explain(name: str, id1: str, id2: str, *, by: str | None = None) -> Explanation:
    """With `by`, the two are values of that field."""
    if id1 == id2:
        raise UsageError(f"An explanation needs two ids, and {id1!r} was given twice.")
    if by is not None:
        from authclust.analysis.explaining.groups import GroupExaminer

        return by_field(name, by, None, lambda groups: GroupExaminer(groups).explain(id1, id2))
    from authclust.analysis.explaining.pair import Examiner

    return read(name, lambda view: Examiner(view).explain(id1, id2))
