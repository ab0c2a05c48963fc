"""Read CSV and TSV as spreadsheets save them."""

import csv
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from enricher.errors import InputError
from enricher.files.opening import LONGEST_LINE, is_utf8

TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
_DELIMITERS = ",;\t|"
# A title and notes may stand above the header.
HEADER_WITHIN = 10


class Header(NamedTuple):
    # Among the file's lines, from 0.
    place: int
    delimiter: str
    names: list[str]


class Row(NamedTuple):
    line: int
    cells: dict[str, str]
    # Why it cannot be used, if it cannot.
    fault: str | None = None


def find_header(lines: Sequence[str], wanted: Collection[str], optional: Collection[str] = ()) -> Header | None:
    """The first of these lines that names a wanted column, in any case. Names are spelt as we were given them."""
    spellings = {name.lower(): name for name in (*wanted, *optional)}
    for place, line in enumerate(lines):
        headers = (_header(place, line, delimiter, spellings) for delimiter in _DELIMITERS)
        if fitting := [header for header in headers if any(name in wanted for name in header.names)]:
            return max(fitting, key=lambda header: len(header.names))
    return None


def first_row(lines: Sequence[str]) -> list[str]:
    line = next((line for line in lines if line.strip() and not line.startswith("sep=")), "")
    return max((_header(0, line, delimiter, {}).names for delimiter in _DELIMITERS), key=len)


def read_rows(lines: Iterable[str], header: Header, name: str) -> Iterator[Row]:
    """`lines` are all of the file's. Empty rows and cells are left out."""
    if twice := [column for column in header.names if column and header.names.count(column) > 1]:
        raise InputError(f"{name} has two columns named {twice[0]!r}. Rename one.")
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    rest = islice(lines, header.place + 1, None)
    reader = csv.reader(rest, delimiter=header.delimiter, strict=True, skipinitialspace=header.delimiter != "\t")
    while True:
        line = header.place + reader.line_num + 2
        try:
            cells = next(reader, None)
        except csv.Error:
            yield Row(line, {}, 'a quoted cell does not end as it should. Write a " inside a cell as "".')
            continue
        if cells is None:
            return
        if row := _row(line, cells, header):
            yield row


def _row(line: int, cells: list[str], header: Header) -> Row | None:
    if any(map(str.strip, cells[len(header.names) :])):
        return Row(
            line, {}, f"it has more cells than the header. Put quotes around a cell that holds {header.delimiter!r}."
        )
    if not all(map(is_utf8, cells)):
        return Row(line, {}, "it is not UTF-8. Save the file as CSV UTF-8.")
    filled = {name: cell.strip() for name, cell in zip(header.names, cells, strict=False) if cell.strip()}
    # Files that were joined repeat their header.
    is_header = len(filled) > 1 and all(cell.lstrip("\ufeff").lower() == name.lower() for name, cell in filled.items())
    return Row(line, filled) if filled and not is_header else None


def _header(place: int, line: str, delimiter: str, spellings: dict[str, str]) -> Header:
    cells = chain.from_iterable(
        csv.reader([line[:100_000].rstrip("\n")], delimiter=delimiter, skipinitialspace=delimiter != "\t")
    )
    return Header(place, delimiter, [spellings.get(cell.strip().lower(), cell.strip()) for cell in cells])
