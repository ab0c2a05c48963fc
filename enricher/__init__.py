"""Keyphrase facets for any OpenSearch or Elasticsearch index."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from enricher.errors import EnricherError

if TYPE_CHECKING:
    from enricher.extraction.extractor import Extractor
    from enricher.extraction.result import Extraction
    from enricher.operations.live_job import LiveJob
    from enricher.operations.push import enqueue, enqueue_and_wait
    from enricher.search.facets import Facets

__all__ = ["EnricherError", "Extraction", "Extractor", "Facets", "LiveJob", "enqueue", "enqueue_and_wait"]

# Imported on first use, so that `enricher --help` is quick and a writer that only pushes loads no NumPy.
_HOMES = {
    "Extraction": "enricher.extraction.result",
    "Extractor": "enricher.extraction.extractor",
    "Facets": "enricher.search.facets",
    "LiveJob": "enricher.operations.live_job",
    "enqueue": "enricher.operations.push",
    "enqueue_and_wait": "enricher.operations.push",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'enricher' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
