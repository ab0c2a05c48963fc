"""Turn a stored field into blocks of plain text: paragraphs, headings, list items and table cells."""

import re
import string
from collections.abc import Iterable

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


def blocks_of(fields: Iterable[str]) -> list[str]:
    """The blocks of all of a document's fields."""
    blocks = []
    for field in fields:
        blocks += plain_blocks(field)
    return blocks


def plain_blocks(text: str) -> list[str]:
    """Return the blocks of `text`, each on one line with single spaces. No phrase may cross from one to the next."""
    if text.isascii() and not text.encode().translate(None, _PROSE):
        block = strip_closing(without_item_mark(" ".join(strip_addresses(text).split())))
        return [strip_numbers(block)] if block else []

    text = decode_json(fix_mojibake(text)).replace("\r\n", "\n").replace("\r", "\n")
    has_pages = "\f" in text
    has_captions = " --> " in text
    text = strip_markup(decode_mail(text))
    if "\x1b" in text:
        text = strip_formatting(text)
    text = plain_characters(strip_addresses(text))
    text = strip_closing(_SPACED_CAPITALS.sub(lambda word: word[0][::2], text))
    lines = [line.lstrip("> \t").rstrip() for line in text.replace("\f", BREAK).split("\n")]
    lines = strip_mail_boilerplate(strip_subject_marks("\n".join(lines)))
    if sum(map(bool, lines)) > 1:
        lines = _without_line_noise(lines, has_pages, has_captions)

    blocks = []
    for block in blocks_of_lines(lines):
        block = " ".join(strip_formatting(block).split())
        if not block.isascii():
            block = _closed_up(block)
        if block:
            blocks.append(strip_numbers(block))
    return blocks


def _without_line_noise(lines: list[str], has_pages: bool, has_captions: bool) -> list[str]:
    if has_captions:
        return strip_speakers(join_captions(keep_prose(lines)))
    spoken = strip_speakers(keep_prose(lines))
    is_chat = len(spoken) > len(lines) + 2
    least_repeats = 2 if has_pages or is_chat else 3
    lines = strip_repeated_lines(spoken, least_repeats)
    return join_across_pages(lines) if has_pages else lines


def _closed_up(block: str) -> str:
    """Only where the spaces are many. A few are how a heading or a list parts its words."""
    closed, spaces = _SPACE_IN_CHINESE.subn("", block)
    return closed if 4 * spaces > len(closed) or "。" in block else block
