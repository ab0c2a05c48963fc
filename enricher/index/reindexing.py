"""What indexing a stored source again would do beside adding our fields. It does no I/O.

Any write parses the whole source anew, under the mapping of today, and writes its numbers out again.
"""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from enricher.index.cluster import Json
from enricher.index.description import Description
from enricher.index.exactness import Fragile

# These types index a number by its value, whatever its spelling.
_NUMERIC = frozenset(
    "byte short integer long unsigned_long half_float float double scaled_float integer_range long_range float_range "
    "double_range knn_vector dense_vector sparse_vector rank_vectors rank_feature rank_features histogram "
    "geo_point geo_shape xy_point xy_shape point shape".split()
)
# The one metadata field that a source may hold.
_DOC_COUNT = "_doc_count"


@dataclass(frozen=True)
class Contents:
    """What a source holds that may matter to a write."""

    # Of each value and each empty object. A null or an empty array maps nothing.
    paths: set[str]
    # Of the numbers that no write can spell as they are.
    respelt: set[str]
    decimals: set[str]
    # Whether a decimal has as many digits as a double keeps.
    may_be_rounded: bool

    @classmethod
    def of(cls, source: Json) -> "Contents":
        paths, respelt, decimals, may_be_rounded = set(), set(), set(), False
        pending: list[tuple[str, Any]] = list(source.items())
        while pending:
            path, value = pending.pop()
            if isinstance(value, list):
                pending += ((path, item) for item in value)
            elif isinstance(value, dict) and value:
                pending += ((f"{path}.{key}", item) for key, item in value.items())
            elif value is not None:
                paths.add(path)
                if isinstance(value, float):
                    decimals.add(path)
                    may_be_rounded = may_be_rounded or float(f"{value:.14g}") != value or abs(value) >= 1e14
                if isinstance(value, Fragile) and value.is_respelt:
                    respelt.add(path)
        return cls(paths, respelt, decimals, may_be_rounded)


class _Place(NamedTuple):
    # The mapped field that takes a path's values, if any.
    field: Json | None
    # What the nearest object above it does with unknown fields.
    dynamic: str


class Reindexing:
    def __init__(self, index: Description) -> None:
        self._mapping = index.mapping
        self._fields = {_DOC_COUNT: {"type": "long"}} | index.mapping.get("runtime", {}) | index.source_fields()
        self._unmapped: dict[str, str | None] = {}

    def why_harmful(self, contents: Contents) -> str | None:
        """Field names are quoted in ASCII, since a key is the writer's text."""
        if unmapped := min(filter(None, map(self._field_mapped_by, contents.paths)), default=None):
            return (
                f"its field {unmapped[:200]!a} is not in the mapping, and our write would add it there. "
                "Map it, or set `dynamic` to false on its object"
            )
        if path := min(filter(self._indexes_spelling, contents.respelt), default=None):
            return (
                f"our write would spell a number in its field {path[:200]!a} in another way, and that field is not "
                "numeric. Have your writer put the number in quotes"
            )
        return None

    def depends_on_format(self, contents: Contents) -> bool:
        """Whether it would matter if a read had converted it from YAML or CBOR, with each decimal as a double."""
        return contents.may_be_rounded or any(map(self._indexes_spelling, contents.decimals))

    def _field_mapped_by(self, path: str) -> str | None:
        """The field that a value at this path would add to the mapping: its own, or one that it is copied to."""
        if path not in self._unmapped:
            copies = (self._place(path).field or {}).get("copy_to", [])
            self._unmapped[path] = next(filter(self._would_be_mapped, [path, *copies]), None)
        return self._unmapped[path]

    def _would_be_mapped(self, path: str) -> bool:
        field, dynamic = self._place(path)
        if field is None and dynamic.endswith("_allow_templates"):
            templates = (one for entry in self._mapping.get("dynamic_templates", []) for one in entry.values())
            return any(_may_match(template, path) for template in templates)
        return field is None and dynamic in ("true", "runtime")

    def _indexes_spelling(self, path: str) -> bool:
        field = self._place(path).field
        if field is None or field.get("enabled") is False:
            return False
        subfields = field.get("fields", {}).values()
        return bool(field.get("copy_to")) or any(one.get("type") not in _NUMERIC for one in (field, *subfields))

    def _place(self, path: str) -> _Place:
        dynamic, field = self._mapping.get("dynamic", "true"), None
        for prefix in _prefixes(path):
            field = self._fields.get(prefix)
            if field is None:
                continue
            if field.get("type", "object") not in ("object", "nested", "passthrough") or field.get("enabled") is False:
                break
            dynamic = field.get("dynamic", dynamic)
        return _Place(field, str(dynamic).lower())


def _prefixes(path: str) -> list[str]:
    steps = path.split(".")
    return [".".join(steps[:length]) for length in range(1, len(steps) + 1)]


def _may_match(template: Json, path: str) -> bool:
    """Whether a dynamic template may apply to the path or an object above it, by names alone."""
    if template.get("match_pattern") == "regex":
        return True
    return any(
        fnmatchcase(prefix, template.get("path_match", "*"))
        and fnmatchcase(prefix.rpartition(".")[2], template.get("match", "*"))
        for prefix in _prefixes(path)
    )
