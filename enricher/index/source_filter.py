"""Whether a mapping's `_source.includes` and `_source.excludes` leave out anything that a write would erase."""

import re

from enricher.index.description import Description
from enricher.index.our_fields import OurFields

# A field of any other type may take an object, of which a filter can leave out a part.
_SCALAR = frozenset(
    "text match_only_text search_as_you_type keyword constant_keyword wildcard boolean date date_nanos ip version "
    "binary byte short integer long unsigned_long half_float float double scaled_float knn_vector dense_vector".split()
)


def omitted_field(index: Description, ours: OurFields) -> str | None:
    """A mapped field, or one of ours, that is not stored whole. What is not mapped is not there to lose."""
    source = index.mapping.get("_source", {})
    includes, excludes = source.get("includes", []), source.get("excludes", [])
    if not includes and not excludes:
        return None
    mapped = index.source_fields()
    indexed = {path: field.get("type") for path, field in mapped.items() if _is_indexed(field.get("type"))}
    for path, kind in (indexed | dict.fromkeys(ours.paths, "keyword")).items():
        is_included = not includes or any(_covers(pattern, path) for pattern in includes)
        is_excluded = any(_covers(pattern, path) for pattern in excludes)
        may_be_cut = kind not in _SCALAR and any(_may_reach_into(pattern, path) for pattern in excludes)
        if is_excluded or may_be_cut or not is_included:
            return path
    return None


def _is_indexed(kind: str | None) -> bool:
    return kind not in (None, "object", "nested")


def _covers(pattern: str, path: str) -> bool:
    """A `*` stands for any text, and a pattern that names an object covers all that is in it."""
    return re.fullmatch(".*".join(map(re.escape, pattern.split("*"))) + r"(\..*)?", path, re.S) is not None


def _may_reach_into(pattern: str, path: str) -> bool:
    start, star, _ = pattern.partition("*")
    return start.startswith(f"{path}.") or (bool(star) and f"{path}.".startswith(start))
