"""The linking methods as a corpus's options configure them."""

from dataclasses import replace
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Any

from authclust.core.errors import AuthclustError
from authclust.graph.head import Head
from authclust.linking import beta, groups, reuse, spatium, style
from authclust.linking.options import METHODS, LinkOptions
from authclust.reading import read_text
from authclust.state.settings import merged, settings_of
from authclust.text.tokens import pipeline_language

if TYPE_CHECKING:
    from authclust.linking.method import Method


def configured(head: Head, options: LinkOptions) -> Head:
    """The head with the options checked and applied."""
    if options.methods is not None:
        head = replace(head, methods=[method for method in METHODS if method in options.methods])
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


def _model(path: Any) -> str:
    text = read_text(Path(path))
    try:
        return style.Model.from_json(text).to_json()
    except AuthclustError as error:
        raise AuthclustError(f"{path}: {error}") from error


def build(head: Head, name: str) -> "Method":
    if name == "style":
        model = style.Model.from_json(head.model) if head.model else None
        return reuse.WithoutSharedText(style.Style(model))
    settings = settings_of(name, head.settings.get(name, {}))
    return spatium.Spatium(settings) if name == "spatium" else beta.BetaCompact(settings)


def versions(head: Head) -> dict[str, str]:
    """Links made with other versions of these are made again at the next write."""
    of = {
        "style": f"{style.VERSION}+{reuse.VERSION}",
        "beta-compact": beta.VERSION,
        "spatium": spatium.VERSION,
    }
    others = {"groups": groups.VERSION, "spacy": metadata.version("spacy")}
    return {method: of[method] for method in head.methods} | others


def linked_alike(old: Head, new: Head) -> bool:
    """Whether links made under one head are those that the other would make."""
    keys = ("methods", "neighbours", "best_pairs", "settings", "model", "pipeline", "custom")
    return old.versions == versions(new) and all(getattr(old, k) == getattr(new, k) for k in keys)
