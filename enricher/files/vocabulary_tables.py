"""Vocabularies as tables: with a column for the broader topic, or with a column for each level."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from enricher.files.tables import HEADER_WITHIN, Header, headers_of, read_rows
from enricher.files.vocabulary_lists import Placed, path_entries, split_path
from enricher.language_codes import language_code
from enricher.profile.topics import ANY_LANGUAGE
from enricher.topics.vocabulary import Entry, MistakesError

# A spreadsheet would run a cell that starts with one of these. An apostrophe before it makes it text.
FORMULA_SIGNS = "=+-@'"
# What a column holds, by the words of its name. Of two columns of one kind, the name that comes first here wins.
_KINDS = {
    "label": "label|pref label|preferred label|preferred term|name|term|topic|subject|category|tag|path|full path",
    "id": "id|unique id|uri|identifier|code|qcode",
    "synonyms": "synonyms|synonym|alt label|alt labels|alternative labels|aliases|used for",
    "broader": "broader|parent",
    "retired": "retired|retired date|deprecated",
}
_NAMES: dict[str, str] = {}
for _kind, _names in _KINDS.items():
    _NAMES.update(dict.fromkeys(_names.replace(" ", "").split("|"), _kind))
# As in label_fr, synonyms@de or "Name (en-GB)".
_IN_A_LANGUAGE = re.compile(r"(.+?)[ _@:.(-]+(?!id\Z)([a-z]{2}(?:[_-][a-z]{2,4})?)\)?")
_LEVEL = re.compile(
    r"(?:category|topic)?(?:tier|level|lvl|l|category)\d\d?(?:name|newscode)?|(?:sub)+(?:category|topic)"
)
_WORD = re.compile(r"[^\W_]+")


class _Column(NamedTuple):
    name: str
    kind: str
    language: str = ANY_LANGUAGE


def find_columns(lines: list[str]) -> Header | None:
    """The header, which may stand under a banner, and may have line breaks in its cells."""
    found = []
    for index in range(min(HEADER_WITHIN, len(lines))):
        end = _end_of_row(lines, index)
        joined = " ".join(lines[index:end])
        for header in headers_of(end - 1, joined):
            columns = _columns(header)
            # Alone, such a word is more likely a topic, unless it opens the file.
            if any(column.kind in ("label", "level") for column in columns) and (len(header.names) > 1 or index == 0):
                found.append((len(columns), -index, len(header.names), header))
    # A topic that is called "Name" or "Category" makes a row look like a header, but a poorer one.
    return max(found)[-1] if found else None


def table_entries(lines: list[str], header: Header, file_name: str) -> Iterator[Entry]:
    columns = _columns(header)
    kinds = {column.kind for column in columns}
    levels = []
    if not {"label", "broader"} <= kinds:
        levels = [column.name for column in columns if column.kind == "level"]
    placed = []
    path: tuple[str, ...] = ()
    for row in read_rows((line + "\n" for line in lines), header, file_name):
        if row.fault:
            raise MistakesError([(row.line, row.fault)])
        cells = {name: _unescaped(cell) for name, cell in row.cells.items()}
        entry = _entry(row.line, cells, columns)
        if levels:
            path = _path([cells.get(name, "") for name in levels], path)
        elif "broader" not in kinds and ANY_LANGUAGE in entry.labels:
            path = split_path(entry.labels.pop(ANY_LANGUAGE))
            entry.labels[ANY_LANGUAGE] = path[-1]
        else:
            path = ()
        if path and not entry.labels:
            entry.labels[ANY_LANGUAGE] = path[-1]
        if not any(_is_yes(cells.get(column.name, "")) for column in columns if column.kind == "retired"):
            placed.append(Placed(entry, path or ("",)))
        elif levels:
            # Its narrower topics go to the level above it.
            path = (*path[:-1], "")
    # Databases give the roots the parent 0.
    if all(entry.id != "0" for entry, _ in placed):
        for entry, _ in placed:
            entry.broader = [name for name in entry.broader if name != "0"]
    return path_entries([Placed(entry, tuple(filter(None, path)) or path) for entry, path in placed])


def header_for_levels(first_rows: list[list[str]]) -> list[str] | None:
    """Names for the columns of a table that has no header, but an id and then a path, as Google's spreadsheet has."""
    rows = [list(filter(None, row)) for row in first_rows if any(row)]
    paths = {tuple(row[1:]) for row in rows}
    if not rows or not all(row[0].isdigit() and len(row) > 1 for row in rows):
        return None
    if not all(len(path) == 1 or path[:-1] in paths for path in paths):
        return None
    return ["id", *(f"level {depth}" for depth in range(1, 20))]


def _end_of_row(lines: list[str], start: int) -> int:
    """After the line that closes its quotes, if one does soon."""
    quotes = 0
    for end, line in enumerate(lines[start : start + HEADER_WITHIN], start + 1):
        quotes += line.count('"')
        if quotes % 2 == 0:
            return end
    return start + 1


def _columns(header: Header) -> list[_Column]:
    found = list(filter(None, map(_column, header.names)))
    has_sublevels = any(column.kind == "level" and column.name.lower().startswith("sub") for column in found)
    columns: dict[tuple[str, str], _Column] = {}
    for column in sorted(found, key=_rank):
        if has_sublevels and _letters(column.name) in ("category", "topic"):
            column = column._replace(kind="level")
        distinction = column.name if column.kind == "level" else column.language
        columns.setdefault((column.kind, distinction), column)
    return sorted(columns.values(), key=lambda column: _depth(column.name))


def _depth(name: str) -> int:
    """Of a level, by its number, or by how often its name has "sub"."""
    return int("".join(filter(str.isdecimal, name))[:2] or name.lower().count("sub"))


def _column(name: str) -> _Column | None:
    lower = name.lower().removeprefix("skos:")
    letters = _letters(lower)
    if letters in _NAMES:
        return _Column(name, _NAMES[letters])
    if _LEVEL.fullmatch(letters):
        return _Column(name, "level")
    found = _IN_A_LANGUAGE.fullmatch(lower)
    if found:
        kind = _NAMES.get(_letters(found[1]))
        if kind in ("label", "synonyms"):
            return _Column(name, kind, language_code(found[2]))
    # "Parent ID", "Category name", "NewsCode-URI", and "Label (required)".
    words = _WORD.findall(lower.partition("(")[0])
    if words and _NAMES.get(words[0]) == "broader":
        return _Column(name, "broader")
    is_of_the_topic = len(words) == 2 and (_NAMES.get(words[0]) == "label" or words[1] == "uri")
    if (len(words) == 1 or is_of_the_topic) and words[-1] in _NAMES:
        return _Column(name, _NAMES[words[-1]])
    return None


def _rank(column: _Column) -> int:
    letters = _letters(column.name)
    if letters not in _NAMES:
        letters = "name"
    return list(_NAMES).index(letters)


def _letters(name: str) -> str:
    return "".join(_WORD.findall(name.lower()))


def _entry(line: int, cells: dict[str, str], columns: list[_Column]) -> Entry:
    entry = Entry(line, {})
    for name, kind, language in columns:
        cell = cells.get(name)
        if not cell:
            continue
        if kind == "label":
            entry.labels[language] = cell
        elif kind == "synonyms":
            entry.synonyms[language] = Entry.listed_in(cell)
        elif kind == "id":
            entry.id = cell.strip("<>")
        elif kind == "broader" and cell.lower() not in ("null", "none", "-"):
            entry.broader.append(cell.strip("<>"))
    return entry


def _path(levels: list[str], previous: tuple[str, ...]) -> tuple[str, ...]:
    """An empty cell to the left of a full one repeats the row above, as merged cells and outlines have it."""
    filled = [index for index, cell in enumerate(levels) if cell]
    if not filled:
        return ()
    first = filled[0]
    depth = filled[-1] + 1
    above = (*previous, *[""] * first)[:first]
    return (*above, *levels[first:depth])


def _unescaped(cell: str) -> str:
    if len(cell) > 1 and cell[0] == "'" and cell[1] in FORMULA_SIGNS:
        return cell[1:]
    return cell


def _is_yes(cell: str) -> bool:
    return cell.lower() not in ("", "0", "false", "no", "n")
