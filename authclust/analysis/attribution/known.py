"""The known authors that a field makes, in one language."""

import re
from collections.abc import Collection, Mapping, Sequence

from authclust.core.errors import UsageError
from authclust.graph.view import Entry, View
from authclust.linking.method import Text
from authclust.state.grouping import members
from authclust.state.texts import Texts

# Labels that users give to texts whose writer they do not know.
_PLACEHOLDER = re.compile(
    r"\W*(?:(?:unknown|unsigned|unattributed|anon(?:ymous)?|disputed|doubtful|questioned|joint"
    r"|none|n/?a|q)(?:[\W_].*)?)?",
    re.IGNORECASE,
)


def labels(
    view: View, field: str, without: Collection[str], questioned: Collection[str] = ()
) -> dict[str, list[str]]:
    """The ids that have each value, less the values that name no one author.

    Those are the values in `without`, and a label such as `unknown` if all its texts are among
    the `questioned` ids.
    """
    labelled = members(view, field)
    for value in dict.fromkeys(without):
        if labelled.pop(value, None) is None:
            raise UsageError(f"No document has {value!r} as its {field!r}; check its spelling.")
    asked = set(questioned)
    return {
        value: ids
        for value, ids in labelled.items()
        if not (asked.issuperset(ids) and _PLACEHOLDER.fullmatch(value))
    }


def authors_in(
    view: View, members: Mapping[str, Sequence[str]], language: str, *, less: Collection[str] = ()
) -> dict[str, list[Entry]]:
    """Each value's documents. The order follows the texts, so that no name decides a sample."""
    authors = {
        value: sorted(
            (view.index[id_] for id_ in ids if id_ in view.index and id_ not in less),
            key=lambda entry: entry.sha256,
        )
        for value, ids in members.items()
    }
    kept = {value: [e for e in own if e.language == language] for value, own in authors.items()}
    ordered = sorted(kept.items(), key=lambda item: [entry.sha256 for entry in item[1]])
    return {value: own for value, own in ordered if own}


def texts_of(
    view: View, groups: Collection[Sequence[Entry]], language: str, fetched: Texts | None = None
) -> tuple[list[list[Text]], list[Text]]:
    """The groups' texts, and the reference texts. `fetched` keeps them for a further call."""
    references = [e for e in view.index.values() if e.reference and e.language == language]
    texts = fetched or Texts(view, ())
    texts.of([entry for group in groups for entry in group])  # fetches them in few batches
    return [texts.of(group) for group in groups], texts.of(references)
