"""Load the libraries, models and compiled code that an addition needs, before one comes."""

from collections.abc import Callable, Iterator
from importlib import import_module, resources


def warm_up(*, until: Callable[[], bool]) -> None:
    """Do a little work of each kind. `until` is asked after each step, and may end this early."""
    for _ in _steps():
        if until():
            return


def _steps() -> Iterator[object]:
    yield from map(import_module, ("authclust.updates.revise", "faiss"))
    from authclust.linking import groups, registry
    from authclust.linking.method import Text
    from authclust.linking.spec import MethodOptions
    from authclust.text.language import detect_language
    from authclust.text.tokens import parse_joined

    files = sorted(resources.files("authclust").joinpath("sample", "texts").iterdir(), key=str)
    texts = [Text(file.read_text("utf-8")) for file in files]
    yield list(parse_joined((own.text for own in texts), language="en"))
    yield detect_language("A short text needs the identifier.")
    yield registry.spec(registry.DEFAULT).build(MethodOptions()).link(texts, neighbours=10)
    yield groups.compare_groups([texts[at::5] for at in range(5)], neighbours=10)
