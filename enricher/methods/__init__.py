"""Ranking methods. Each is a function from an analysed document to a `Ranking`."""

from importlib import import_module
from typing import TYPE_CHECKING

from enricher.errors import ConfigurationError, suggest

if TYPE_CHECKING:
    from enricher.methods.ranking import Method

# Raise this whenever the same text and settings would give other phrases: jobs then enrich their documents again.
EXTRACTOR_VERSION = 1

_METHODS = {
    "yrank": "yrank:yrank",
    "yrank-paper": "paper:yrank_paper",
}


def method_names(wanted: str = "") -> list[str]:
    return list(_METHODS)


def load_method(name: str) -> "Method":
    if name not in _METHODS:
        raise ConfigurationError(f"There is no method {name!r}.{suggest(name, method_names())}")
    module, function = _METHODS[name].split(":")
    return getattr(import_module(f"enricher.methods.{module}"), function)
