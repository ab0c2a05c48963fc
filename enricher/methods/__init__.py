"""Ranking methods. Each is a function from an analysed document to a `Ranking`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from enricher.errors import ConfigurationError, suggest

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from importlib.metadata import EntryPoints

    from enricher.facets.profile import Profile
    from enricher.methods.ranking import Ranking
    from enricher.text.document import Document

# Raise this whenever the same text and settings would give other phrases: jobs then enrich their documents again.
EXTRACTOR_VERSION = 1
ENTRY_POINT_GROUP = "enricher.methods"
# The parts of a profile that only some methods read.
METHOD_PARTS = ("words", "neighbours", "topics")

# Each method's place in this package, and the part of a profile that it cannot do without.
_METHODS = {
    "yrank": ("yrank:yrank", None),
    "yrank-paper": ("paper:yrank_paper", None),
    "tfidf": ("counting:tfidf", "words"),
    "kpminer": ("counting:kpminer", "words"),
    "yake": ("counting:yake", None),
    "language-model": ("counting:language_model", "words"),
    "textrank": ("word_graphs:textrank", None),
    "singlerank": ("word_graphs:singlerank", None),
    "expandrank": ("word_graphs:expandrank", "neighbours"),
    "positionrank": ("word_graphs:positionrank", None),
    "tpr": ("word_graphs:topical_pagerank", "topics"),
    "single-tpr": ("word_graphs:single_topical_pagerank", "topics"),
    "keycluster": ("clusters:keycluster", None),
    "communitycluster": ("clusters:communitycluster", None),
    "topicrank": ("clusters:topicrank", None),
    "multipartiterank": ("clusters:multipartiterank", None),
}


def method_names(wanted: str = "") -> list[str]:
    """The built-in methods, then the plug-ins. Finding those is slow, so it is skipped if `wanted` is built in."""
    plugged_in = set() if wanted in _METHODS else _plug_ins().names
    return [*_METHODS, *sorted(plugged_in - set(_METHODS))]


def load_method(name: str, profile: "Profile | None" = None) -> "Callable[[Sequence[Document]], list[Ranking]]":
    """A function that ranks several documents. A method with a faster way to do so offers it as its `many`.

    If `profile` lacks what the method needs, it is the function that says so: a worker loads its models
    before any job has given it a profile.
    """
    method = _find(name)

    def rank(documents: "Sequence[Document]") -> "list[Ranking]":
        if not is_served:
            require_profile(name, profile)
        return method.many(documents) if hasattr(method, "many") else list(map(method, documents))

    is_served = is_served_by(name, profile)
    return rank


def needed_parts(*names: str) -> set[str]:
    """Those of `METHOD_PARTS` that these methods read. A plug-in names its own in an attribute, `needs`."""
    parts = {_METHODS[name][1] if name in _METHODS else getattr(_find(name), "needs", None) for name in names}
    return {part for part in parts if part}


def is_served_by(name: str, profile: "Profile | None") -> bool:
    """Whether the profile has what the method needs, in at least one language."""
    return all(
        profile is not None and any(profile.part(f"{code}/{part}.json") is not None for code in profile.languages)
        for part in needed_parts(name)
    )


def require_profile(name: str, profile: "Profile | None") -> None:
    if not is_served_by(name, profile):
        lack = "a part that this profile lacks" if profile else "a profile of your collection"
        raise ConfigurationError(
            f"The method {name} needs {lack}. Run `enricher learn INDEX_OR_FILE --output my.profile`, "
            "then give --profile my.profile (in Python, profile='my.profile')."
        )


def _find(name: str) -> Any:
    if name in _METHODS:
        module, function = _METHODS[name][0].split(":")
        return getattr(import_module(f"enricher.methods.{module}"), function)
    if name not in _plug_ins().names:
        raise ConfigurationError(f"There is no method {name!r}.{suggest(name, method_names())}")
    entry = _plug_ins()[name]
    try:
        method = entry.load()
    except Exception as error:  # Importing someone else's module may raise anything.
        raise ConfigurationError(f"Cannot load the method {name!r} from {entry.value}: {error}") from error
    if not callable(method) or getattr(method, "needs", None) not in (None, *METHOD_PARTS):
        raise ConfigurationError(
            f"{entry.value} must be a function, and its `needs`, if it has any, one of {', '.join(METHOD_PARTS)}."
        )
    return method


def _plug_ins() -> "EntryPoints":
    from importlib.metadata import entry_points

    return entry_points(group=ENTRY_POINT_GROUP)
