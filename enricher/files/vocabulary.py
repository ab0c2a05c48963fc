"""Read a user's list of topics: one label a line, a table, or SKOS. And write a list as such a table."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from enricher.errors import ConfigurationError, suggest
from enricher.files.opening import name_of, open_text, require_utf8, suffix_of
from enricher.files.skos import RDF_SUFFIXES, looks_like_rdf, read_skos
from enricher.files.tables import HEADER_WITHIN, TABLE_SUFFIXES, Header, find_header, first_row, read_rows
from enricher.language_codes import language_code
from enricher.profile.topics import ANY_LANGUAGE, Topic
from enricher.topics.vocabulary import LARGEST_FILE, MOST_TOPICS, Entry, MistakesError, linked_topics

# Of a list or a table, with its blank lines and comments.
_MOST_LINES = 5 * MOST_TOPICS
# A gzip file may unpack to so many times its size, or to the second figure. Real thesauri stay far below.
_MOST_GROWTH, _ALWAYS_UNPACKED = 100, 8_000_000
_COLUMNS = ("label", "id", "synonyms", "broader")
# As in label_fr, synonyms@de or "label (es)".
_IN_A_LANGUAGE = re.compile(r"(label|synonyms)[ _@:.(-]+([a-z]{2}(?:[_-][a-z]{2})?)\)?", re.I)
# A spreadsheet would run a cell that starts with one of these. An apostrophe before it makes it text.
_FORMULA_SIGNS = "=+-@'"


def read_vocabulary(path: Path, language: str | None = None) -> list[Topic]:
    """A topic with labels in several languages is shown by the one in `language`, or else in English."""
    try:
        entries = islice(_entries(_read_text(path), path), MOST_TOPICS + 1)
        return linked_topics(list(entries), language or "en")
    except MistakesError as error:
        lines = (f"{path}, line {line}: {what}" for line, what in sorted(set(error.mistakes))[:20])
        raise ConfigurationError("\n".join([*lines, "Nothing was changed."])) from None


def as_table(topics: Sequence[Topic]) -> str:
    """CSV that `read_vocabulary` reads back, with how many documents have each topic."""
    languages = sorted({code for topic in topics for code in topic.forms} - {ANY_LANGUAGE})
    languages = languages if len(languages) > 1 else []
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["label", "documents", "synonyms", "broader", "id", *(f"synonyms_{code}" for code in languages)])
    for topic in topics:
        common = [form for code, forms in topic.forms.items() if code not in languages for form in forms]
        cells = [
            topic.label,
            str(topic.documents),
            _joined([form for form in common if form != topic.label]),
            _joined([topics[parent].id or topics[parent].label for parent in topic.broader]),
            topic.id or "",
            *(_joined(topic.forms.get(code, [])) for code in languages),
        ]
        writer.writerow(["'" + cell if cell and cell[0] in _FORMULA_SIGNS else cell for cell in cells])
    return text.getvalue()


def _read_text(path: Path) -> str:
    with open_text(path) as stream:
        unpacked = max(_MOST_GROWTH * path.stat().st_size, _ALWAYS_UNPACKED) if path.is_file() else LARGEST_FILE
        text = stream.read(min(unpacked, LARGEST_FILE) + 1)
    if len(text) > LARGEST_FILE:
        raise ConfigurationError(f"{path} is longer than {LARGEST_FILE:,} characters, the limit.")
    if len(text) > unpacked:
        raise ConfigurationError(f"{path} unpacks to more than {_MOST_GROWTH} times its size, the limit.")
    return require_utf8(text, name_of(path))


def _entries(text: str, path: Path) -> Iterator[Entry]:
    suffix = suffix_of(path)
    if suffix in RDF_SUFFIXES or looks_like_rdf(text):
        return read_skos(text)
    if text.count("\n") > _MOST_LINES:
        raise ConfigurationError(f"{path} has more than {_MOST_LINES:,} lines, the limit for a list or a table.")
    lines = text.split("\n")
    opening = lines[:HEADER_WITHIN]
    in_languages = [cell for line in opening for cell in re.split(r"[,;\t|\"]", line) if _IN_A_LANGUAGE.fullmatch(cell)]
    labels = ["label", *(cell for cell in in_languages if cell.lower().startswith("label"))]
    header = find_header(opening, labels, _COLUMNS)
    if header and (len(header.names) > 1 or (header.place == 0 and suffix in TABLE_SUFFIXES)):
        return _table_entries(lines, header, name_of(path))
    if suffix in TABLE_SUFFIXES or "\t" in "".join(map(str.strip, opening)):
        if len(names := [name for name in first_row(opening) if name]) > 1:
            raise MistakesError([(1, f"the table needs a header row with a column `label`.{suggest('label', names)}")])
        lines = [next(iter(first_row([line])), "") for line in lines]
    return _line_entries(lines)


def _line_entries(lines: list[str]) -> Iterator[Entry]:
    """A line may be a path, such as `sport > cricket`."""
    for number, line in enumerate(lines, 1):
        labels = [] if re.match(r"\s*#(?:\s|$)", line) else [label for label in line.split(" > ") if label.strip()]
        for label, broader in zip(labels, [None, *labels], strict=False):
            yield Entry(number, {ANY_LANGUAGE: label}, broader=[broader] if broader else [])


def _table_entries(lines: list[str], header: Header, name: str) -> Iterator[Entry]:
    for row in read_rows((line + "\n" for line in lines), header, name):
        if row.fault:
            raise MistakesError([(row.line, row.fault)])
        cells = {column: re.sub(f"^'(?=[{re.escape(_FORMULA_SIGNS)}])", "", cell) for column, cell in row.cells.items()}
        entry = Entry(row.line, {}, id=cells.get("id"), broader=[cells["broader"]] if "broader" in cells else [])
        for column, cell in cells.items():
            found = _IN_A_LANGUAGE.fullmatch(column)
            kind, code = (found[1].lower(), language_code(found[2])) if found else (column, ANY_LANGUAGE)
            if kind == "label":
                entry.labels[code] = cell
            elif kind == "synonyms":
                entry.synonyms[code] = Entry.listed_in(cell)
        yield entry


def _joined(items: list[str]) -> str:
    # A bar at the end says that a lone item's commas part nothing.
    return "|".join(items) + "|" * (len(items) == 1 and Entry.listed_in(items[0]) != items)
