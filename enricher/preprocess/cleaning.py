"""Turn a stored field into blocks of plain text: paragraphs, headings, list items and table cells."""

import re
import string
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import NamedTuple

from enricher.preprocess.characters import fix_mojibake, plain_characters
from enricher.preprocess.layout import blocks_of_lines, without_item_mark
from enricher.preprocess.mail import strip_closing, strip_mail_boilerplate, strip_subject_marks
from enricher.preprocess.marks import BREAK
from enricher.preprocess.markup import strip_formatting, strip_markup
from enricher.preprocess.mime import decode_mail
from enricher.preprocess.pages import join_across_pages, strip_repeated_lines
from enricher.preprocess.pii import strip_addresses, strip_numbers
from enricher.preprocess.prose import keep_prose
from enricher.preprocess.rich_text import decode_json
from enricher.preprocess.transcripts import join_captions, strip_speakers

# Most text holds nothing but these, and so no markup.
_PROSE = (string.ascii_letters + string.digits + " .,;!?'\"()%/+-").encode()
# Scanners put spaces between Chinese characters, and a margin may fall between any two.
_SPACE_IN_CHINESE = re.compile(r"(?<=[\u3400-\u9fff]) (?=[\u3400-\u9fff])")
# A PDF's headings may be set so: "A N N U A L  R E P O R T".
_SPACED_CAPITALS = re.compile(r"[A-Z](?<!\S[A-Z])(?: [A-Z]){4,}+(?!\S)(?: (?= ))?")


class _Lines(NamedTuple):
    """A field without its markup."""

    lines: list[str]
    has_pages: bool
    has_captions: bool


def blocks_of(fields: Iterable[str]) -> list[str]:
    """The blocks of all of a document's fields, each on one line with single spaces. No phrase may cross two."""
    return blocks_of_many([list(fields)])[0]


def blocks_of_many(documents: Sequence[Sequence[str]]) -> list[list[str]]:
    """`blocks_of` for each document, but sooner, since the lines of all are classified together."""
    fields = list(chain.from_iterable(documents))
    blocks = {}
    marked_up = {}
    for index, text in enumerate(fields):
        if text.isascii() and not text.encode().translate(None, _PROSE):
            blocks[index] = _blocks_of_prose(text)
        else:
            marked_up[index] = _lines_of(text)

    several = [field for field in marked_up.values() if sum(map(bool, field.lines)) > 1]
    prose = iter(keep_prose([line for field in several for line in field.lines]))
    for lines, has_pages, has_captions in several:
        lines[:] = _without_line_noise(list(islice(prose, len(lines))), has_pages, has_captions)
    for index, field in marked_up.items():
        blocks[index] = _plain_blocks(field.lines)

    in_order = map(blocks.__getitem__, range(len(fields)))
    return [list(chain.from_iterable(islice(in_order, len(own)))) for own in documents]


def _blocks_of_prose(text: str) -> list[str]:
    block = strip_closing(without_item_mark(" ".join(strip_addresses(text).split())))
    return [strip_numbers(block)] if block else []


def _lines_of(text: str) -> _Lines:
    text = decode_json(fix_mojibake(text)).replace("\r\n", "\n").replace("\r", "\n")
    has_pages = "\f" in text
    has_captions = " --> " in text
    text = strip_markup(decode_mail(text))
    if "\x1b" in text:
        text = strip_formatting(text)
    text = plain_characters(strip_addresses(text))
    text = strip_closing(_SPACED_CAPITALS.sub(lambda word: word[0][::2], text))
    lines = [line.lstrip("> \t").rstrip() for line in text.replace("\f", BREAK).split("\n")]
    return _Lines(strip_mail_boilerplate(strip_subject_marks("\n".join(lines))), has_pages, has_captions)


def _without_line_noise(lines: list[str], has_pages: bool, has_captions: bool) -> list[str]:
    if has_captions:
        return strip_speakers(join_captions(lines))
    spoken = strip_speakers(lines)
    is_chat = len(spoken) > len(lines) + 2
    least_repeats = 2 if has_pages or is_chat else 3
    lines = strip_repeated_lines(spoken, least_repeats)
    return join_across_pages(lines) if has_pages else lines


def _plain_blocks(lines: list[str]) -> list[str]:
    blocks = []
    for block in blocks_of_lines(lines):
        block = " ".join(strip_formatting(block).split())
        if not block.isascii():
            block = _closed_up(block)
        if block:
            blocks.append(strip_numbers(block))
    return blocks


def _closed_up(block: str) -> str:
    """Only where the spaces are many. A few are how a heading or a list parts its words."""
    closed, spaces = _SPACE_IN_CHINESE.subn("", block)
    return closed if 4 * spaces > len(closed) or "。" in block else block
