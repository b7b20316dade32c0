"""Any mixture of ingests, edits, verdicts, removals and backups, against a plain model of them."""

import tempfile
import uuid
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from authclust import ConflictError, Corpus, LinkOptions, NotFoundError, ReadOptions
from tests.corpora import written
from tests.updates.test_keeping import save

PICK = st.integers(0, 99)
ROWS = 4


@dataclass(eq=False)
class Post:
    text: str
    account: str
    corrected: str | None = None
    stored: bool = False
    removed: bool = False


@dataclass
class Judged:
    kind: str
    posts: tuple[Post, Post]
    texts: tuple[str, str]
    acts: bool = True


class Casework(RuleBasedStateMachine):
    """One export, which is saved over every day with its rows numbered from 1."""

    def __init__(self):
        super().__init__()
        self.scratch = tempfile.TemporaryDirectory()
        self.folder = Path(self.scratch.name)
        self.corpus = Corpus(f"test-{uuid.uuid4().hex[:12]}")
        self.posts, self.today, self.verdicts = [], [], []

    def teardown(self):
        with suppress(NotFoundError):
            self.corpus.drop()
        self.scratch.cleanup()

    def ingest(self, **options):
        rows = [
            {"id": row, "text": post.text, "account": post.account}
            for row, post in enumerate(self.today, 1)
        ]
        table, quick = save(self.folder / "export.csv", rows), LinkOptions(methods=["spatium"])
        changes = self.corpus.ingest(table, language="en", linking=quick, **options)
        assert not (changes.refused or changes.removed)
        assert len(changes.kept_out) == sum(post.removed for post in self.today)
        for post in self.today:
            post.stored = not post.removed

    def ids(self):
        """Each stored post's id, which is found by its text."""
        by_text = {self.corpus.show(d.id).text: d.id for d in self.corpus.documents()}
        return {post: by_text[post.text] for post in self.posts if post.stored}

    def pick(self, number, posts):
        stored = [post for post in posts if post.stored]
        return stored[number % len(stored)] if stored else None

    @initialize()
    def first_day(self):
        self.next_day()

    @rule()
    def next_day(self):
        numbers = range(len(self.posts), len(self.posts) + ROWS)
        self.today = [Post(written(number, 0, 40), f"u{number}") for number in numbers]
        self.posts += self.today
        self.ingest()

    @rule()
    def ingest_again(self):
        self.ingest()

    @rule(number=PICK)
    def edit(self, number):
        if post := self.pick(number, self.today):
            post.text += " A further remark."
            self.ingest()

    @rule(number=PICK)
    def correct(self, number):
        if post := self.pick(number, self.today):
            post.corrected = f"corrected {number}"
            row = {"id": self.today.index(post) + 1, "account": post.corrected}
            self.ingest(reading=ReadOptions(metadata=save(self.folder / "side.csv", [row])))

    @rule(first=PICK, second=PICK, kind=st.sampled_from(["same", "different"]))
    def judge(self, first, second, kind):
        one = self.pick(first, self.posts)
        if other := self.pick(second, [post for post in self.posts if post is not one]):
            with suppress(ConflictError):
                ids = self.ids()
                self.corpus.verdict(kind, ids[one], ids[other], note=str(len(self.verdicts)))
                for earlier in self.verdicts:
                    earlier.acts &= {*earlier.posts} != {one, other}
                self.verdicts.append(Judged(kind, (one, other), (one.text, other.text)))

    @precondition(lambda self: self.verdicts)
    @rule(number=PICK, judged=st.booleans())
    def remove(self, number, judged):
        if post := self.pick(number, self.verdicts[-1].posts if judged else self.today):
            self.corpus.remove(self.ids()[post])
            post.stored, post.removed = False, True

    @rule()
    def restore_a_backup(self):
        file, old = self.folder / f"{self.corpus.name}.gz", self.corpus
        old.backup(file)
        self.corpus = Corpus(f"test-{uuid.uuid4().hex[:12]}").restore(file)
        assert self.corpus.verdicts() == old.verdicts()
        assert self.corpus.documents() == old.documents()
        assert self.corpus.changes(since=0) == old.changes(since=0)
        old.drop()

    @invariant()
    def nothing_is_lost_and_only_verdicts_on_present_texts_act(self):
        ids, documents = self.ids(), {d.id: d for d in self.corpus.documents()}
        assert len(documents) == len(ids)
        for post, id_ in ids.items():
            assert documents[id_].metadata["account"] == (post.corrected or post.account)
        history = {int(verdict.note): verdict for verdict in self.corpus.verdicts()}
        assert len(history) == len(self.verdicts)
        for number, given in enumerate(self.verdicts):
            intact = tuple(post.stored and post.text for post in given.posts) == given.texts
            state = "replaced" if not given.acts else "current" if intact else "lapsed"
            assert history[number].state == state or (not intact and history[number].cause)
            assert (history[number].state == "current") == (state == "current")
            if state == "current":
                clusters = {documents[ids[post]].cluster for post in given.posts}
                assert len(clusters) == (1 if given.kind == "same" else 2)


def test_nothing_goes_unless_it_is_asked_for(server):
    run_state_machine_as_test(
        seed(0)(Casework),
        settings=settings(
            max_examples=8,
            stateful_step_count=14,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        ),
    )
