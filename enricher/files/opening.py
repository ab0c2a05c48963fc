"""Open a user's file as text: UTF-8, with or without a byte order mark, and perhaps gzipped."""

import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from enricher.errors import ConfigurationError, InputError

LONGEST_LINE = 20_000_000
_GZIP_START = b"\x1f\x8b"


def name_of(path: Path) -> str:
    return "standard input" if str(path) == "-" else str(path)


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """`-` is standard input. Bytes that are not UTF-8 become lone surrogates, and so spoil only their own line."""
    is_standard_input = str(path) == "-"
    try:
        source = sys.stdin.fileno() if is_standard_input else path
        with open(source, "rb", closefd=not is_standard_input) as file:
            binary = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP_START) else file
            start = binary.peek(10)[:10]
            if start.startswith((b"PK\x03\x04", b"%PDF", b"\xd0\xcf\x11\xe0")):
                raise InputError(
                    f"{name_of(path)} is a workbook, an archive or a PDF. Save its text as CSV or plain text."
                )
            if b"\0" in start:
                raise InputError(f"{name_of(path)} is not UTF-8 text; it may be UTF-16. Save it as UTF-8.")
            yield io.TextIOWrapper(binary, encoding="utf-8-sig", errors="surrogateescape")
    except (gzip.BadGzipFile, zlib.error, EOFError):
        raise InputError(f"{name_of(path)} is a damaged or unfinished gzip file.") from None
    except OSError as error:
        raise ConfigurationError(f"Cannot read {name_of(path)}: {error.strerror}.") from None


def bounded_lines(stream: TextIO) -> Iterator[str]:
    """Of a line that is too long, only enough to show that it is."""
    while line := stream.readline(LONGEST_LINE + 1):
        rest = line
        while len(rest) > LONGEST_LINE and not rest.endswith("\n"):
            rest = stream.readline(LONGEST_LINE + 1)
        yield line


def is_utf8(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True


def require_utf8(text: str, name: str) -> str:
    if not is_utf8(text):
        raise InputError(f"{name} is not UTF-8 text; it may be Windows-1252 or Latin-1. Save it as UTF-8.")
    return text
