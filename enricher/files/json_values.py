"""Read JSON documents: one on each line, or the items of an array, or objects spread over several lines."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from enricher.errors import InputError
from enricher.files.opening import LONGEST_LINE, is_utf8

DEEPEST_NESTING = 100
_DECODER = json.JSONDecoder(strict=False)
_BETWEEN_ITEMS = re.compile(r"[\s,\[\]\ufeff]*+")
_TOO_DEEP = f"it is nested more than {DEEPEST_NESTING} deep."
_READ_AT_ONCE = 1_000_000


def parse_line(line: str) -> dict[str, Any]:
    if len(line) > LONGEST_LINE:
        raise InputError(f"it is longer than {LONGEST_LINE:,} characters. Split the document.")
    try:
        # Files that were joined with `cat` have a byte order mark in the middle.
        return checked_object(_DECODER.decode(line.lstrip("\ufeff")), line)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{_fault(error)} Each line must be one JSON object.") from None


def read_items(start: str, stream: TextIO, name: str) -> Iterator[tuple[int, Any, str]]:
    """Each item's line, value and text. It holds one item at a time, however long the array is."""
    text = start
    index = 0
    line = 1
    open_arrays = 0
    while True:
        gap = _BETWEEN_ITEMS.match(text, index)[0]  # type: ignore[index]
        index += len(gap)
        line += gap.count("\n")
        open_arrays += gap.count("[") - gap.count("]")
        try:
            value, end = _DECODER.raw_decode(text, index)
        except (ValueError, RecursionError) as error:
            unread = len(text) - index
            more = ""
            if unread <= LONGEST_LINE:
                more = stream.read(max(_READ_AT_ONCE, unread))
            if more:
                text = text[index:] + more
                index = 0
                continue
            if not unread and not open_arrays:
                return
            fault = _fault(error) if unread else "the array does not end."
            raise InputError(f"{name}, line {line}: {fault} Nothing from here on was read.") from None
        yield line, value, text[index:end]
        line += text.count("\n", index, end)
        index = end


def checked_object(value: Any, text: str) -> dict[str, Any]:
    if not is_utf8(text):
        raise InputError("it is not UTF-8. Save the file as UTF-8.")
    if not isinstance(value, dict):
        raise InputError('it is not a JSON object. Each document must look like {"id": 1, "text": "..."}.')
    if text.count("{") + text.count("[") > DEEPEST_NESTING and is_nested_deeper(value, DEEPEST_NESTING):
        raise InputError(_TOO_DEEP)
    return value


def is_nested_deeper(value: Any, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    items = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(is_nested_deeper(item, levels - 1) for item in items)


def _fault(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return _TOO_DEEP
    if isinstance(error, json.JSONDecodeError):
        return f"it is not valid JSON ({error.msg} at column {error.colno})."
    return "it is not valid JSON (a huge number)."
