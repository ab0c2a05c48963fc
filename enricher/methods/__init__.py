"""Ranking methods. Each is a function from an analysed document to a `Ranking`."""

from importlib import import_module
from typing import TYPE_CHECKING

from enricher.errors import ConfigurationError, suggest

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from enricher.methods.ranking import Ranking
    from enricher.text.document import Document

# Raise this whenever the same text and settings would give other phrases: jobs then enrich their documents again.
EXTRACTOR_VERSION = 1

_METHODS = {
    "yrank": "yrank:yrank",
    "yrank-paper": "paper:yrank_paper",
}


def method_names(wanted: str = "") -> list[str]:
    return list(_METHODS)


def load_method(name: str) -> "Callable[[Sequence[Document]], list[Ranking]]":
    """A function that ranks several documents. A method with a faster way to do so offers it as its `many`."""
    if name not in _METHODS:
        raise ConfigurationError(f"There is no method {name!r}.{suggest(name, method_names())}")
    module, function = _METHODS[name].split(":")
    method = getattr(import_module(f"enricher.methods.{module}"), function)
    return getattr(method, "many", None) or (lambda documents: list(map(method, documents)))
