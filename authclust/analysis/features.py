"""A table of the commonest words' relative frequencies, as stylo makes one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any

from authclust.core.display import html_table
from authclust.core.errors import TooLargeError, UsageError
from authclust.core.frames import Library, indexed_frame
from authclust.graph.view import View
from authclust.state.grouping import field_name, members

if TYPE_CHECKING:
    from authclust.linking.pairs import Floats

_MOST_CELLS = 30_000_000
_SHOWN = 12


@dataclass(frozen=True, repr=False, eq=False)
class FeatureTable:
    """Each word's share of all the words, in each document or group."""

    ids: tuple[str, ...]
    words: tuple[str, ...]
    """In lower case. Those that most documents have come first."""
    values: "Floats"
    """Of shape (len(ids), len(words))."""

    def rows(self) -> Iterator[Sequence[object]]:
        """Yield a header and then the table. The first heading is no word, which has no capital.

        Example:
            header, *rows = corpus.features().rows()
        """
        yield "ID" if "id" in self.words else "id", *self.words
        for id_, row in zip(self.ids, self.values, strict=True):
            yield id_, *row.round(8).tolist()

    def to_frame(self, library: Library = "pandas") -> Any:
        """A data frame with a column for each word.

        In pandas the ids are the index. In the others they are a first column with an empty name.

        Args:
            library: `pandas`, `polars` or `pyarrow`. It must be installed.

        Example:
            corpus.features(by="author").to_frame()["upon"]
        """
        columns = dict(zip(self.words, self.values.T.tolist(), strict=True))
        return indexed_frame(self.ids, columns, library)

    def __repr__(self) -> str:
        return f"<FeatureTable of {len(self.ids):,} rows and {len(self.words):,} words>"

    def _repr_html_(self) -> str:
        header, *rows = (row[: _SHOWN + 1] for row in self.rows())
        table = [dict(zip(map(str, header), row, strict=True)) for row in rows]
        return html_table(
            table, [f"These are the first {_SHOWN} words."] * (len(self.words) > _SHOWN)
        )


def features(view: View, by: str | None, most: int) -> FeatureTable:
    """Count every text but the reference texts, whole."""
    from authclust.linking.delta.frequencies import commonest, frequencies, tokens_of

    if by is None:
        rows = {id_: [id_] for id_, entry in sorted(view.index.items()) if not entry.reference}
    else:
        rows = members(view, field_name(view, by))
    if most < 1:
        raise UsageError(f"--words is {most}; it must be 1 or more.")
    if most * len(rows) > _MOST_CELLS:
        raise TooLargeError(
            f"That table would have {most * len(rows):,} cells, and the limit is {_MOST_CELLS:,}; "
            "give fewer --words, or --by FIELD."
        )

    def counted() -> Iterator[Counter[str]]:
        ids = [id_ for own in rows.values() for id_ in own]
        return (tokens_of(own["text"], marks=False) for own in view.properties(ids, ["text"]))

    words, counts = commonest(counted(), most), counted()
    pooled = (_sum(islice(counts, len(ids))) for ids in rows.values())
    return FeatureTable((*rows,), (*words,), frequencies(pooled, words))


def _sum(counts: Iterator[Counter[str]]) -> Counter[str]:
    total = Counter[str]()
    for own in counts:
        total.update(own)
    return total
