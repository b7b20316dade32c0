"""Cross-validation: hide what is known of some authors' texts, and count the errors by length."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import cycle, pairwise
from typing import NamedTuple

import numpy as np

from authclust.analysis.attribution import Case, measures
from authclust.analysis.attribution.posterior import posterior
from authclust.analysis.attribution.records import Interval, Rates, RatioValidation
from authclust.linking.groups import Groups, attribute, compare_groups
from authclust.linking.groups.case import Fits
from authclust.linking.method import Text

FOLDS = 5
_LIMITS = (0, 100, 300, 1000, 3000)
_BANDS = (*(f"{low}-{high - 1}" for low, high in pairwise(_LIMITS)), f"{_LIMITS[-1]}+")
# Of a text's ratios against other people, a random sample of this many is kept.
_MOST_OTHERS = 25
# A trial is long enough at this share of the questioned text's length.
_NEARLY = 0.8


@dataclass(frozen=True)
class Tally:
    """Trials and errors, by band of length and by the writer whom they are about."""

    counts: defaultdict[tuple[int, str], Counter[Hashable]] = field(
        default_factory=lambda: defaultdict(Counter)
    )

    def add(self, words: int, writer: Hashable, **counts: int) -> None:
        band = bisect_right(_LIMITS, words) - 1
        for name, count in counts.items():
            self.counts[band, name][writer] += int(count)

    def rates(self) -> tuple[Rates, ...]:
        rows = [self._row(label, [band]) for band, label in enumerate(_BANDS)]
        rows.append(self._row("all", range(len(_BANDS))))
        return tuple(row for row in rows if row.same or row.different)

    def _row(self, label: str, bands: Sequence[int]) -> Rates:
        different, false, same, misses, wrong = (
            sum((self.counts[band, name] for band in bands), Counter[Hashable]())
            for name in ("different", "false_links", "same", "misses", "wrong")
        )

        def interval(errors: Counter[Hashable], trials: Counter[Hashable]) -> Interval | None:
            pairs = sorted((errors[writer], count) for writer, count in trials.items())
            return measures.interval(*zip(*pairs, strict=True)) if pairs else None

        return Rates(
            words=label,
            different=different.total(),
            false_links=false.total(),
            false_link_rate=false.total() / different.total() if different else None,
            false_link_interval=interval(false, different),
            same=same.total(),
            misses=misses.total(),
            miss_rate=misses.total() / same.total() if same else None,
            miss_interval=interval(misses, same),
            wrong=wrong.total(),
        )


class Fold(NamedTuple):
    known: list[list[Text]]
    """Each author's texts that stay known. An author with none is absent from the candidates."""
    hidden: list[list[Text]]
    """Each author's texts that are questioned."""

    def add(self, texts: Sequence[Text], hidden: Sequence[int]) -> None:
        """Add an author, and hide their texts at these positions."""
        self.known.append([text for at, text in enumerate(texts) if at not in hidden])
        self.hidden.append([texts[at] for at in hidden])


def folds(groups: Groups, genres: frozenset[str], turn: int) -> Iterator[Fold]:
    """Fold number `turn` of each kind. Each author's texts must be in order of time.

    Over all the turns, each text is questioned once with its author among the candidates, unless
    it is their only one, and once with them absent. Texts are hidden in consecutive runs, because
    one from the same week or thread as a known text is easier than a real questioned text.

    With `genres`, only texts of those are questioned. If some candidates have none of them, the
    others also lose all theirs in turn, to stand in for a writer known from another genre only.
    """
    mixed = genres and any(genres.isdisjoint(map(genre_of, texts)) for texts in groups)
    present, absent, across = (Fold([], []) for _ in range(3))
    for number, texts in enumerate(groups):
        own = [at for at, text in enumerate(texts) if not genres or genre_of(text) in genres]
        run = np.array_split(own, FOLDS)[(turn + number) % FOLDS].tolist()
        whole = own if number % FOLDS == turn else []
        present.add(texts, run if len(texts) > 1 else [])
        absent.add([texts[at] for at in whole] or texts, range(len(whole)))
        across.add(texts, whole if mixed and len(whole) < len(texts) else [])
    return (fold for fold in (present, absent, across) if any(fold.hidden) and any(fold.known))


def genre_of(text: Text) -> str | None:
    return text.genre and text.genre.casefold()


def resized(texts: Sequence[Text], lengths: Iterator[int]) -> Iterator[Text]:
    """One writer's texts, cut or joined to each of these numbers of characters in turn.

    A remainder that is too short is dropped, unless it is all that there is.
    """
    parts: list[str] = []
    length, made = next(lengths), False
    for text in texts:
        parts.append(text.text)
        if len(whole := "\n\n".join(parts)) >= _NEARLY * length:
            end = whole.find(" ", length, length + 20)
            yield replace(text, text=whole[: max(end, length)])
            parts, length, made = [], next(lengths), True
    if parts and not made:
        yield replace(texts[-1], text="\n\n".join(parts))


@dataclass
class Questioning:
    """Runs folds of `identify`, and keeps their outcomes.

    The folds are nested: each is calibrated anew, on its known texts alone.
    """

    case: Case
    fits: Fits | None = None
    tally: Tally = field(default_factory=Tally)
    words: list[int] = field(default_factory=list)
    """The length of each text that was questioned."""
    sampled: bool = False
    _ratios: list[tuple[float, bool, int]] = field(default_factory=list)

    def run(self, fold: Fold, background: Sequence[Text], like: Sequence[Text], most: int) -> None:
        """Question up to `most` of the hidden texts, at the lengths of the texts `like`."""
        random = np.random.default_rng(len(self.words))
        lengths = cycle(random.permutation([len(text.text) for text in like]).tolist())
        asked = [
            (writer, text)
            for writer, own in enumerate(fold.hidden)
            for text in (resized(own, lengths) if like and own else own)
        ]
        self.sampled |= len(asked) > most
        asked = [asked[at] for at in random.permutation(len(asked))[:most]]
        found = attribute(
            [text for _, text in asked], fold.known, background=background, fits=self.fits
        )
        columns, none = np.flatnonzero(found.compared), self.case.prior_of_none
        if len(columns) < (1 if none else 2):
            return
        believed = posterior(found.unbounded[:, columns], found.bounds[:, columns], none)
        outcomes = zip(
            asked, believed.ratios, believed.named(self.case.naming, found.words), strict=True
        )
        for (writer, text), ratios, named in outcomes:
            words, true = _words([text]), columns == writer
            self.words.append(words)
            if fold.known[writer]:
                right = named >= 0 and true[named]
                self.tally.add(
                    words, writer, same=1, misses=not right, wrong=named >= 0 and not right
                )
            else:
                self.tally.add(words, writer, different=1, false_links=named >= 0)
            # A closed set's ratios claim nothing about a writer from outside it.
            if none or true.any():
                others = random.permutation(ratios[~true])[:_MOST_OTHERS]
                self._ratios += [(ratio, True, writer) for ratio in ratios[true]]
                self._ratios += [(ratio, False, writer) for ratio in others]

    def ratios(self) -> RatioValidation | None:
        columns = [np.array(column) for column in zip(*self._ratios, strict=True)]
        return measures.assess(*columns) if columns else None


def halve(groups: Groups, background: Sequence[Text], turn: int, *, tally: Tally) -> None:
    """One fold of comparing groups: some are cut in two, and only those halves belong together.

    The halves are an author's earlier and later texts. Only pairs with a half in them are counted,
    since the others would recur in every fold.
    """
    cut = [n for n, texts in enumerate(groups) if n % FOLDS == turn and len(texts) > 1]
    if not cut:
        return
    parts = [texts[: len(texts) // 2] if n in cut else texts for n, texts in enumerate(groups)]
    parts += [groups[n][len(groups[n]) // 2 :] for n in cut]
    authors = np.array([*range(len(groups)), *cut])
    pairs = compare_groups(parts, background=background, neighbours=1, evidence="style").pairs
    linked = np.zeros((len(parts), len(parts)), bool)
    linked[pairs.first, pairs.second] = linked[pairs.second, pairs.first] = pairs.proposed
    halves, sizes = np.isin(authors, cut), np.array([_words(texts) for texts in parts])
    for half in np.flatnonzero(halves):
        # A pair of two halves is counted for the later of them.
        counted, same = ~halves | (np.arange(len(parts)) < half), authors == authors[half]
        bands = np.searchsorted(_LIMITS, np.minimum(sizes, sizes[half]), "right") - 1
        for band, words in enumerate(_LIMITS):
            own, other = (counted & (bands == band) & kind for kind in (same, ~same))
            tally.add(
                words,
                authors[half],
                same=own.sum(),
                misses=(own & ~linked[half]).sum(),
                different=other.sum(),
                false_links=(other & linked[half]).sum(),
            )


def clustered(documents: Iterable[tuple[int, str, str]], *, tally: Tally) -> None:
    """Count all pairs of documents, each given as its length, its author and its cluster."""
    authors: Counter[str] = Counter()
    clusters: Counter[str] = Counter()
    both: Counter[tuple[str, str]] = Counter()
    # Longest first, so that each document is the shorter of its pairs with those before it.
    for before, (words, author, cluster) in enumerate(sorted(documents, reverse=True)):
        found = both[author, cluster]
        tally.add(
            words,
            author,
            same=authors[author],
            misses=authors[author] - found,
            different=before - authors[author],
            false_links=clusters[cluster] - found,
        )
        authors[author] += 1
        clusters[cluster] += 1
        both[author, cluster] += 1


def _words(texts: Iterable[Text]) -> int:
    return sum(len(text.text.split()) for text in texts)
