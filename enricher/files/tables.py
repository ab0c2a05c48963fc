"""Read CSV and TSV as spreadsheets save them."""

import csv
from collections import deque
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
    line_index: int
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
    for index, line in enumerate(lines):
        fitting = []
        for delimiter in _DELIMITERS:
            header = _header(index, line, delimiter, spellings)
            if any(name in wanted for name in header.names):
                fitting.append(header)
        if fitting:
            return max(fitting, key=lambda header: len(header.names))
    return None


def headers_of(index: int, line: str) -> list[Header]:
    """What the line would name with each delimiter."""
    return [_header(index, line, delimiter, {}) for delimiter in _DELIMITERS]


def first_row(lines: Sequence[str]) -> list[str]:
    rows = [line for line in lines if line.strip() and not line.startswith("sep=")]
    headers = headers_of(0, rows[0] if rows else "")
    return max((header.names for header in headers), key=len)


def read_rows(lines: Iterable[str], header: Header, name: str) -> Iterator[Row]:
    """`lines` are all of the file's. Empty rows and cells are left out."""
    for column in header.names:
        if column and header.names.count(column) > 1:
            raise InputError(f"{name} has two columns named {column!r}. Rename one.")
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    rest = _Lines(enumerate(islice(lines, header.line_index + 1, None), header.line_index + 2))
    while (first := rest.start_row()) is not None:
        try:
            cells: list[str] | None = next(_reader(rest, header.delimiter, strict=True))
        except csv.Error:
            # The quote may have run on through sound rows.
            cells = _unquoted(rest.keep_only_the_first(), header)
        if cells is None:
            yield Row(first, {}, 'a quoted cell does not end as it should. Write a " inside a cell as "".')
        elif row := _row(first, cells, header):
            yield row


class _Lines:
    """Numbered lines, of which those that a row took can be read again."""

    def __init__(self, numbered: Iterator[tuple[int, str]]) -> None:
        self._numbered = numbered
        self._taken: list[tuple[int, str]] = []
        self._unread: deque[tuple[int, str]] = deque()

    def start_row(self) -> int | None:
        """The number of the next line, if there is one."""
        self._taken.clear()
        if not self._unread:
            self._unread.extend(islice(self._numbered, 1))
        return self._unread[0][0] if self._unread else None

    def keep_only_the_first(self) -> str:
        self._unread.extendleft(reversed(self._taken[1:]))
        return self._taken[0][1]

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        numbered = self._unread.popleft() if self._unread else next(self._numbered)
        self._taken.append(numbered)
        return numbered[1]


def _reader(lines: Iterable[str], delimiter: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, strict=strict, skipinitialspace=delimiter != "\t")


def _unquoted(line: str, header: Header) -> list[str] | None:
    """Databases write TSV with no quoting, so a quote there is only a sign of the text."""
    cells = line.rstrip("\r\n").split("\t")
    return cells if header.delimiter == "\t" and len(cells) == len(header.names) else None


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


def _header(index: int, line: str, delimiter: str, spellings: dict[str, str]) -> Header:
    cells = chain.from_iterable(_reader([line[:100_000].rstrip("\n")], delimiter))
    return Header(index, delimiter, [spellings.get(cell.strip().lower(), cell.strip()) for cell in cells])
