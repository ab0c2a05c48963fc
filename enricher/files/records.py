"""Read documents from a text file or a JSON Lines file."""

import io
import json
import logging
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

from enricher.errors import ConfigurationError, InputError, suggest
from enricher.text.fields import paths_in, values_at

log = logging.getLogger(__name__)
DEFAULT_FIELDS = ("title", "text")
LONGEST_LINE = 20_000_000
DEEPEST_NESTING = 100
_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_TEXT_SUFFIXES = (".txt", ".md", ".html", ".htm", ".rst", ".eml")
# On any of a file's first lines, since a comment or a broken line may come before.
_JSON_START = re.compile(r'^\s*+(?:\[\s*+)?\{\s*+["}]', re.M)
_CHECKED_RECORDS = 1000


@dataclass(frozen=True)
class Record:
    # The document's own `id` or `_id`, or else its line's number.
    id: Any
    source: dict[str, Any]
    line: int


class RecordFile:
    """Iterating yields the good records. Each bad line is logged with its number, and counted in `faults`."""

    def __init__(self, path: Path, fields: Sequence[str] = ()) -> None:
        """`-` is standard input. With no `fields`, either of the default ones will do."""
        self._path = path
        self._is_standard_input = str(path) == "-"
        self.name = "standard input" if self._is_standard_input else str(path)
        self._named_fields = fields
        self.fields = tuple(fields) or DEFAULT_FIELDS
        self.count = self.faults = 0

    def __iter__(self) -> Iterator[Record]:
        try:
            binary = sys.stdin.buffer if self._is_standard_input else self._path.open("rb")
        except OSError as error:
            raise ConfigurationError(f"Cannot read {self.name}: {error.strerror}.") from None
        # Bytes that are not UTF-8 become lone surrogates, so that they spoil only their own line.
        with io.TextIOWrapper(binary, encoding="utf-8-sig", errors="surrogateescape") as stream:
            lines = enumerate(_bounded_lines(stream), 1)
            opening = list(islice(((number, line) for number, line in lines if line.strip()), 1))
            opening += islice(lines, 2)
            start = "".join(line for _, line in opening)
            if "\0" in start[:10]:
                raise InputError(f"{self.name} is not UTF-8 text; it may be UTF-16 or compressed. Save it as UTF-8.")
            suffix = self._path.suffix.lower()
            if suffix in _JSON_SUFFIXES or (_JSON_START.match if suffix in _TEXT_SUFFIXES else _JSON_START.search)(
                start
            ):
                yield from self._checked(self._json_lines(chain(opening, lines)))
            else:
                yield self._whole_text(start + stream.read(LONGEST_LINE))

    def report(self, line: int, fault: str) -> None:
        log.error("%s, line %d: %s", self.name, line, fault)
        self.faults += 1

    def _whole_text(self, text: str) -> Record:
        if not _is_utf8(text):
            raise InputError(f"{self.name} is not UTF-8 text. Save it as UTF-8.")
        self.count = 1
        return Record(self._path.name, {self.fields[-1]: text}, 1)

    def _json_lines(self, lines: Iterator[tuple[int, str]]) -> Iterator[Record]:
        is_first = True
        for number, line in lines:
            if not line.strip():
                continue
            if is_first and (line.lstrip().startswith("[{") or line.strip() in ("[", "{")):
                raise InputError(
                    f"{self.name} is one JSON value, not JSON Lines. Put each document on a line of its own, "
                    "for instance with `jq -c '.[]'` for an array or `jq -c .` for an object."
                )
            is_first = False
            try:
                source = _parse(line)
                self.count += 1
                yield Record(source.get("id", source.get("_id", number)), source, number)
            except InputError as error:
                self.report(number, str(error))

    def _checked(self, records: Iterator[Record]) -> Iterator[Record]:
        """Hold the first records back until the fields have been seen: a misspelt one must not give empty results."""
        held: list[Record] = []
        unseen = list(self.fields)
        for record in islice(records, _CHECKED_RECORDS):
            held.append(record)
            unseen = [field for field in unseen if not any(True for _ in values_at(record.source, field))]
            if not unseen or (not self._named_fields and len(unseen) < len(self.fields)):
                break
        else:
            known = {path for record in held for path in paths_in(record.source)}
            if known - {"id", "_id"}:
                missing = unseen[0] if self._named_fields else "text"
                raise ConfigurationError(
                    f"No document in {self.name} has the field {missing!r}. Name yours with --fields."
                    + suggest(missing, known)
                )
        return chain(held, records)


def _bounded_lines(stream: TextIO) -> Iterator[str]:
    while line := stream.readline(LONGEST_LINE + 1):
        rest = line
        while len(rest) > LONGEST_LINE and not rest.endswith("\n"):
            rest = stream.readline(LONGEST_LINE + 1)
        yield line


def _parse(line: str) -> dict[str, Any]:
    if len(line) > LONGEST_LINE:
        raise InputError(f"it is longer than {LONGEST_LINE:,} characters. Split the document.")
    if not _is_utf8(line):
        raise InputError("it is not UTF-8. Save the file as UTF-8.")
    too_deep = InputError(f"it is nested more than {DEEPEST_NESTING} deep.")
    try:
        # Files that were joined with `cat` have a byte order mark in the middle.
        source = json.loads(line.lstrip("\ufeff"), strict=False)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        cause = f"{error.msg} at column {error.pos + 1}" if isinstance(error, json.JSONDecodeError) else "a huge number"
        raise InputError(f"it is not valid JSON ({cause}). Each line must be one JSON object.") from None
    if not isinstance(source, dict):
        raise InputError('it is not a JSON object. Each line must look like {"id": 1, "text": "..."}.')
    if line.count("{") + line.count("[") > DEEPEST_NESTING and is_nested_deeper(source, DEEPEST_NESTING):
        raise too_deep
    return source


def is_nested_deeper(value: Any, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    items = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(is_nested_deeper(item, levels - 1) for item in items)


def _is_utf8(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True
