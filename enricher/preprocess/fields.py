"""Read text out of a JSON document's fields."""

from collections.abc import Iterator, Sequence
from typing import Any

from enricher.language_codes import language_code
from enricher.preprocess.rich_text import strings_in


def read_texts(document: dict[str, Any], fields: Sequence[str]) -> list[str]:
    """Every string in these fields, in their order. Numbers, nulls and missing fields hold no text."""
    texts: list[str] = []
    for field in fields:
        for value in values_at(document, field):
            texts += strings_in(value)
    return texts


def read_tags(document: dict[str, Any], field: str | None) -> list[str]:
    """The labels in a field: a list, or one string with semicolons, bars or commas between them."""
    if not field:
        return []
    values = list(values_at(document, field))
    tags = list(strings_in(values))
    if len(values) == 1 and isinstance(values[0], str):
        cell = tags[0].replace("|", ";").replace("\n", ";")
        separator = ";" if ";" in cell else ","
        tags = cell.split(separator)
    return [" ".join(tag.split()) for tag in tags if tag.strip()]


def stated_language(document: dict[str, Any], field: str | None) -> str | None:
    """The language that a document's own field names, if it names one."""
    values = read_texts(document, [field]) if field else []
    if not values:
        return None
    code = language_code(values[0])
    return code if len(code) == 2 and code.isascii() and code.isalpha() else None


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
