"""Read the sheets of an .xlsx workbook as TSV."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from enricher.errors import InputError

_MOST_COLUMNS = 100
_MOST_SHEETS = 20


def is_workbook(path: Path) -> bool:
    if not path.is_file() or not zipfile.is_zipfile(path):
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            return "xl/workbook.xml" in archive.namelist()
    except zipfile.BadZipFile:
        return False


def sheets_of(path: Path, most_bytes: int, most_rows: int) -> list[str]:
    """The visible sheets, with each formula's last result."""
    import openpyxl

    with zipfile.ZipFile(path) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > most_bytes:
            raise InputError(f"{path} unpacks to more than {most_bytes:,} bytes, the limit for its size.")
    try:
        # It warns of the styles and extensions that it ignores.
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            workbook = openpyxl.load_workbook(file, read_only=True, data_only=True)
            visible = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
            return [_as_text(_rows(sheet, path, most_rows), path, most_bytes) for sheet in visible[:_MOST_SHEETS]]
    except InputError:
        raise
    except Exception as error:  # openpyxl lets the errors of its zip and XML readers through
        raise InputError(f"{path} is a damaged workbook ({str(error)[:200]}). Save it again.") from None


def _rows(sheet: Any, path: Path, most_rows: int) -> Iterator[list[str]]:
    # The size that a sheet states for itself is often wrong.
    sheet.reset_dimensions()
    for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
        cells = [_text(value) for value in row[:_MOST_COLUMNS]]
        if number <= most_rows:
            yield cells
        elif any(cells):
            raise InputError(f"{path} has more than {most_rows:,} rows, the limit.")
        else:
            return


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def _as_text(rows: Iterator[list[str]], path: Path, most_bytes: int) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    for row in rows:
        writer.writerow(row if any(row) else [])
        # Many cells may share one long string.
        if text.tell() > most_bytes:
            raise InputError(f"{path} holds more than {most_bytes:,} characters, the limit for its size.")
    return text.getvalue().rstrip("\n")
