"""The linking methods as a corpus's options configure them."""

from dataclasses import replace
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING

from authclust.core.errors import AuthclustError, UsageError, warn
from authclust.graph.head import Head
from authclust.linking import groups, registry
from authclust.linking.options import LinkOptions, StrPath
from authclust.linking.spec import MethodOptions
from authclust.reading import read_text
from authclust.state.settings import merged, settings_of
from authclust.text.tokens import pipeline_language

if TYPE_CHECKING:
    from authclust.linking.method import Method

_MOST_FOR_ALL_PAIRS = 20_000


def configured(head: Head, options: LinkOptions) -> Head:
    """Return the corpus's metadata with these options checked and applied."""
    if options.methods is not None:
        for name in head.custom.keys() & options.methods:
            raise UsageError(f"This corpus has links of your own under the name {name!r}.")
        named = [name for name in registry.METHODS if name in options.methods]
        head = replace(head, methods=named, default_methods=False)
    if options.neighbours is not None:
        neighbours = None if options.neighbours == "all" else options.neighbours
        head = replace(head, neighbours=neighbours, best_pairs=None)
    for method, given in (options.settings or {}).items():
        head = replace(
            head,
            settings=head.settings | {method: merged(method, head.settings.get(method, {}), given)},
        )
    if options.model is not None:
        head = replace(head, model=None if options.model == "default" else _model(options.model))
    if options.pipeline is not None:
        head = replace(head, pipeline=None if options.pipeline == "none" else options.pipeline)
        if head.pipeline:
            pipeline_language(head.pipeline)
    return head


def for_size(head: Head, documents: int) -> Head:
    """Leave the methods that compare every pair out of a large corpus, unless they were named."""
    if not head.default_methods or documents <= _MOST_FOR_ALL_PAIRS:
        return head
    slow = [name for name in head.methods if registry.spec(name).seconds_per_million_pairs]
    warn(
        f"Above {_MOST_FOR_ALL_PAIRS:,} texts, {' and '.join(slow)} are left out, since they "
        f"compare every pair. To have them, relink with --methods {','.join(head.methods)}."
    )
    return replace(head, methods=[m for m in head.methods if m not in slow], default_methods=False)


def _model(path: StrPath) -> str:
    [check] = [spec.check_model for spec in registry.SPECS.values() if spec.check_model]
    text = read_text(Path(path))
    try:
        return check(text)
    except AuthclustError as error:
        raise AuthclustError(f"{path}: {error}") from error


def build(head: Head, name: str) -> "Method":
    """Build a method with the corpus's settings and model. An unknown name is a `UsageError`."""
    spec = registry.spec(name)
    settings = settings_of(name, head.settings.get(name, {})) if spec.settings else None
    return spec.build(MethodOptions(settings=settings, model=head.model))


def versions(head: Head) -> dict[str, str]:
    """Return the versions that links depend on. The next write remakes links of other versions."""
    others = {"groups": groups.VERSION, "spacy": metadata.version("spacy")}
    return {name: registry.spec(name).version() for name in head.methods} | others


def linked_alike(old: Head, new: Head) -> bool:
    """Whether links made under one head are those that the other would make."""
    return old.versions == versions(new) and old.options() == new.options()
