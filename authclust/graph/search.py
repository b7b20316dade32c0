"""Searching the texts through Neo4j's full-text index, which all corpora on a server share.

The index is made when it is first needed, so that ingests do not pay for it where nobody searches.
"""

import re
from collections.abc import Collection, Sequence

from authclust.core.errors import NotReadyError, TooLargeError, UsageError
from authclust.core.progress import stage
from authclust.graph.client import Client
from authclust.graph.connection import access, connect
from authclust.graph.view import View, limit
from authclust.graph.writer import refuse_read_only
from authclust.text.scripts import is_unspaced

_LONGEST_SEARCH = 500


def prepare(*, wait: bool = True) -> None:
    """Create the index unless it exists. Neo4j fills it in the background."""
    client = connect()
    if _ready(client):
        return
    refuse_read_only()
    client.write(lambda tx: tx.run("store/text_index_create"))
    if wait:
        with stage("Indexing the texts"):
            client.read("store/text_index_await")


def _ready(client: Client) -> bool:
    return client.read("store/text_index") == [["ONLINE"]]


def phrases(words: str) -> list[str]:
    """The words of a search, with those inside double quotes kept together."""
    if len(words) > _LONGEST_SEARCH:
        raise TooLargeError(f"A search may have up to {_LONGEST_SEARCH} characters.")
    found = [quoted or bare for quoted, bare in re.findall(r'["“]([^"“”]+)["”]|(\S+)', words)]
    if found := [phrase for phrase in found if any(map(str.isalnum, phrase))]:
        return found
    raise UsageError("The search has no word in it; give at least one.")


def search(
    view: View, wanted: Sequence[str], ids: Collection[str] | None, *, skip: int, top: int | None
) -> list[str]:
    """Of all documents or of `ids`, those that have every phrase, best match first."""
    if not access().read_only:
        prepare()
    elif not _ready(view.client):
        raise NotReadyError("The texts have not yet been indexed for searching.")
    query = " AND ".join(map(_lucene, wanted))
    rows = (view.read_once if top else view.read)(
        "store/search",
        words=query,
        patterns=list(filter(None, map(_in_order, wanted))),
        ids=None if ids is None else sorted(ids),
        skip=skip,
        top=limit(top),
    )
    return [id_ for (id_,) in rows]


def _lucene(phrase: str) -> str:
    """Inside quotes, Lucene takes everything as text.

    The index tells the two apostrophes apart, and takes "Harker's" or "d'Orlov" for one word.
    """
    escaped = re.sub(r'["\\]', r"\\\g<0>", phrase)
    spellings = {re.sub("['’]", apostrophe, escaped) for apostrophe in "'’"} | {escaped}
    ways = [f'"{spelling}"' for spelling in sorted(spellings)]
    if words := _plain_words(phrase):
        last = len(words) - 1
        terms = (
            "/"
            + "(.+['’])?" * (at == 0)
            + word.replace("'", "['’]")
            + "(['’].+)?" * (at == last)
            + "/"
            for at, word in enumerate(words)
        )
        ways.append(f"({' AND '.join(terms)})")
    return f"({' OR '.join(ways)})"


def _plain_words(phrase: str) -> list[str]:
    """The words of a phrase, if the index has each as it is written here."""
    words = phrase.lower().replace("’", "'").split()
    plain = all(
        word.replace("'", "").isalpha() and not any(map(is_unspaced, word)) for word in words
    )
    return words if plain else []


def _in_order(phrase: str) -> str | None:
    """A pattern for the texts that have a phrase, where the index only says they have its words."""
    if len(words := _plain_words(phrase)) < 2:
        return None
    gap = "[^\\p{L}\\p{N}]"
    spelt = f"{gap}+".join(word.replace("'", "['’]") for word in words)
    return f"(?isu)(?:.*{gap})?{spelt}(?:{gap}.*)?"
