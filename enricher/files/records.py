"""Read documents from a user's file or folder, in whichever form it has."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

from enricher.errors import ConfigurationError, EnricherError, InputError, suggest
from enricher.files.json_values import checked_object, parse_line, read_items
from enricher.files.opening import LONGEST_LINE, bounded_lines, name_of, open_text, require_utf8, suffix_of
from enricher.files.tables import HEADER_WITHIN, TABLE_SUFFIXES, find_header, first_row, read_rows
from enricher.preprocess.fields import paths_in, values_at

log = logging.getLogger(__name__)
DEFAULT_FIELDS = ("title", "text")
_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_TEXT_SUFFIXES = (".txt", ".text", ".md", ".markdown", ".html", ".htm", ".rst", ".eml")
SUFFIXES = (*_JSON_SUFFIXES, *TABLE_SUFFIXES, ".txt")
# On any of a file's first lines, since a comment or a broken line may come before.
_JSON_START = re.compile(r'^\s*+(?:\[\s*+)?\{\s*+["}]', re.M)
_SPREAD_JSON = re.compile(r"\s*+(?:\[\s*+(?:\{|\]\s*+\Z)|\{[ \t]*+\n)")
_OPENING_CHARACTERS = 20_000
_CHECKED_RECORDS = 1000


@dataclass(frozen=True)
class Record:
    # The document's own `id` or `_id`, or else its `line`; for a text file, its name.
    id: Any
    source: dict[str, Any]
    # Its line or, in an array or a folder, its number.
    line: int


class RecordFile:
    """Iterating yields the good records. Each bad one is logged with its place, and counted in `faults`."""

    def __init__(self, path: Path, fields: Sequence[str] = (), other_fields: Sequence[str | None] = ()) -> None:
        """`-` is standard input. With no `fields`, either of the default ones will do."""
        self._path = path
        self.name = name_of(path)
        self._named_fields = fields
        self.fields = tuple(fields) or DEFAULT_FIELDS
        self._other_fields = ["id", "_id", *filter(None, other_fields)]
        self.count = self.faults = 0

    def __iter__(self) -> Iterator[Record]:
        records = self._folder() if self._path.is_dir() else self._file()
        for record in records:
            self.count += 1
            yield record

    def report(self, line: int, fault: str) -> None:
        log.error("%s, line %d: %s", self.name, line, fault)
        self.faults += 1

    def _file(self) -> Iterator[Record]:
        suffix = suffix_of(self._path)
        with open_text(self._path) as stream:
            start = stream.read(_OPENING_CHARACTERS)
            first_lines = "\n".join(start.lstrip().split("\n")[:3])
            looks_like_json = _JSON_START.match if suffix in _TEXT_SUFFIXES else _JSON_START.search
            is_json = suffix in _JSON_SUFFIXES or (suffix not in TABLE_SUFFIXES and looks_like_json(first_lines))
            if is_json and _SPREAD_JSON.match(start):
                yield from self._checked(self._json_items(start, stream))
            elif is_json:
                yield from self._checked(self._json_lines(_lines(start, stream)))
            elif suffix in TABLE_SUFFIXES or self._starts_with_a_header(start):
                yield from self._table(start, stream)
            else:
                yield self._whole_text(self._path.name, start + stream.read(LONGEST_LINE), self.name, 1)

    def _folder(self) -> Iterator[Record]:
        found = (path.relative_to(self._path) for path in self._path.rglob("*") if path.is_file())
        visible = sorted(filter(_is_visible, found))
        texts = [path for path in visible if suffix_of(path) in _TEXT_SUFFIXES]
        if not texts:
            raise InputError(f"{self.name} holds no file that ends in {', '.join(_TEXT_SUFFIXES)}.")
        if others := len(visible) - len(texts):
            log.info("Leaving out %d files in %s that are not text, Markdown or HTML", others, self.name)
        for number, path in enumerate(texts, 1):
            try:
                with open_text(self._path / path) as stream:
                    text = stream.read(LONGEST_LINE)
                yield self._whole_text(path.as_posix(), text, str(self._path / path), number)
            except EnricherError as error:
                log.error("%s", error)
                self.faults += 1

    def _whole_text(self, id_: str, text: str, name: str, number: int) -> Record:
        return Record(id_, {self.fields[-1]: require_utf8(text, name)}, number)

    def _json_lines(self, lines: Iterator[str]) -> Iterator[Record]:
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    yield _record(parse_line(line), number)
            except InputError as error:
                self.report(number, str(error))

    def _json_items(self, start: str, stream: TextIO) -> Iterator[Record]:
        for number, (line, value, text) in enumerate(read_items(start, stream, self.name), 1):
            try:
                yield _record(checked_object(value, text), number)
            except InputError as error:
                self.report(line, str(error))

    def _starts_with_a_header(self, start: str) -> bool:
        """A table on standard input, or one that a spreadsheet saved as `.txt`."""
        header = find_header(start.split("\n")[:1], self.fields)
        return header is not None and len(header.names) > 1 and all(name.count(" ") < 3 for name in header.names)

    def _table(self, start: str, stream: TextIO) -> Iterator[Record]:
        opening = start.split("\n")[:HEADER_WITHIN]
        header = find_header(opening, self.fields, self._other_fields)
        names = header.names if header else first_row(opening)
        missing = [field for field in self.fields if field not in names]
        if header is None or (missing and self._named_fields):
            require_utf8("".join(opening), self.name)
            name = missing[0] if self._named_fields else "text"
            raise ConfigurationError(
                f"{self.name} has no column {name!r} in a header row. Name yours with --fields.{suggest(name, names)}"
            )
        for row in read_rows(_lines(start, stream), header, self.name):
            if row.fault:
                self.report(row.line, row.fault)
            else:
                yield _record(row.cells, row.line)

    def _checked(self, records: Iterator[Record]) -> Iterator[Record]:
        """Hold the first records back until the fields have been seen: a misspelt one must not give empty results."""
        held: list[Record] = []
        unseen = list(self.fields)
        for record in islice(records, _CHECKED_RECORDS):
            held.append(record)
            unseen = [field for field in unseen if not _has_field(record, field)]
            if not unseen or (not self._named_fields and len(unseen) < len(self.fields)):
                break
        else:
            known: set[str] = set()
            for record in held:
                known.update(paths_in(record.source))
            if known - {"id", "_id"}:
                missing = unseen[0] if self._named_fields else "text"
                raise ConfigurationError(
                    f"No document in {self.name} has the field {missing!r}. Name yours with --fields."
                    + suggest(missing, known)
                )
        return chain(held, records)


def _is_visible(path: Path) -> bool:
    return not any(part.startswith((".", "~$")) for part in path.parts)


def _has_field(record: Record, field: str) -> bool:
    return bool(list(values_at(record.source, field)))


def _record(source: dict[str, Any], line: int) -> Record:
    return Record(source.get("id", source.get("_id", line)), source, line)


def _lines(start: str, stream: TextIO) -> Iterator[str]:
    """All lines of a stream whose `start` has been read."""
    *whole, begun = start.split("\n")
    rest = bounded_lines(stream)
    return chain((line + "\n" for line in whole), [begun + next(rest, "")], rest)
