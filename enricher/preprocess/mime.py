"""Decode mail as it was sent: MIME parts, base64, quoted-printable and encoded headers."""

import quopri
import re
from collections.abc import Iterator
from email import message_from_string
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.parser import HeaderParser

from enricher.preprocess.marks import BREAK

# A soft line break in a word, a space kept at a line's end, a character in UTF-8, or one in Latin-1 inside a word.
_QUOTED_PRINTABLE = re.compile(
    r"=(?:\n(?<=[A-Za-z,.]=\n)(?=[a-z ])|\n(?<=[a-z] =\n)(?=[a-z]+ [a-z])|20\n|[C-F][\dA-F]=[89AB][\dA-F]"
    r"|(?<=[a-z]=)[C-F][\dA-F][a-z])"
)
_ENCODED_WORDS = re.compile(r"(?:=\?[\w-]{2,20}+\?[BbQq]\?[^?\s]{1,400}+\?=\s*?){1,40}(?!\s*+=\?)")
_LONGEST_HEADERS = 50_000
# The parser's time grows with the number of lines times the depth.
_MOST_MULTIPARTS = 50


def decode_mail(text: str) -> str:
    """Text that is no mail stays as it is. Line ends must be `\\n`."""
    if text.startswith(("--", "This is a multi")):
        boundary = _first_boundary(text)
        if boundary:
            text = f'Content-Type: multipart/mixed; boundary="{boundary}"\n\n{text}'
    if _is_message(text):
        return BREAK.join(_texts_of(message_from_string(text.lstrip())))
    if "=" not in text:
        return text
    text = _decode_words(text)
    if _QUOTED_PRINTABLE.search(text):
        return _decoded(quopri.decodestring(text.encode(errors="replace")), "utf-8")
    return text


def _first_boundary(text: str) -> str:
    """Of a body that was stored without its headers."""
    before, found, _ = text[:400].lower().partition("\ncontent-")
    line = text[: len(before)].rpartition("\n")[2]
    return line[2:] if found and line.startswith("--") else ""


def _is_message(text: str) -> bool:
    head, blank_line, _ = text[:_LONGEST_HEADERS].lstrip().partition(BREAK)
    if not blank_line or not head.partition(" ")[0].endswith(":"):
        return False
    if "/" not in HeaderParser().parsestr(head).get("Content-Type", "").partition(" ")[0]:
        return False
    lower = text.lower()
    return lower.count("multipart/") + lower.count("message/") <= _MOST_MULTIPARTS


def _texts_of(part: Message) -> Iterator[str]:
    if subject := part.get("Subject"):
        yield " ".join(_decode_words(str(subject)).split())
    payload = part.get_payload()
    if isinstance(payload, list):
        parts = [one for one in payload if isinstance(one, Message)]
        if part.get_content_subtype() == "alternative":
            # Each says the same, and the plainest comes first. Some senders leave that one empty.
            parts = [one for one in parts if str(one.get_payload()).strip()][:1]
        for one in parts:
            yield from _texts_of(one)
    elif part.get_content_type() in ("text/plain", "text/html") and part.get_content_disposition() != "attachment":
        is_encoded = str(part.get("Content-Transfer-Encoding")).strip().lower() in ("base64", "quoted-printable")
        # A body that is not ASCII has been decoded already.
        data = part.get_payload(decode=True) if is_encoded and str(payload).isascii() else None
        if isinstance(data, bytes):
            yield _decoded(data, part.get_content_charset()).replace("\r\n", "\n")
        else:
            yield str(payload)


def _decode_words(text: str) -> str:
    def decode(words: re.Match[str]) -> str:
        try:
            pieces = decode_header(words[0])
        except HeaderParseError:
            return " "
        decoded = ""
        for piece, charset in pieces:
            decoded += piece if isinstance(piece, str) else _decoded(piece, charset)
        return decoded

    return _ENCODED_WORDS.sub(decode, text) if "=?" in text else text


def _decoded(data: bytes, charset: str | None) -> str:
    """Mail often names no character set, or a wrong one."""
    try:
        return data.decode(charset or "utf-8")
    except (LookupError, ValueError):
        return data.decode("cp1252", errors="replace")
