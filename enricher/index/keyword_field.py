"""Filter and count by a field of labels, whether it is mapped as a keyword or an index guessed that it is text."""

import re
from dataclasses import dataclass

from enricher.index.cluster import Cluster, Json, path_of

_VALUES_OF_EITHER = """
def labels = new HashSet();
def name = doc.containsKey(params.guessed) ? params.guessed : params.own;
if (doc.containsKey(name)) {
  for (label in doc[name]) { labels.add(params.lower ? label.toLowerCase(Locale.ROOT) : label) }
}
return labels;
"""


def field_types(cluster: Cluster, index: str, *patterns: str) -> dict[str, set[str]]:
    """The mapped fields that match, each with its type. A field has several if the indices disagree."""
    reply = cluster.find(path_of(index, "_field_caps"), fields=",".join(patterns), ignore_unavailable="true") or {}
    return {name: set(types) for name, types in reply.get("fields", {}).items()}


@dataclass(frozen=True)
class KeywordField:
    name: str
    types: set[str]
    # As our keyphrases do, through their normalizer.
    ignores_case: bool = False

    @property
    def is_guessed(self) -> bool:
        """Whether an index mapped it by itself: as text, with a `keyword` subfield that keeps the case."""
        return "text" in self.types

    @property
    def subfield(self) -> str:
        return f"{self.name}.keyword"

    @property
    def values(self) -> Json:
        """Where a `terms` aggregation gets them."""
        if not self.is_guessed:
            return {"field": self.name}
        if self.types == {"text"} and not self.ignores_case:
            return {"field": self.subfield}
        params = {"own": self.name, "guessed": self.subfield, "lower": self.ignores_case}
        return {"script": {"source": _VALUES_OF_EITHER, "params": params}}

    def having(self, label: str) -> Json:
        term = {"term": {self.name: label}}
        if not self.is_guessed:
            return term
        # A pattern may cover indices of both kinds, and on text the plain term would match any one word.
        own = {"bool": {"must": term, "must_not": {"exists": {"field": self.subfield}}}}
        kind, value = ("regexp", in_any_case(label)) if self.ignores_case else ("term", label)
        return {"bool": {"should": [own, {kind: {self.subfield: value}}]}}


def literally(text: str) -> str:
    """As part of one of the engine's regular expressions."""
    return re.sub(r"([^\w ])", r"\\\1", text)


def in_any_case(text: str) -> str:
    """A regular expression, since the engine's own `case_insensitive` knows only ASCII."""
    cases = ((letter.lower(), letter.upper(), letter) for letter in text)
    return "".join(f"[{low}{up}]" if low != up and len(low + up) == 2 else literally(own) for low, up, own in cases)
