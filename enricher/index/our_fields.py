"""The fields that we write into a user's documents. Nothing else knows how many there are, or what they are called.

Their mapping is `mappings/component-template.json`, and a field that is mapped there is one of ours.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from enricher.index.cluster import Json
from enricher.index.templates import load_template

if TYPE_CHECKING:
    from enricher.extraction.result import Extraction

_META_SUFFIX = "_meta"


@dataclass(frozen=True)
class OurFields:
    # The job's output field, after which the others are named.
    phrases: str

    @classmethod
    def marked_by(cls, path: str) -> "OurFields | None":
        """The fields of some job, if this path is its `mark`."""
        ours = cls(path.partition(".")[0].removesuffix(_META_SUFFIX))
        return ours if path == ours.mark else None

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
    def mark(self) -> str:
        """A path that every document written by us has."""
        return f"{self.meta}.fingerprint"

    @property
    def state(self) -> str:
        return f"{self.meta}.state"

    def content(self, result: "Extraction") -> Json:
        """The value of each field but the meta field."""
        return {self.phrases: result.keyphrases}

    def fingerprinted(self, source: Json) -> object:
        """The `content` that a source holds, in a form that is the same whether or not the source was filtered."""
        # The engine leaves an empty array out of a filtered source.
        return source.get(self.phrases) or []

    def foreign_values(self, source: Json) -> Json:
        """What a source holds under our names without our mark, and so may be the user's own."""
        values = {name: source[name] for name in self.names if _has_value(source.get(name))}
        return {} if self.are_marked_in(source) else values

    def are_marked_in(self, source: Json) -> bool:
        meta = source.get(self.meta)
        return isinstance(meta, dict) and "fingerprint" in meta


def _has_value(node: object) -> bool:
    if isinstance(node, dict | list):
        return any(map(_has_value, node.values() if isinstance(node, dict) else node))
    return node not in (None, "")
