"""The text of a JSON value. An editor's rich text gives its paragraphs, without its keys, marks and code.

ProseMirror, Atlassian's format, Draft.js, Contentful, Portable Text, Slate, Lexical, Editor.js and Quill all store a
tree of nodes with text at its leaves, so one walk reads them.
"""

from collections.abc import Iterator
from typing import Any

from pydantic_core import from_json

from enricher.preprocess.marks import BREAK

_CHILDREN = ("root", "document", "content", "children", "blocks", "ops", "data", "items", "rows", "cells")
_TEXT = ("text", "value", "insert")
_TYPE = ("type", "nodeType", "_type")
_INLINE_TYPES = ("text", "span", "link", "autolink", "a", "hashtag")


def strings_in(value: Any) -> Iterator[str]:
    """Every string in a value, but one for the whole of a rich text. Numbers and nulls hold no text."""
    if isinstance(value, str):
        yield value
    elif _is_rich_text(value):
        yield "".join(_pieces(value, is_block=True)).strip()
    elif isinstance(value, list):
        for item in value:
            yield from strings_in(item)
    elif isinstance(value, dict):
        # By key, since the engine does not keep their order when it filters a source.
        for key in sorted(value):
            yield from strings_in(value[key])


def decode_json(text: str) -> str:
    """The text in a string that holds a JSON object or array. Any other string stays as it is."""
    stripped = text.strip()
    if stripped[:1] + stripped[-1:] not in ("{}", "[]"):
        return text
    try:
        return BREAK.join(strings_in(from_json(stripped.encode(errors="replace"))))
    except ValueError:
        return text


def _is_rich_text(value: Any) -> bool:
    if isinstance(value, list):
        # Portable Text and Slate have no root.
        return any(isinstance(node, dict) and _has_text_leaves(node) for node in value)
    if not isinstance(value, dict):
        return False
    if _type_of(value) in ("doc", "document", "root") or "ops" in value:
        return any(isinstance(value.get(key), list) for key in _CHILDREN)
    if isinstance(value.get("blocks"), list):
        return "entityMap" in value or "time" in value or len(value) == 1
    return _has_text_leaves(value)


def _has_text_leaves(node: dict[str, Any]) -> bool:
    children = node.get("children")
    if not _type_of(node) or not isinstance(children, list):
        return False
    return any(isinstance(child, dict) and "text" in child for child in children)


def _pieces(node: Any, is_block: bool) -> Iterator[str]:
    if isinstance(node, str):
        yield BREAK + node
    elif isinstance(node, list):
        for child in node:
            yield from _pieces(child, is_block)
    elif isinstance(node, dict):
        kind = _type_of(node).lower()
        is_inline = not is_block and (not kind or kind in _INLINE_TYPES or kind.endswith("hyperlink"))
        if not is_inline:
            yield BREAK
        if kind.startswith("code"):
            return
        for key in _TEXT:
            if isinstance(node.get(key), str):
                # Quill ends a paragraph with one line break.
                yield node[key].replace("\n", BREAK) if key == "insert" else node[key]
        for key in _CHILDREN:
            # Contentful keeps a link's target under `data`, and Editor.js a block's text.
            if key in node and (key != "data" or "nodeType" not in node):
                yield from _pieces(node[key], is_block=key in ("blocks", "items", "data"))
        if not is_inline:
            yield BREAK


def _type_of(node: dict[str, Any]) -> str:
    for key in _TYPE:
        if isinstance(node.get(key), str):
            return node[key]
    return ""
