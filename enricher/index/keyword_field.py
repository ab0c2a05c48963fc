"""Filter and count by a field of labels, whether it is mapped as a keyword or an index guessed that it is text."""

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
_HAS_IN_ANY_CASE = """
if (doc.containsKey(params.field)) {
  for (label in doc[params.field]) { if (label.equalsIgnoreCase(params.label)) { return true } }
}
return false;
"""
_NARROWING_WORDS = 3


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
        return {"bool": {"should": [own, self._in_subfield(label)]}}

    def _in_subfield(self, label: str) -> Json:
        if not self.ignores_case:
            return {"term": {self.subfield: label}}
        # The engine's own `case_insensitive` knows only ASCII. The words narrow what the script must look at.
        words = " ".join(label.split()[:_NARROWING_WORDS])
        narrowing = {"match": {self.name: {"query": words, "operator": "and", "zero_terms_query": "all"}}}
        script = {"source": _HAS_IN_ANY_CASE, "params": {"field": self.subfield, "label": label}}
        return {"bool": {"must": narrowing, "filter": {"script": {"script": script}}}}
