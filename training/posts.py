"""Draw authors' texts from mail, forums, chat and reviews, as an investigator might gather them."""

from collections import defaultdict
from collections.abc import Sequence

from authclust.tuning.sampling import Pool, Sampler, pool_of
from training.sources import Post

_MESSAGE_WORDS = 15
"""A source whose median text is shorter is one of single messages, which are mostly joined."""


class Posts:
    """One source's posts."""

    def __init__(self, posts: Sequence[Post]) -> None:
        self._posts = sorted(posts, key=lambda post: post.date or "")
        self._words = [len(post.text.split()) for post in self._posts]
        self._are_messages = sorted(self._words)[len(posts) // 2] < _MESSAGE_WORDS
        self.authors = len({post.author for post in posts})

    def pool(self, size: int, sampler: Sampler) -> Pool:
        """Return a pool to draw about `size` texts from.

        Mostly no two of its texts share a thread. Otherwise it is of whole threads, one topic or
        one period, so that strangers share a subject and must not be taken for one author.
        """
        if self._are_messages and sampler.chance(0.85):
            return self._joined(round(sampler.between(3, 20)), sampler)
        least = 0 if self._are_messages else sampler.random.choice([0, 25, 25, 40])
        posts = [
            post for post, words in zip(self._posts, self._words, strict=True) if words >= least
        ]
        way, wanted = sampler.random.random(), round(size * sampler.between(1.5, 6))
        if way < 0.12:
            start = sampler.random.integers(max(len(posts) - wanted, 1))
            posts = posts[start : start + wanted]
        elif way < 0.3:
            posts = _by_subject(posts, wanted, sampler)
        else:
            shuffled = enumerate(posts[at] for at in sampler.random.permutation(len(posts)))
            posts = list({post.thread or at: post for at, post in shuffled}.values())
        return pool_of((post.text, post.author) for post in posts)

    def _joined(self, count: int, sampler: Sampler) -> Pool:
        authors = pool_of((post.text, post.author) for post in self._posts)
        shuffled = ([own[at] for at in sampler.random.permutation(len(own))] for own in authors)
        return [
            ["\n".join(own[at : at + count]) for at in range(0, len(own), count)]
            for own in shuffled
        ]


def _by_subject(posts: Sequence[Post], wanted: int, sampler: Sampler) -> list[Post]:
    """Take whole threads, or else topics, until there are enough posts. Long ones come first."""
    subjects = defaultdict(list)
    for post in posts:
        subjects[post.thread or post.topic].append(post)
    chosen: list[Post] = []
    for own in sorted(
        subjects.values(), key=lambda own: sampler.random.exponential() / len(own) ** 2
    ):
        if len(chosen) < wanted:
            chosen += own
    return chosen
