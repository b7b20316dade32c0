"""The public `Corpus`. Each method adapts its arguments and hands the work on.

What only writing needs is imported in the methods that write, so that listings start quickly.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from authclust.core.document import Document
from authclust.core.errors import UsageError
from authclust.core.records import (
    Changes,
    CorpusInfo,
    DocumentInfo,
    Link,
    SharedText,
    StoredDocument,
    Verdict,
    VerdictKind,
)
from authclust.graph.connection import connect
from authclust.graph.groups import GroupView, require_groups
from authclust.graph.reader import NoSuchCorpus, corpus_names, read
from authclust.graph.view import View
from authclust.linking.options import LinkOptions, StrPath
from authclust.queries import listing

if TYPE_CHECKING:
    from authclust.analysis.attribution.records import Identification, Validation
    from authclust.analysis.explaining.records import Explanation
    from authclust.reading import ReadOptions

_LONGEST_NAME = 200


class Corpus:
    """A named set of documents and their links. The first `ingest` or `add` creates it."""

    def __init__(self, name: str = "default") -> None:
        if not (name.strip() and name.isprintable() and len(name) <= _LONGEST_NAME):
            raise UsageError(
                f"A corpus cannot be named {name[:_LONGEST_NAME]!r}; use 1 to {_LONGEST_NAME} "
                "printable characters."
            )
        self.name = name

    def __repr__(self) -> str:
        return f"Corpus({self.name!r})"

    def ingest(
        self,
        *paths: StrPath,
        language: str | None = None,
        genre: str | None = None,
        reference: bool | None = None,
        replace: bool = False,
        prune: bool = False,
        dry_run: bool = False,
        reading: "ReadOptions | None" = None,
        linking: LinkOptions | None = None,
    ) -> Changes:
        """Add or update the documents in these files and folders, and link them."""
        from authclust.updates import ingest

        stated = ingest.stated(language, genre, reference=reference, replace=replace)
        files = [Path(path) for path in paths]
        options = linking or LinkOptions()
        found = ingest.from_files(files, reading)
        return ingest.ingest(
            self.name, found, stated, options, paths=files, prune=prune, dry_run=dry_run
        )

    def add(
        self,
        documents: Iterable[Document],
        *,
        reference: bool | None = None,
        replace: bool = False,
        linking: LinkOptions | None = None,
    ) -> Changes:
        """Like `ingest`, for documents in memory."""
        from authclust.updates import ingest

        stated = ingest.stated(None, None, reference=reference, replace=replace)
        options = linking or LinkOptions()
        return ingest.ingest(self.name, ingest.from_memory(documents), stated, options)

    def info(self) -> CorpusInfo:
        return read(self.name, listing.info)

    def documents(self) -> list[DocumentInfo]:
        return read(self.name, View.documents)

    def show(self, id: str) -> StoredDocument:
        return read(self.name, lambda view: view.document(id))

    def clusters(
        self, *, method: str | None = None, min_score: float = 0, by: str | None = None
    ) -> list[list[str]]:
        """The ids in each cluster, largest first. A link scored just `min_score` counts.

        Here and below, `by` names a metadata field, whose values then take the place of ids.
        """
        listing.check_limits(min_score=min_score)
        if by is not None:
            return listing.by_field(
                self.name, by, method, lambda g: g.clusters(min_score=min_score)
            )
        return listing.by_method(
            self.name, method, lambda view, chosen: view.clusters(chosen, min_score=min_score)
        )

    def links(
        self,
        id: str | None = None,
        *,
        method: str | None = None,
        top: int | None = None,
        min_score: float = 0,
        since: date | None = None,
        by: str | None = None,
    ) -> list[Link]:
        """The stored links, best first: all, one document's, or those of documents added since."""
        listing.check_limits(min_score=min_score, top=top)
        start = listing.moment(since)

        def links(view: View, chosen: str) -> list[Link]:
            view.require([] if id is None else [id])
            return view.links(chosen, id_=id, top=top, min_score=min_score, since=start)

        def group_links(groups: GroupView) -> list[Link]:
            if id is not None:
                require_groups(groups.field, [id], groups.groups())
            return groups.links(value=id, top=top, min_score=min_score, since=start)

        if by is not None:
            return listing.by_field(self.name, by, method, group_links)
        return listing.by_method(self.name, method, links)

    def shared_text(self, *, by: str | None = None) -> list[SharedText]:
        """The copies and shared passages that `style` found."""
        if by is not None:
            return listing.by_field(self.name, by, None, GroupView.shared_text)
        return read(self.name, View.shared_text)

    def explain(self, id1: str, id2: str, *, by: str | None = None) -> "Explanation":
        """Each method's score for a pair, and the evidence that it used."""
        from authclust.analysis.explaining import explain

        return explain(self.name, id1, id2, by=by)

    def identify(
        self,
        *questioned: StrPath | Document,
        by: str | None = None,
        without: Sequence[str] = (),
        language: str | None = None,
        genre: str | None = None,
        top: int = 10,
        reading: "ReadOptions | None" = None,
    ) -> "Identification":
        """Rank who may have written these files, stored ids or documents. Nothing is stored."""
        from authclust.analysis.attribution import identify

        return identify(
            self.name,
            questioned,
            by=by,
            without=without,
            language=language,
            genre=genre,
            top=top,
            reading=reading,
        )

    def validate(self, *, by: str, without: Sequence[str] = ()) -> "Validation":
        """Error rates on the authors that a field names, less the values in `without`."""
        from authclust.analysis.attribution import validate

        return validate(self.name, by=by, without=without)

    def report(
        self,
        file: StrPath,
        *,
        method: str | None = None,
        by: str | None = None,
        cluster: str | None = None,
        ids: Sequence[str] = (),
        identify: Sequence[StrPath | Document] = (),
        validate: str | None = None,
        without: Sequence[str] = (),
        top: int = 20,
    ) -> None:
        """Write one HTML file. `ids`, or any member of a `cluster`, limits whom it shows."""
        from authclust.outputs.report import report

        report(
            self.name,
            Path(file),
            method=method,
            by=by,
            cluster=cluster,
            ids=ids,
            identify=identify,
            validate=validate,
            without=without,
            top=top,
        )

    def export(
        self,
        folder: StrPath,
        *,
        method: str | None = None,
        format: Literal["pan", "csv", "graphml"] = "pan",
        min_score: float = 0,
        by: str | None = None,
    ) -> list[Path]:
        """Write one method's clusters and links, and return the files."""
        from authclust.outputs.export import export

        listing.check_limits(min_score=min_score)
        return export(
            self.name, Path(folder), method=method, format=format, min_score=min_score, by=by
        )

    def verdict(
        self,
        kind: VerdictKind,
        id1: str,
        id2: str,
        *,
        note: str = "",
        who: str | None = None,
        by: str | None = None,
    ) -> Verdict:
        """Record what is known of a pair; clusters obey it. `who` defaults to the user."""
        from authclust.updates import upkeep

        return upkeep.judge(self.name, kind, (id1, id2), note=note, who=who, by=by)

    def verdicts(self, *, by: str | None = None) -> list[Verdict]:
        """Every verdict ever given, oldest first."""
        if by is not None:
            return list(listing.by_field(self.name, by, None, GroupView.verdicts).values())
        return list(read(self.name, View.verdicts).values())

    def store_links(
        self, method: str, links: Iterable[tuple[str, str, float]], *, threshold: float = 0.5
    ) -> None:
        """Store your own scored pairs as a method. Those scored `threshold` or more are joined."""
        from authclust.updates import upkeep

        upkeep.store_links(self.name, method, links, threshold)

    def remove(self, *ids: str) -> None:
        """Remove documents with their links and verdicts. One unknown id refuses them all."""
        from authclust.updates import upkeep

        upkeep.remove(self.name, ids)

    def relink(self, linking: LinkOptions | None = None, *, forget_groups: bool = False) -> Changes:
        """Link everything anew, as one ingest of all the documents would."""
        from authclust.updates import upkeep

        return upkeep.relink(self.name, linking or LinkOptions(), forget_groups=forget_groups)

    def backup(self, file: StrPath) -> None:
        from authclust.outputs.backup import backup

        backup(self.name, Path(file))

    @classmethod
    def restore(cls, file: StrPath, *, name: str | None = None) -> "Corpus":
        """Rebuild a backup as a new corpus, under its old name unless another is given."""
        from authclust.outputs.backup import load, restore

        saved = load(Path(file))
        corpus = cls(saved.header.name if name is None else name)
        restore(corpus.name, saved)
        return corpus

    def drop(self) -> None:
        """Delete the corpus for good."""
        from authclust.updates import upkeep

        upkeep.drop(self.name)


def corpora() -> list[CorpusInfo]:
    found = []
    for name in corpus_names(connect()):
        with suppress(NoSuchCorpus):  # dropped since it was listed
            found.append(read(name, listing.info))
    return found
