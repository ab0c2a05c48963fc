"""The fields that we write into a user's documents. Nothing else knows how many there are, or what they are called.

Their mapping is `mappings/component-template.json`, and a field that is mapped there is one of ours.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from enricher.index.cluster import Json
from enricher.index.templates import load_template
from enricher.preprocess.fields import read_texts

if TYPE_CHECKING:
    from enricher.extraction.result import Extraction

_META_SUFFIX = "_meta"
# Before the code in `language_key`, so that a search of all fields for "en" or "it" does not match every document.
LANGUAGE_PREFIX = "language_"
_META_KEYS = (
    "scores",
    "topic_scores",
    "language",
    "language_key",
    "status",
    "fingerprint",
    "state",
    "format",
    "reason",
    "rules",
    "edition",
    "correction",
)
# The versions of what a document holds: phrases and the meta field, and then the facets too.
_WITHOUT_FACETS, _WITH_FACETS = 1, 2


@dataclass(frozen=True)
class OurFields:
    # The job's output field, after which the others are named.
    phrases: str

    @classmethod
    def marked_by(cls, path: str) -> "OurFields | None":
        """The fields of some job, if this path is its `state`."""
        ours = cls(path.partition(".")[0].removesuffix(_META_SUFFIX))
        return ours if path == ours.state else None

    def __str__(self) -> str:
        return f"{', '.join(self.names[:-1])} and {self.names[-1]}"

    @cached_property
    def mapping(self) -> Json:
        """Each field's mapping, by its name."""
        return load_template("component-template", self.phrases)["template"]["mappings"]["properties"]

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(self.mapping)

    @property
    def meta(self) -> str:
        return self.phrases + _META_SUFFIX

    @property
    def facets(self) -> str:
        return f"{self.phrases}_facets"

    @cached_property
    def facet_paths(self) -> tuple[str, ...]:
        """Of the topics, the names, and each level of the tree."""
        kinds = self.mapping[self.facets]["properties"]
        paths = (
            name if level is None else f"{name}.{level}"
            for name in kinds
            for level in kinds[name].get("properties", [None])
        )
        return tuple(f"{self.facets}.{path}" for path in paths)

    @property
    def paths(self) -> tuple[str, ...]:
        """Of every value that we may write."""
        return self.phrases, *self.facet_paths, *(f"{self.meta}.{key}" for key in _META_KEYS)

    @property
    def mark(self) -> str:
        """A path that every document written by us has."""
        return f"{self.meta}.fingerprint"

    @property
    def state(self) -> str:
        return f"{self.meta}.state"

    @property
    def rules(self) -> str:
        return f"{self.meta}.rules"

    def content(self, result: "Extraction") -> tuple[Json, int]:
        """The value of each field but the meta field, and the format that this has."""
        if result.facets is None:
            return {self.phrases: result.keyphrases}, _WITHOUT_FACETS
        return {self.phrases: result.keyphrases, self.facets: result.facets}, _WITH_FACETS

    def owned_in(self, source: Json) -> tuple[str, ...]:
        """The fields that we wrote into this source. Any other of these names may be the user's own."""
        if not self.are_marked_in(source):
            return ()
        return self.names if source[self.meta].get("format") == _WITH_FACETS else (self.phrases, self.meta)

    def fingerprinted(self, source: Json, has_facets: bool) -> object:
        """The `content` that a source holds, in a form that is the same whether or not the source was filtered."""
        # The engine leaves an empty array out of a filtered source.
        phrases = source.get(self.phrases) or []
        return [phrases, _without_empties(source.get(self.facets))] if has_facets else phrases

    def labels_in(self, source: Json) -> tuple[list[str], list[str]]:
        """All the labels that we gave a source, and among them those in its tree."""
        phrases = read_texts(source, [self.phrases])
        if self.facets not in self.owned_in(source):
            return phrases, []
        labels = read_texts(source, [path for path in self.facet_paths if ".tree." not in path])
        steps = [path.rpartition(" > ")[2] for path in read_texts(source, [f"{self.facets}.tree"])]
        return [*phrases, *labels, *steps], steps

    def has_same_labels(self, source: Json, fields: Json) -> bool:
        """Whether writing these fields would leave every label as it is. Their order and scores may differ."""
        paths = (self.phrases, *self.facet_paths, self.rules, self.state, f"{self.meta}.format")
        return all(set(read_texts(source, [path])) == set(read_texts(fields, [path])) for path in paths)

    def foreign_values(self, source: Json) -> Json:
        """What a source holds under our names that we did not write, and so may be the user's own."""
        owned = self.owned_in(source)
        return {name: source[name] for name in self.names if name not in owned and _has_value(source.get(name))}

    def are_marked_in(self, source: Json) -> bool:
        meta = source.get(self.meta)
        return isinstance(meta, dict) and "fingerprint" in meta


def _has_value(node: object) -> bool:
    if isinstance(node, dict | list):
        return any(map(_has_value, node.values() if isinstance(node, dict) else node))
    return node not in (None, "")


def _without_empties(node: object) -> object:
    if isinstance(node, dict):
        return {key: _without_empties(value) for key, value in node.items() if _has_value(value)} or None
    return node
