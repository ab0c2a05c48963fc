"""Ranking methods. Each is a function from an analysed document to a `Ranking`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from enricher.errors import ConfigurationError, suggest

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from importlib.metadata import EntryPoints

    from enricher.methods.ranking import Ranking
    from enricher.nlp.document import Document
    from enricher.profile.profile import Profile

# Raise this whenever the same text and settings would give other phrases: jobs then enrich their documents again.
EXTRACTOR_VERSION = 4
ENTRY_POINT_GROUP = "enricher.methods"
# The parts of a profile that only some methods read.
METHOD_PARTS = ("words", "neighbours", "topics")

# Each method's place in this package, and the part of a profile that it cannot do without.
_METHODS = {
    "yrank": ("yrank.ranker:yrank", None),
    "yrank-paper": ("published.paper:yrank_paper", None),
    "tfidf": ("published.counting:tfidf", "words"),
    "kpminer": ("published.counting:kpminer", "words"),
    "yake": ("published.counting:yake", None),
    "language-model": ("published.counting:language_model", "words"),
    "textrank": ("published.word_graphs:textrank", None),
    "singlerank": ("published.word_graphs:singlerank", None),
    "expandrank": ("published.word_graphs:expandrank", "neighbours"),
    "positionrank": ("published.word_graphs:positionrank", None),
    "tpr": ("published.word_graphs:topical_pagerank", "topics"),
    "single-tpr": ("published.word_graphs:single_topical_pagerank", "topics"),
    "keycluster": ("published.clusters:keycluster", None),
    "communitycluster": ("published.clusters:communitycluster", None),
    "topicrank": ("published.clusters:topicrank", None),
    "multipartiterank": ("published.clusters:multipartiterank", None),
}


def method_names() -> list[str]:
    """The built-in methods, then the plug-ins."""
    return [*_METHODS, *sorted(_plug_ins().names - set(_METHODS))]


def require_method(name: str) -> None:
    if name not in _METHODS and name not in _plug_ins().names:
        raise ConfigurationError(f"There is no method {name!r}.{suggest(name, method_names())}")


def load_method(name: str, profile: "Profile | None" = None) -> "Callable[[Sequence[Document]], list[Ranking]]":
    """A function that ranks several documents. A method with a faster way to do so offers it as its `many`.

    If `profile` lacks what the method needs, it is the function that says so: a worker loads its models
    before any job has given it a profile.
    """
    method = _find(name)

    def rank(documents: "Sequence[Document]") -> "list[Ranking]":
        if not is_served:
            require_profile(name, profile)
        if hasattr(method, "many"):
            return method.many(documents)
        return list(map(method, documents))

    is_served = is_served_by(name, profile)
    return rank


def needed_parts(*names: str) -> set[str]:
    """Those of `METHOD_PARTS` that these methods read. A plug-in names its own in an attribute, `needs`."""
    parts = set()
    for name in names:
        part = _METHODS[name][1] if name in _METHODS else getattr(_find(name), "needs", None)
        if part:
            parts.add(part)
    return parts


def is_served_by(name: str, profile: "Profile | None") -> bool:
    """Whether the profile has what the method needs, in at least one language."""
    for part in needed_parts(name):
        if profile is None or all(profile.part(f"{code}/{part}.json") is None for code in profile.languages):
            return False
    return True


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
    require_method(name)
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
