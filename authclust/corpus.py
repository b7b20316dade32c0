"""The public `Corpus`. Each method adapts its arguments and hands the work on.

What only writing needs is imported in the methods that write, so that listings start quickly.
A method that shows a text, questions one, changes the corpus or writes a file ends by telling
`audit.record`.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date
from functools import wraps
from pathlib import Path
from types import MethodType
from typing import TYPE_CHECKING, Any, Concatenate, Generic, Literal, ParamSpec, TypeVar, Unpack

from authclust.core.document import Document, MetadataValue
from authclust.core.errors import NotFoundError, UsageError
from authclust.core.formatting import safe
from authclust.core.frames import DataFrame, is_frame, rows_of
from authclust.core.records import (
    Changes,
    CorpusInfo,
    Disagreement,
    DocumentInfo,
    GroupInfo,
    Link,
    Page,
    ScoreChange,
    SearchHit,
    SharedText,
    StoredDocument,
    Verdict,
    VerdictKind,
)
from authclust.graph import search as text_index
from authclust.graph.connection import Connection, connect, using
from authclust.graph.groups import GroupView
from authclust.graph.names import corpus_name
from authclust.graph.reader import corpus_names, read, with_unapplied_verdicts
from authclust.graph.view import View
from authclust.linking.options import LinkOptions, StrPath
from authclust.linking.scheduler import on_scheduler
from authclust.queries import documents as document_queries
from authclust.queries import links as link_queries
from authclust.queries import listing, log
from authclust.queries.paging import Paging
from authclust.team import audit, roles
from authclust.team.records import AuditEntry, Role

if TYPE_CHECKING:
    from authclust.analysis.attribution import CaseOptions, Question
    from authclust.analysis.attribution.records import Identification, Validation
    from authclust.analysis.concordance import Concordance
    from authclust.analysis.explaining.records import Explanation
    from authclust.analysis.features import FeatureTable
    from authclust.analysis.scores import ScoreMatrix
    from authclust.outputs.plots import Kind
    from authclust.outputs.plots.figure import Plot
    from authclust.reading import ReadOptions

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def _connected(
    method: Callable[Concatenate["Corpus", Arguments], Result],
) -> Callable[Concatenate["Corpus", Arguments], Result]:
    """Run a method with the connection and the rights that its corpus was given."""

    @wraps(method)
    def run(self: "Corpus", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        with using(self._connection, read_only=self._read_only, timeout=self._timeout):
            return method(self, *args, **kwargs)

    return run


class _class_or_instance(Generic[Arguments, Result]):
    """A method that is given the class where it is called on the class."""

    def __init__(self, method: Callable[Concatenate[Any, Arguments], Result]) -> None:
        self._method = method

    def __get__(self, instance: object, owner: type) -> Callable[Arguments, Result]:
        return MethodType(self._method, owner if instance is None else instance)


class Corpus:
    """A named set of documents and their links. The first `ingest` or `add` creates it.

    Threads may share a `Corpus`, and it needs no closing.

    Args:
        name: The corpus's name, of up to 200 printable characters. Spare spaces are dropped.
        connection: The server to use. By default it is `Connection.default()`.
        read_only: Never change the corpus. A change then raises `ConflictError`, and a question
            about groups or a search that `prepare` has not made ready raises `NotReadyError`.
            Reads of texts still go into the audit log, unless the database is read-only too.
        timeout: How many seconds a change waits for another to end, before it raises
            `ConflictError`. By default it waits as long as it takes.

    Example:
        corpus = Corpus("case-7")
        corpus.ingest("letters/")
        print(corpus.clusters(min_score=0.9))
    """

    def __init__(
        self,
        name: str = "default",
        *,
        connection: Connection | None = None,
        read_only: bool = False,
        timeout: float | None = None,
    ) -> None:
        if timeout is not None and not timeout > 0:
            raise UsageError(f"timeout is {timeout}; give a number of seconds above 0.")
        with using(connection):
            self.name = corpus_name(name)
        self._connection, self._read_only, self._timeout = connection, read_only, timeout

    def __repr__(self) -> str:
        return f"Corpus({self.name!r})"

    @_connected
    def ingest(
        self,
        *paths: StrPath | DataFrame,
        language: str | None = None,
        genre: str | None = None,
        reference: bool | None = None,
        replace: bool = False,
        prune: bool = False,
        dry_run: bool = False,
        reading: "ReadOptions | None" = None,
        linking: LinkOptions | None = None,
        scheduler: str | None = None,
    ) -> Changes:
        """Add or update the documents in files and folders, and link them.

        An input that is refused raises nothing: it is in `Changes.refused`, and the rest go in.

        Args:
            paths: Files and folders, or data frames, whose rows are read as a table's are.
            language: The language of all the texts, such as `en`. By default it is detected.
            genre: The kind of all the texts, such as `reviews`.
            reference: Whether these are reference texts, which show what is usual and are in no
                link or cluster. By default a stored document keeps its role.
            replace: Let another text replace the stored one that has its id, and let removed
                documents come back. By default both texts are kept, and removed ones stay out.
            prune: Remove the documents whose files, under these paths, are gone, and those that
                would now be split into messages or left out.
            dry_run: Only say what would happen.
            reading: How the files are read.
            linking: How the corpus is linked from now on.
            scheduler: The address of a Dask scheduler to run the heavy stages on, or `local`.

        Example:
            changes = corpus.ingest("letters/", "posts.csv", language="en")
        """
        from authclust.updates import ingest

        stated = ingest.stated(language, genre, reference=reference, replace=replace)
        files = [Path(path) for path in paths if not is_frame(path)]
        rows = [row for frame in paths if is_frame(frame) for row in rows_of(frame)]
        if files and rows:
            raise UsageError("Ingest files and data frames in separate calls.")
        options = linking or LinkOptions()
        with on_scheduler(scheduler):
            found = ingest.from_memory(rows, reading) if rows else ingest.from_files(files, reading)
            changes = ingest.ingest(
                self.name,
                found,
                stated,
                options,
                paths=files,
                sidecar=reading,
                prune=prune,
                dry_run=dry_run,
            )
        if not dry_run:
            audit.record_upload(self.name, changes)
        return changes

    @_connected
    def add(
        self,
        documents: Iterable[Document | Mapping[str, Any]] | DataFrame,
        *,
        reference: bool | None = None,
        replace: bool = False,
        reading: "ReadOptions | None" = None,
        linking: LinkOptions | None = None,
        scheduler: str | None = None,
    ) -> Changes:
        """Add or update documents that are in memory, and link them.

        Args:
            documents: `Document`s; or dictionaries or a data frame, read as a table's rows are.
            reference: Whether these are reference texts, as in `ingest`.
            replace: Let another text replace the stored one that has its id, as in `ingest`.
            reading: For rows, which columns hold the text and the id, if that is not obvious.
            linking: How the corpus is linked from now on.
            scheduler: The address of a Dask scheduler to run the heavy stages on, or `local`.

        Example:
            corpus.add([Document("note-1", "A text from memory.", metadata={"account": "ann"})])
        """
        from authclust.updates import ingest

        stated = ingest.stated(reference=reference, replace=replace)
        options = linking or LinkOptions()
        with on_scheduler(scheduler):
            items = list(rows_of(documents) if is_frame(documents) else documents)
            found = ingest.from_memory(items, reading)
            by_name = all(isinstance(item, Document) for item in items)
            changes = ingest.ingest(
                self.name, found, stated, options, sidecar=reading, by_name=by_name
            )
        audit.record_upload(self.name, changes)
        return changes

    @_connected
    def prepare(self, *, by: str | None = None) -> None:
        """Make now what the first search, or the first question about groups, would make.

        Args:
            by: The metadata field whose groups to compare; every later change keeps them current.
                Without it, the texts of all corpora on the server are indexed for `search`.

        Example:
            corpus.prepare(by="account")
        """
        if by is None:
            text_index.prepare()
        else:
            listing.by_field(self.name, by, None, lambda _: None, warnings=False)

    @_connected
    def forget_groups(self, by: str) -> None:
        """Stop keeping a field's groups. Verdicts, watches or own links raise `ConflictError`.

        Args:
            by: The metadata field.

        Example:
            corpus.forget_groups("subject")
        """
        from authclust.updates import upkeep

        upkeep.forget_groups(self.name, by)

    @_connected
    def info(self) -> CorpusInfo:
        """The corpus's size, options and state.

        Example:
            print(corpus.info().documents)
        """
        return read(self.name, listing.info)

    @_connected
    def fields(self) -> list[str]:
        """The names of the metadata fields that any document has.

        Example:
            assert "account" in corpus.fields()
        """
        return read(self.name, View.metadata_fields)

    @_connected
    def documents(
        self,
        *,
        where: Mapping[str, MetadataValue] | None = None,
        ids: Collection[str] | None = None,
        limit: int | None = None,
        after: str | None = None,
    ) -> Page[DocumentInfo]:
        """The documents, without their texts, in the order of their ids.

        Args:
            where: Only those whose metadata has these values, which are compared as text. A month
                such as `2024-03`, a day or a minute matches every time within it.
            ids: Only those with these ids.
            limit: The most to return. By default there is no limit.
            after: The `next` of the page before.

        Example:
            page = corpus.documents(where={"account": "ann"}, limit=50)
        """
        return document_queries.documents(self.name, Paging(limit, after), where=where, ids=ids)

    @_connected
    def search(
        self,
        words: str,
        *,
        where: Mapping[str, MetadataValue] | None = None,
        limit: int | None = None,
        after: str | None = None,
    ) -> Page[SearchHit]:
        """The documents that have all the words, best match first, each with an excerpt.

        Args:
            words: Whole words, in any case. Double quotes make a phrase, and nothing else is
                syntax. A blank search finds every document, in the order of their ids.
            where: Only documents whose metadata has these values, as in `documents`.
            limit: The most to return.
            after: The `next` of the page before.

        Example:
            hits = corpus.search('"it would appear" council', limit=20)
        """
        hits = document_queries.search(self.name, words, Paging(limit, after), where=where)
        audit.record("search" if words.strip() else "read", self.name, [hit.id for hit in hits])
        return hits

    @_connected
    def concordance(
        self, phrase: str, *, by: str | None = None, limit: int | None = 200
    ) -> "Concordance":
        """Each use of a word, a mark or a phrase in its context, and how often it is used.

        Args:
            phrase: It is found as whole words, in any case and with any spacing.
            by: A metadata field, to give a rate for each of its values.
            limit: The most lines to return, or `None` for all. The counts are always whole.

        Example:
            for own in corpus.concordance("upon", by="author").rates:
                print(own.group, own.per_thousand)
        """
        from authclust.analysis.concordance import concordance

        listing.check_limits(min_score=0, top=limit)
        found = read(self.name, lambda view: concordance(view, phrase, by, limit))
        audit.record("search", self.name, sorted({use.id for use in found.lines}))
        return found

    @_connected
    def features(
        self, file: StrPath | None = None, *, by: str | None = None, words: int = 300
    ) -> "FeatureTable":
        """The relative frequencies of the commonest words, with a row for each document.

        Args:
            file: A CSV file to write them to.
            by: A metadata field, to have a row for each of its values.
            words: How many words.

        Example:
            frame = corpus.features(by="author", words=100).to_frame()
        """
        from authclust.analysis.features import features
        from authclust.outputs.export import write_features

        table = read(self.name, lambda view: features(view, by, words))
        if file is not None:
            write_features(table, Path(file))
        audit.record("export", self.name, by=by, format="features")
        return table

    @_connected
    def show(self, id: str) -> StoredDocument:
        """One document whole, with what was left out of it.

        Args:
            id: The document's id.

        Example:
            print(corpus.show("letter-01.txt").text)
        """
        document = read(self.name, lambda view: view.document(id))
        audit.record("read", self.name, [id])
        return document

    @_connected
    def groups(
        self,
        by: str,
        *,
        matching: str = "",
        values: Collection[str] | None = None,
        limit: int | None = None,
        after: str | None = None,
    ) -> Page[GroupInfo]:
        """The groups of documents that a metadata field makes, in the order of their values.

        Args:
            by: The field.
            matching: Only the groups whose value contains this, in any case.
            values: Only the groups with these values.
            limit: The most to return.
            after: The `next` of the page before.

        Example:
            accounts = corpus.groups("account")
        """
        paging = Paging(limit, after)
        return link_queries.groups(self.name, by, paging, matching=matching, values=values)

    @_connected
    def clusters(
        self,
        *,
        method: str | None = None,
        min_score: float = 0,
        by: str | None = None,
        authors: int | None = None,
        containing: str | None = None,
        limit: int | None = None,
        after: str | None = None,
    ) -> Page[list[str]]:
        """The ids in each cluster, largest cluster first. A lone document is a cluster of one.

        Args:
            method: The linking method. By default it is the corpus's first.
            min_score: Only links that score at or above this join a cluster.
            by: A metadata field. Its groups are clustered, and its values take the place of ids.
            authors: Cut into exactly so many clusters, if you know the number. Verdicts hold.
            containing: Only the cluster of this id.
            limit: The most clusters to return.
            after: The `next` of the page before.

        Example:
            sure = [ids for ids in corpus.clusters(min_score=0.9) if len(ids) > 1]
        """
        return link_queries.clusters(
            self.name,
            Paging(limit, after),
            method=method,
            min_score=min_score,
            by=by,
            authors=authors,
            containing=containing,
        )

    @_connected
    def links(
        self,
        id: str | None = None,
        *,
        method: str | None = None,
        top: int | None = None,
        min_score: float = 0,
        since: date | None = None,
        by: str | None = None,
        among: Collection[str] | None = None,
        undecided: bool = False,
        best: bool = False,
        limit: int | None = None,
        after: str | None = None,
    ) -> Page[Link]:
        """The stored links, best first, each with what verdicts say of its pair.

        Args:
            id: Only this document's links.
            method: The linking method. By default it is the corpus's first.
            top: Only the best so many, over all pages.
            min_score: Only links that score at or above this.
            since: Only the links of documents that were added from this day or time on.
            by: A metadata field. Its groups' links are listed, with values in place of ids.
            among: Only links that have both ends among these ids.
            undecided: Leave out the pairs that verdicts decide, which gives a queue to review.
            best: With `by`, list each group once, as `document1`, with its best match.
            limit: The most links in a page.
            after: The `next` of the page before.

        Example:
            for link in corpus.links(by="account", undecided=True, top=10):
                print(link.document1, link.document2, link.score)
        """
        return link_queries.links(
            self.name,
            id,
            Paging(limit, after),
            method=method,
            top=top,
            min_score=min_score,
            since=since,
            by=by,
            among=among,
            undecided=undecided,
            best=best,
        )

    @_connected
    def changes(
        self,
        *,
        by: str | None = None,
        since: int | date | Literal["ingest"] | None = None,
        limit: int | None = None,
        after: str | None = None,
    ) -> Page[ScoreChange]:
        """The pairs whose scores are new, have risen or have fallen, by the default method.

        A pair is listed if it scores 0.2 or more before or after, and has moved by 0.05 or across
        0.5. The pairs of watched groups come first, then the highest scores, and the pairs that
        verdicts decide come last.

        Args:
            by: A metadata field, to list pairs of its groups.
            since: A revision, from `info()`, to list what changed after it; a day or time; or
                `ingest`, for the last addition of texts and all that has followed it.
                By default, what the last ingest, removal or relink changed is listed.
            limit: The most to return.
            after: The `next` of the page before.

        Example:
            news = corpus.changes(by="account", since=datetime.date(2026, 3, 31))
        """
        return link_queries.changes(self.name, Paging(limit, after), by=by, since=since)

    @_connected
    def watch(self, *values: str, by: str) -> None:
        """Have these groups' new matches listed first by `changes`, and after each ingest.

        Args:
            values: Values of the field, such as the names of accounts.
            by: The metadata field. Its groups are compared now, if they have not been.

        Example:
            corpus.watch("ann", by="account")
        """
        from authclust.updates import upkeep

        upkeep.watch(self.name, by, values, watching=True)

    @_connected
    def unwatch(self, *values: str, by: str) -> None:
        """Stop watching these groups.

        Args:
            values: Values of the field that are being watched.
            by: The metadata field.

        Example:
            corpus.unwatch("ann", by="account")
        """
        from authclust.updates import upkeep

        upkeep.watch(self.name, by, values, watching=False)

    @_connected
    def watched(self, *, by: str | None = None) -> dict[str, list[str]]:
        """The values that are being watched, by their field.

        Args:
            by: Only this metadata field's.

        Example:
            assert corpus.watched(by="account") == {"account": ["ann"]}
        """
        return read(self.name, lambda view: link_queries.watched(view, by))

    @_connected
    def shared_text(
        self, *, by: str | None = None, limit: int | None = None, after: str | None = None
    ) -> Page[SharedText]:
        """The copies and shared passages, which count as no evidence of style.

        Args:
            by: A metadata field, to list the text that its groups share.
            limit: The most to return.
            after: The `next` of the page before.

        Example:
            copies = [pair for pair in corpus.shared_text() if pair.copy]
        """
        paging = Paging(limit, after)
        if by is not None:
            return paging.cut(listing.by_field(self.name, by, None, GroupView.shared_text))
        return paging.cut(read(self.name, View.shared_text))

    @_connected
    def explain(
        self,
        id1: "Question",
        id2: str,
        *,
        by: str | None = None,
        without: Sequence[str] = (),
        **case: "Unpack[CaseOptions]",
    ) -> "Explanation":
        """Each method's score for a pair, and the evidence for and against one author.

        Args:
            id1: A document's id. With `by`, it is a value of that field if there is one so named,
                and otherwise a questioned text: a stored id, a file or a `Document`.
            id2: The other document's id or, with `by`, a value of that field.
            by: A metadata field, such as the one that names accounts or known authors.
            without: For a questioned text, the values that name nobody, as in `identify`.
            case: For a questioned text, the assumptions and options that `identify` takes.

        Example:
            corpus.explain("letter-01.txt", "letter-08.txt").summary
            corpus.explain("disputed.txt", "Madison", by="author").style.rates
        """
        from authclust.analysis.attribution import Case
        from authclust.analysis.explaining import explain

        found = explain(self.name, id1, id2, Case(questioned=id1, by=by, without=without, **case))
        if found.questioned:
            audit.record("read", self.name, self._stored(id1), authors=by, candidate=id2)
        else:
            audit.record("read", self.name, [side.id for side in found.sides], by=by)
        return found

    @_connected
    def identify(
        self,
        *questioned: "Question",
        by: str | None = None,
        without: Sequence[str] = (),
        closed: bool = False,
        prior_none: float | None = None,
        threshold: float | None = None,
        together: bool = False,
        language: str | None = None,
        genre: str | None = None,
        top: int = 10,
        reading: "ReadOptions | None" = None,
    ) -> "Identification":
        """Rank who may have written some texts, with a likelihood ratio for each candidate.

        Nothing is stored. A stored text is hidden from its own author's known texts.

        Args:
            questioned: Stored ids, files, folders or documents, or lists or data frames of them.
            by: The metadata field that names the known authors. Without it, the candidates are
                the stored documents.
            without: Values of that field that name nobody, such as `unknown`.
            closed: Assume that one of the known authors is the writer.
            prior_none: The probability, beforehand, that none of them is. By default it is 0.5.
            threshold: A candidate is named only above this probability. By default it is 0.8 for
                a known author and 0.5 for a document.
            together: Assume that the texts have one writer, and give one answer for them all.
            language: The language of the texts that are not stored. By default it is detected.
            genre: The kind of the questioned texts, to compare with the known texts' genres.
            top: How many candidates to list for each text.
            reading: How the files are read.

        Example:
            for text in corpus.identify("letters/", by="author").texts:
                print(text.id, text.named, text.candidates[0].likelihood_ratio)
        """
        from authclust.analysis.attribution import Case, identify

        case = Case(
            questioned=questioned,
            by=by,
            without=without,
            closed=closed,
            prior_none=prior_none,
            threshold=threshold,
            together=together,
            language=language,
            genre=genre,
            reading=reading,
        )
        found = identify(self.name, case, top)
        stored = self._stored(case.questioned)
        audit.record("question", self.name, stored, authors=by, texts=len(found.texts))
        return found

    @_connected
    def validate(
        self,
        *,
        by: str,
        without: Sequence[str] = (),
        like: "Question" = (),
        **case: "Unpack[CaseOptions]",
    ) -> "Validation":
        """Measure `identify`'s ratios and errors, and those of links, on the known authors.

        Args:
            by: The metadata field that names the known authors.
            without: Values of that field that name nobody, such as `unknown`.
            like: Questioned texts, as `identify` takes them. The trials get their lengths and
                their genre.
            case: `closed`, `prior_none`, `threshold`, `together`, `language`, `genre` and
                `reading`, as in `identify`.

        Example:
            print(corpus.validate(by="author", like="letters/").ratios.cllr)
        """
        from authclust.analysis.attribution import Case, validate

        found = validate(self.name, Case(questioned=like, by=by, without=without, **case))
        audit.record("validate", self.name, self._stored(like), authors=by)
        return found

    @_connected
    def scores(
        self, ids: Sequence[str] = (), *, method: str | None = None, by: str | None = None
    ) -> "ScoreMatrix":
        """The score of every pair, stored as a link or not, for up to 2,000 documents or groups.

        Args:
            ids: The rows and columns, in this order. By default they are all but reference texts.
            method: The linking method. By default it is the corpus's first.
            by: A metadata field. Its groups are scored, and its values take the place of ids.

        Example:
            frame = corpus.scores().to_frame()
        """
        from authclust.analysis.scores import scores

        found = scores(self.name, ids, method=method, by=by)
        audit.record("export", self.name, found.ids, by=by, format="scores")
        return found

    @_connected
    def plot(
        self,
        kind: "Kind",
        file: StrPath | None = None,
        *,
        questioned: "Question" = (),
        by: str | None = None,
        without: Sequence[str] = (),
        colour: str | None = None,
        method: str | None = None,
        words: int | None = None,
        ids: Sequence[str] = (),
        cluster: str | None = None,
        sample: int | None = None,
        window: int | None = None,
        step: int | None = None,
        **case: "Unpack[CaseOptions]",
    ) -> "Plot":
        """Draw a plot, which a notebook shows. A tree or a map holds up to 1,000 texts.

        Args:
            kind: `dendrogram`, `map` or `consensus`, of the texts; `rolling`, which follows the
                likelihood ratios through a questioned text; or `tippett`, of a validation.
            file: An `.svg`, `.png` or `.pdf` file to write.
            questioned: Texts as `identify` takes them. A tree or a map marks them, `rolling` goes
                through them, and `tippett` matches its trials to them.
            by: The metadata field that names the known authors. `rolling` and `tippett` need it.
            without: Values of that field to leave out.
            colour: A metadata field, or `cluster`, `genre` or `language`. By default it is `by`,
                or else the cluster.
            method: A linking method, whose scores are drawn, or `delta` for Cosine Delta. By
                default it is the corpus's first; but it is `delta` for `consensus`, with `words`,
                and with questioned texts that are not stored.
            words: How many of the commonest words Cosine Delta compares. By default it is 300.
            ids: Draw only these documents.
            cluster: Draw only the cluster of this document.
            sample: Draw a fixed sample of so many documents.
            window: The words in each window of `rolling`. By default it is the fewest at which
                trials on the known texts are nine tenths right, and at most a third of the text.
            step: The words from each window to the next.
            case: `closed`, `prior_none`, `together`, `language`, `genre` and `reading`, as in
                `identify`.

        Example:
            corpus.plot("rolling", "joint.png", questioned="joint.txt", by="author")
        """
        from authclust.analysis.attribution import Case
        from authclust.outputs.plots import PlotOptions, plot

        options = PlotOptions(
            colour=colour,
            method=method,
            words=words,
            ids=ids,
            cluster=cluster,
            sample=sample,
            window=window,
            step=step,
        )
        asked = Case(questioned=questioned, by=by, without=without, **case)
        drawn = plot(self.name, kind, None if file is None else Path(file), asked, options)
        stored = self._stored([asked.questioned, ids])
        audit.record("plot", self.name, stored, kind=kind, cluster=cluster)
        return drawn

    @_connected
    def report(
        self,
        file: StrPath,
        *,
        method: str | None = None,
        by: str | None = None,
        cluster: str | None = None,
        min_score: float = 0,
        ids: Sequence[str] = (),
        identify: "Question" = (),
        validate: str | None = None,
        without: Sequence[str] = (),
        top: int = 20,
        examiner: str = "",
        opinion: str = "",
        **case: "Unpack[CaseOptions]",
    ) -> None:
        """Write the findings as one HTML file, which loads nothing and prints.

        Args:
            file: Where to write.
            method: The linking method. By default it is the corpus's first.
            by: A metadata field, to report on its groups. With `identify`, it names the known
                authors, and the result is validated on them.
            cluster: Name and quote only the members of this id's cluster.
            min_score: Only links that score at or above this join a cluster.
            ids: Name and quote only these.
            identify: Questioned texts, as `identify` takes them. The report is built round them.
            validate: A field that names known authors, to add all of `validate`'s error rates.
            without: Values of those fields that name nobody, such as `unknown`.
            top: How many of the strongest links to explain, from 1 to 500. As many comparisons of
                questioned texts are explained too.
            examiner: With `identify`, who is to sign the statement that opens the report.
            opinion: The examiner's own words for that statement, as text.
            case: `closed`, `prior_none`, `threshold`, `together`, `language`, `genre` and
                `reading`, as in `identify`.

        Example:
            corpus.report("case.html", by="author", identify="letters/")
        """
        from authclust.analysis.attribution import Case
        from authclust.outputs.report import Request, report

        request = Request(
            method=method,
            by=by,
            cluster=cluster,
            min_score=min_score,
            ids=(ids,) if isinstance(ids, str) else tuple(ids),
            validate=validate,
            top=top,
            examiner=" ".join(examiner.split()),
            opinion=opinion.replace("\r\n", "\n").strip(),
            case=Case(questioned=identify, by=by or validate, without=without, **case),
        )
        report(self.name, Path(file), request)
        if questioned := request.case.questioned:
            audit.record("question", self.name, self._stored(questioned), authors=by)
        audit.record("report", self.name, request.ids, by=by, cluster=cluster)

    @_connected
    def export(
        self,
        folder: StrPath,
        *,
        method: str | None = None,
        format: Literal["pan", "csv", "xlsx", "graphml"] = "pan",
        min_score: float = 0,
        by: str | None = None,
        authors: int | None = None,
    ) -> list[Path]:
        """Write one method's clusters and links, and return the files.

        Args:
            folder: Where to write them.
            method: The linking method. By default it is the corpus's first.
            format: PAN's two JSON files, CSV tables, an Excel workbook or a GraphML graph.
            min_score: Only links that score at or above this count.
            by: A metadata field, to export its groups.
            authors: Cut into exactly so many clusters, if you know the number. Verdicts hold.

        Example:
            corpus.export("answers/", format="csv")
        """
        from authclust.outputs.export import export

        listing.check_limits(min_score=min_score, authors=authors)
        files = export(
            self.name,
            Path(folder),
            method=method,
            format=format,
            min_score=min_score,
            by=by,
            authors=authors,
        )
        audit.record("export", self.name, by=by, format=format)
        return files

    @_connected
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
        """Record what is known of a pair. The clusters obey it at once, and no score changes.

        A verdict that contradicts earlier ones raises `ConflictError`.

        Args:
            kind: `same` or `different`; or `clear`, which withdraws the pair's verdict.
            id1: One document's id.
            id2: The other's.
            note: How it is known.
            who: Who gives the verdict. By default it is the user's login name.
            by: A metadata field, of which the two are then values.

        Example:
            corpus.verdict("same", "a.txt", "b.txt", note="Both are signed.")
        """
        from authclust.updates import verdicts

        given = verdicts.record(self.name, kind, (id1, id2), note=note, who=who, by=by)
        audit.record("verdict", self.name, [id1, id2], kind=kind, by=by, who=given.by)
        return given

    @_connected
    def undo_verdict(
        self, id1: str, id2: str, *, who: str | None = None, by: str | None = None
    ) -> Verdict:
        """Undo a person's last verdict on a pair, and return the verdict that then holds.

        Args:
            id1: One document's id.
            id2: The other's.
            who: Whose verdict to undo. By default it is that of the user's login name or, if there
                is none, the last.
            by: A metadata field, of which the two are then values.

        Example:
            corpus.undo_verdict("a.txt", "b.txt")
        """
        from authclust.updates import verdicts

        holding = verdicts.undo(self.name, (id1, id2), who=who, by=by)
        audit.record("undo-verdict", self.name, [id1, id2], by=by, who=who)
        return holding

    @_connected
    def apply_verdicts(self) -> bool:
        """Put in force the verdicts that were recorded or deleted in Neo4j Browser.

        It returns whether there were any. If there are none, it is one cheap read.

        Example:
            corpus.apply_verdicts()
        """
        if self.name not in with_unapplied_verdicts():
            return read(self.name, lambda _: False)  # refuses a corpus that does not exist
        from authclust.updates import verdicts

        recorded = verdicts.apply(self.name)
        for by, one in recorded:
            ids = [one.document1, one.document2]
            audit.record(
                "verdict", self.name, ids, kind=one.kind, by=by, who=one.by, made="in Neo4j"
            )
        if not recorded:
            audit.record("undo-verdict", self.name, made="in Neo4j")
        return True

    @_connected
    def verdicts(
        self, *, by: str | None = None, limit: int | None = None, after: str | None = None
    ) -> Page[Verdict]:
        """Every verdict ever given, oldest first.

        Args:
            by: A metadata field, to list the verdicts on its groups.
            limit: The most to return.
            after: The `next` of the page before.

        Example:
            in_force = [v for v in corpus.verdicts() if v.state == "current"]
        """
        paging = Paging(limit, after)
        if by is not None:
            return paging.cut(listing.by_field(self.name, by, None, GroupView.verdict_history))
        return paging.cut(read(self.name, View.verdict_history))

    @_connected
    def disagreements(
        self, *, by: str | None = None, limit: int | None = None, after: str | None = None
    ) -> Page[Disagreement]:
        """The pairs on which two people's latest verdicts differ. The later verdict holds.

        Args:
            by: A metadata field, to list the pairs of its groups.
            limit: The most to return.
            after: The `next` of the page before.

        Example:
            for pair in corpus.disagreements():
                print([(verdict.by, verdict.kind) for verdict in pair.verdicts])
        """
        return link_queries.disagreements(self.name, Paging(limit, after), by=by)

    @_connected
    def store_links(
        self,
        method: str,
        links: Iterable[tuple[str, str, float]],
        *,
        threshold: float = 0.5,
        by: str | None = None,
    ) -> None:
        """Store your own scored pairs as a method, which can then be listed and exported.

        Args:
            method: A name for it.
            links: Two ids and a score from 0 to 1, for each pair.
            threshold: Pairs that score at or above this join a cluster.
            by: A metadata field, of which the ids are then values.

        Example:
            corpus.store_links("mine", [("a.txt", "b.txt", 0.8)])
        """
        from authclust.updates import upkeep

        upkeep.store_links(self.name, method, links, threshold, by)
        audit.record("store-links", self.name, method=method, by=by)

    @_connected
    def remove(self, *ids: str) -> None:
        """Remove documents. Their verdicts lapse, and they stay out if their files come again.

        Args:
            ids: The documents' ids. If one is unknown, none is removed.

        Example:
            corpus.remove("a.txt", "b.txt")
        """
        from authclust.updates import upkeep

        upkeep.remove(self.name, ids)
        audit.record("remove", self.name, sorted(set(ids)))

    @_connected
    def relink(
        self,
        linking: LinkOptions | None = None,
        *,
        forget_groups: bool = False,
        scheduler: str | None = None,
    ) -> Changes:
        """Link everything anew, as one ingest of all the documents would.

        Args:
            linking: How the corpus is linked from now on.
            forget_groups: Stop keeping the groups that `by` has made, unless they have verdicts.
            scheduler: The address of a Dask scheduler to run the heavy stages on, or `local`.

        Example:
            corpus.relink(LinkOptions(neighbours="all"))
        """
        from authclust.updates import upkeep

        with on_scheduler(scheduler):
            changes = upkeep.relink(
                self.name, linking or LinkOptions(), forget_groups=forget_groups
            )
        audit.record("relink", self.name)
        return changes

    @_connected
    def backup(self, file: StrPath) -> None:
        """Save the texts, metadata, verdicts, history, options and audit log, for `restore`.

        Args:
            file: Where to write. Only an earlier backup of this corpus is replaced.

        Example:
            corpus.backup("case-7.jsonl.gz")
        """
        from authclust.outputs.backup.saving import backup

        backup(self.name, Path(file))
        audit.record("backup", self.name)

    @_class_or_instance
    def restore(
        self: "Corpus | type[Corpus]",
        file: StrPath,
        *,
        name: str | None = None,
        connection: Connection | None = None,
    ) -> "Corpus":
        """Rebuild a backup as a new corpus.

        Args:
            file: The backup.
            name: The new corpus's name. By default it is that of the `Corpus` on which this is
                called or, on the class, the one that it had.
            connection: The server to use.

        Example:
            copy = Corpus.restore("case-7.jsonl.gz", name="case-7-copy")
        """
        from authclust.outputs.backup.restoring import load, restore

        saved = load(Path(file))
        corpus = (
            self if isinstance(self, Corpus) else Corpus(saved.header.name, connection=connection)
        )
        corpus = Corpus(
            corpus.name if name is None else name,
            connection=connection or corpus._connection,
            read_only=corpus._read_only,
            timeout=corpus._timeout,
        )
        _connected(lambda target: restore(target.name, saved))(corpus)
        return corpus

    @_connected
    def drop(self) -> None:
        """Delete the corpus for good, with the roles in it. Its entries stay in the audit log.

        Example:
            Corpus("demo").drop()
        """
        from authclust.updates import upkeep

        audit.record("drop", self.name, uid=upkeep.drop(self.name))

    @_connected
    def grant(self, user: str, role: Role | Literal["none"]) -> None:
        """Set a user's role in the corpus. The service obeys it from the next request on.

        Args:
            user: A name from `add_user`.
            role: A `viewer` reads and questions texts. An `editor` also adds texts and gives
                verdicts. An `owner` also grants roles and deletes. `none` takes the role away.

        Example:
            corpus.grant("ann", "editor")
        """
        roles.grant(self.name, user, role)

    @_connected
    def roles(self) -> dict[str, Role]:
        """The role of each user who has one in the corpus.

        Example:
            assert corpus.roles()["ann"] == "editor"
        """
        return read(self.name, roles.of)

    @_connected
    def audit(
        self,
        *,
        since: date | None = None,
        user: str | None = None,
        action: str | None = None,
        limit: int | None = None,
        after: str | None = None,
    ) -> Page[AuditEntry]:
        """The corpus's entries in the audit log, newest first.

        Args:
            since: Only those from this day or time on.
            user: Only this user's.
            action: Only those of one kind, such as `export`.
            limit: The most to return. With a filter, a page that is not the last may have fewer.
            after: The `next` of the page before.

        Example:
            readers = {entry.user for entry in corpus.audit(action="read")}
        """
        uid = read(self.name, lambda view: view.head.uid)
        return log.listed(Paging(limit, after), uid=uid, since=since, user=user, action=action)

    def _stored(self, questioned: object) -> list[str]:
        """The stored ids among questioned texts. The log must not name the others."""
        if not (given := _strings(questioned)):
            return []
        return read(self.name, lambda view: [found["id"] for found in view.properties(given, ())])


def _strings(given: object) -> list[str]:
    if isinstance(given, list | tuple):
        return [text for item in given for text in _strings(item)]
    # A file's name may hold bytes that are no text, and that Neo4j cannot be sent.
    return [str(given)] if isinstance(given, str) and given == safe(given) else []


def corpora(*, connection: Connection | None = None, read_only: bool = False) -> Page[CorpusInfo]:
    """Describe every corpus on a server, in the order of their names.

    Args:
        connection: The server to use. By default it is `Connection.default()`.
        read_only: Never write to the graph, even to mend or migrate a corpus.

    Example:
        names = [info.name for info in corpora()]
    """
    found = Page[CorpusInfo]()
    with using(connection, read_only=read_only):
        for name in corpus_names(connect()):
            with suppress(NotFoundError):  # dropped since it was listed
                found.append(read(name, listing.info))
    return found
