"""Read a user's list of topics: lines, a table, a workbook or SKOS. And write a list as such a table."""

import csv
import io
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from enricher.errors import ConfigurationError, suggest
from enricher.files.opening import name_of, open_text, require_utf8, suffix_of
from enricher.files.skos import RDF_SUFFIXES, looks_like_rdf, read_skos
from enricher.files.tables import HEADER_WITHIN, TABLE_SUFFIXES, Header, first_row, headers_of
from enricher.files.vocabulary_lists import has_ids, list_entries
from enricher.files.vocabulary_tables import FORMULA_SIGNS, find_columns, header_for_levels, table_entries
from enricher.files.workbooks import is_workbook, sheets_of
from enricher.profile.topics import ANY_LANGUAGE, Topic
from enricher.topics.vocabulary import LARGEST_FILE, MOST_TOPICS, Entry, MistakesError, linked_topics

# Of a list or a table, with its blank lines and comments.
_MOST_LINES = 5 * MOST_TOPICS
# A gzip file may unpack to so many times its size, or to the second figure. Real thesauri stay far below.
_MOST_GROWTH, _ALWAYS_UNPACKED = 100, 8_000_000
_WORDS_IN_A_SENTENCE = 15
# How a file starts that is none of our forms, and what to say of it.
_OTHER_FORMS = {
    ("<!doctype html", "<html"): "it is a web page. Download the file itself, and not the page that shows it.",
    ("version https://git-lfs",): "it is a Git LFS pointer. Run `git lfs pull` to get the file itself.",
    ("---\n", "%yaml"): "it is YAML. Save the topics as CSV, or as a label a line.",
}


def read_vocabulary(path: Path, language: str | None = None) -> list[Topic]:
    """A topic with labels in several languages is shown by the one in `language`, or else in English."""
    try:
        entries = islice(_entries(path), MOST_TOPICS + 1)
        return linked_topics(list(entries), language or "en")
    except MistakesError as error:
        lines = (f"{path}, line {line}: {what}" for line, what in sorted(set(error.mistakes))[:20])
        raise ConfigurationError("\n".join([*lines, "Nothing was changed."])) from None


def as_table(topics: Sequence[Topic]) -> str:
    """CSV that `read_vocabulary` reads back, with how many documents have each topic."""
    codes: set[str] = set()
    for topic in topics:
        codes.update(topic.forms)
    codes.discard(ANY_LANGUAGE)
    languages = sorted(codes) if len(codes) > 1 else []
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["label", "documents", "synonyms", "broader", "id", *(f"synonyms_{code}" for code in languages)])
    for topic in topics:
        common: list[str] = []
        for code, forms in topic.forms.items():
            if code not in languages:
                common += forms
        cells = [
            topic.label,
            str(topic.documents),
            _joined([form for form in common if form != topic.label]),
            _joined([topics[parent].id or topics[parent].label for parent in topic.broader]),
            topic.stable_id,
            *(_joined(topic.forms.get(code, [])) for code in languages),
        ]
        writer.writerow(map(_as_text_cell, cells))
    return text.getvalue()


def _as_text_cell(cell: str) -> str:
    if cell and cell[0] in FORMULA_SIGNS:
        return "'" + cell
    return cell


def _read_text(path: Path) -> str:
    with open_text(path) as stream:
        unpacked = _most_unpacked(path)
        text = stream.read(min(unpacked, LARGEST_FILE) + 1)
    if len(text) > LARGEST_FILE:
        raise ConfigurationError(f"{path} is longer than {LARGEST_FILE:,} characters, the limit.")
    if len(text) > unpacked:
        raise ConfigurationError(f"{path} unpacks to more than {_MOST_GROWTH} times its size, the limit.")
    return require_utf8(text, name_of(path))


def _most_unpacked(path: Path) -> int:
    if not path.is_file():
        return LARGEST_FILE
    return max(_MOST_GROWTH * path.stat().st_size, _ALWAYS_UNPACKED)


def _entries(path: Path) -> Iterator[Entry]:
    if is_workbook(path):
        return _entries_of_lines(_best_sheet(path), path, is_table=True)
    text = _read_text(path)
    for starts, cause in _OTHER_FORMS.items():
        if text[:1000].lstrip().lower().startswith(starts):
            raise MistakesError([(1, cause)])
    if looks_like_rdf(text) or suffix_of(path) in RDF_SUFFIXES:
        return read_skos(text)
    if text.count("\n") > _MOST_LINES:
        raise ConfigurationError(f"{path} has more than {_MOST_LINES:,} lines, the limit for a list or a table.")
    text = unicodedata.normalize("NFC", text).replace("\u00a0", " ")
    lines = text.split("\n")
    for index, line in enumerate(lines):
        if line.startswith("```"):
            lines[index] = ""
    return _entries_of_lines(lines, path, is_table=suffix_of(path) in TABLE_SUFFIXES)


def _best_sheet(path: Path) -> list[str]:
    """The longest of those that have a header, since others hold notes."""
    sheets = [text.split("\n") for text in sheets_of(path, min(_most_unpacked(path), LARGEST_FILE), _MOST_LINES)]
    return max(sheets, key=lambda lines: (find_columns(lines) is not None, len(lines)), default=[])


def _entries_of_lines(lines: list[str], path: Path, is_table: bool) -> Iterator[Entry]:
    opening = [line for line in lines[:HEADER_WITHIN] if not line.startswith("#")]
    is_table = is_table or any("\t" in line.strip() for line in opening)
    header = find_columns(lines)
    # In a list, "Subject, verb and object" is a label.
    if header and (is_table or (len(header.names) > 1 and _is_surely_a_header(header))):
        return table_entries(lines, header, name_of(path))
    if is_table:
        return _without_a_header(lines, opening, path)
    if sum(line.count(" ") >= _WORDS_IN_A_SENTENCE and " > " not in line for line in opening) > len(opening) / 3:
        raise MistakesError([(1, "it reads as sentences. A vocabulary has one topic's label on each line.")])
    return list_entries(lines, path.name)


def _is_surely_a_header(header: Header) -> bool:
    return any(name.lower().startswith(("label", "parent", "broader")) for name in header.names)


def _without_a_header(lines: list[str], opening: list[str], path: Path) -> Iterator[Entry]:
    names = [name for name in first_row(opening) if name]
    opening_rows = [first_row([line]) for line in opening]
    most_cells = max((sum(map(bool, row)) for row in opening_rows), default=0)
    if len(names) <= 1 and most_cells <= 1:
        return list_entries(list(map(_first_cell, lines)), path.name)
    columns = header_for_levels(opening_rows)
    if columns:
        first_line = next(filter(str.strip, opening))
        widest = max(headers_of(-1, first_line), key=lambda header: len(header.names))
        return table_entries(lines, widest._replace(names=columns), name_of(path))
    id_first = list(map(_with_id_first, lines))
    if has_ids(id_first):
        return list_entries(id_first, path.name)
    if any(len(cell.split()) >= _WORDS_IN_A_SENTENCE for cell in chain.from_iterable(opening_rows)):
        cause = "it holds texts, and has no column `label`. To take topics from documents' tags, use --tags-field."
    else:
        cause = f"the table needs a header row with a column `label` or `name`.{suggest('label', names)}"
    raise MistakesError([(1, cause)])


def _first_cell(line: str) -> str:
    cells = first_row([line])
    return cells[0] if cells else ""


def _with_id_first(line: str) -> str:
    cells = sorted(first_row([line]), key=lambda cell: "://" not in cell)
    return "\t".join(cells)


def _joined(items: list[str]) -> str:
    if len(items) == 1 and Entry.listed_in(items[0]) != items:
        # A bar at the end says that a lone item's commas part nothing.
        return items[0] + "|"
    return "|".join(items)
