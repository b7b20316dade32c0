"""Find which texts share an author, and keep the evidence in Neo4j.

The names here, and those in `authclust.research`, are public. Every other module is private.
Each name is imported on first use, so that a command pays only for what it runs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from authclust.attribution.records import Identification as Identification
    from authclust.attribution.records import Validation as Validation
    from authclust.corpus import Corpus as Corpus
    from authclust.corpus import corpora as corpora
    from authclust.document import Document as Document
    from authclust.errors import AuthclustError as AuthclustError
    from authclust.errors import AuthclustWarning as AuthclustWarning
    from authclust.errors import UsageError as UsageError
    from authclust.explaining.records import Explanation as Explanation
    from authclust.linking.beta import BetaSettings as BetaSettings
    from authclust.linking.spatium import SpatiumSettings as SpatiumSettings
    from authclust.options import LinkOptions as LinkOptions
    from authclust.pan.evaluation import evaluate as evaluate
    from authclust.pan.solving import solve_pan as solve_pan
    from authclust.reading import ReadOptions as ReadOptions
    from authclust.records import Changes as Changes
    from authclust.records import CorpusInfo as CorpusInfo
    from authclust.records import DocumentInfo as DocumentInfo
    from authclust.records import Link as Link
    from authclust.records import SharedText as SharedText
    from authclust.records import StoredDocument as StoredDocument
    from authclust.records import Verdict as Verdict

_HOMES = {
    "AuthclustError": "errors",
    "AuthclustWarning": "errors",
    "BetaSettings": "linking.beta",
    "Changes": "records",
    "Corpus": "corpus",
    "CorpusInfo": "records",
    "Document": "document",
    "DocumentInfo": "records",
    "Explanation": "explaining.records",
    "Identification": "attribution.records",
    "Link": "records",
    "LinkOptions": "options",
    "ReadOptions": "reading",
    "SharedText": "records",
    "SpatiumSettings": "linking.spatium",
    "StoredDocument": "records",
    "UsageError": "errors",
    "Validation": "attribution.records",
    "Verdict": "records",
    "corpora": "corpus",
    "evaluate": "pan.evaluation",
    "solve_pan": "pan.solving",
}

if not TYPE_CHECKING:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'authclust' has no attribute {name!r}")
        return getattr(import_module(f"authclust.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
