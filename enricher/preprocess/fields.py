"""Read text out of a JSON document's fields."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from enricher.language_codes import language_code


def read_texts(document: dict[str, Any], fields: Sequence[str]) -> list[str]:
    """Every string in these fields, in their order. Numbers, nulls and missing fields hold no text."""
    return [text for field in fields for value in values_at(document, field) for text in _strings(value)]


def read_tags(document: dict[str, Any], field: str | None) -> list[str]:
    """The labels in a field: a list, or one string with semicolons, bars or commas between them."""
    values = list(values_at(document, field)) if field else []
    tags = [text for value in values for text in _strings(value)]
    if len(values) == 1 and isinstance(values[0], str):
        tags = re.split(r"[;|\n]" if re.search(r"[;|\n]", tags[0]) else ",", tags[0])
    return [" ".join(tag.split()) for tag in tags if tag.strip()]


def stated_language(document: dict[str, Any], field: str | None) -> str | None:
    """The language that a document's own field names, if it names one."""
    values = read_texts(document, [field]) if field else []
    code = language_code(values[0]) if values else ""
    return code if re.fullmatch("[a-z]{2}", code) else None


def values_at(node: Any, path: str) -> Iterator[Any]:
    """Follow a dotted path as the engine does: through arrays, and through keys that hold dots themselves."""
    if isinstance(node, list):
        for item in node:
            yield from values_at(item, path)
    elif isinstance(node, dict):
        # By key, since the engine does not keep their order when it filters a source.
        for key in sorted(key for key in node if key.startswith(path) or path.startswith(key)):
            if key == path or key.startswith(path + "."):
                yield node[key]
            elif path.startswith(key + "."):
                yield from values_at(node[key], path[len(key) + 1 :])


def paths_in(node: Any, prefix: str = "") -> Iterator[str]:
    """The dotted path of every field in a document."""
    if isinstance(node, list):
        for item in node:
            yield from paths_in(item, prefix)
    elif isinstance(node, dict):
        for key, value in node.items():
            yield prefix + key
            yield from paths_in(value, f"{prefix}{key}.")


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item)
    elif isinstance(value, dict):
        for key in sorted(value):
            yield from _strings(value[key])
