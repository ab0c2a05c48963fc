"""Turn a stored field into blocks of plain text: paragraphs, headings, list items and table cells."""

import re
import string
from collections.abc import Iterable, Iterator
from itertools import pairwise

from enricher.preprocess.characters import fix_mojibake, plain_characters
from enricher.preprocess.mail import strip_closing, strip_subject_marks
from enricher.preprocess.marks import GAP
from enricher.preprocess.markup import strip_markup
from enricher.preprocess.pii import strip_addresses, strip_numbers
from enricher.preprocess.repeats import strip_line_boilerplate

# Most text holds nothing but these, and so no markup.
_PROSE = (string.ascii_letters + string.digits + " .,;!?'\"()%/+=-").encode()
_PARAGRAPH_END = re.compile(r"\n(?:[ \t>]*+\n)++|\f")
_QUOTE_MARKS = re.compile(r"^[ \t]*+>[> \t]*+", re.M)
_ITEM_MARK = re.compile(r"(?:[-*+•·▪●○■✓✔]|\d{1,2}[.)]|#{1,6}|={1,6}|h[1-6]\.)\s++(?:\[[ xX]\] )?")
_WHOLE_LINE = re.compile(r"[#=]{1,6}\s|h[1-6]\.\s|[|^]|[-=_*~]{3}")
_SENTENCE_END = re.compile(r"[.!?。][\"')]?(?:\s|$)")
_NARROWEST_WRAP = 30
# Scanners put spaces between Chinese characters, and a margin may fall between any two.
_SPACE_IN_CHINESE = re.compile(r"(?<=[\u3400-\u9fff]) (?=[\u3400-\u9fff])")
# A PDF's headings may be set so: "A N N U A L  R E P O R T".
_SPACED_CAPITALS = re.compile(r"[A-Z](?<!\S[A-Z])(?: [A-Z]){4,}+(?!\S)")


def blocks_of(fields: Iterable[str]) -> list[str]:
    """The blocks of all of a document's fields."""
    blocks = []
    for field in fields:
        blocks += plain_blocks(field)
    return blocks


def plain_blocks(text: str) -> list[str]:
    """Return the blocks of `text`, each on one line with single spaces. No phrase may cross from one to the next."""
    if text.isascii() and not text.encode().translate(None, _PROSE) and "www." not in text.lower():
        block = strip_closing(_without_item_mark(" ".join(strip_addresses(text).split())))
        return [strip_numbers(block)] if block else []
    text = fix_mojibake(text).replace("\r\n", "\n").replace("\r", "\n")
    text = strip_closing(_SPACED_CAPITALS.sub(lambda word: word[0][::2], plain_characters(strip_markup(text))))
    text = strip_line_boilerplate(text) if "\n" in text else strip_subject_marks(text)
    paragraphs = _PARAGRAPH_END.split(text) if "\n" in text or "\f" in text else [text]
    blocks = (" ".join(block.split()) for paragraph in paragraphs for block in _unwrap(paragraph))
    return [strip_numbers(block if block.isascii() else _closed_up(block)) for block in blocks if block]


def _closed_up(block: str) -> str:
    """Only where the spaces are many. A few are how a heading or a list parts its words."""
    closed, spaces = _SPACE_IN_CHINESE.subn("", block)
    return closed if 4 * spaces > len(closed) or "。" in block else block


def _without_item_mark(line: str) -> str:
    mark = _ITEM_MARK.match(line)
    return line[mark.end() :] if mark else line


def _unwrap(paragraph: str) -> Iterator[str]:
    """Join the lines that only a margin parted, and keep the others apart."""
    if "\t" in paragraph and not _SENTENCE_END.search(paragraph):
        paragraph = re.sub(r"(?<=\S)\t", GAP, paragraph)
    lines = [line.strip() for line in _QUOTE_MARKS.sub("", paragraph).split("\n") if line.strip()]
    run: list[str] = []
    for line in lines:
        mark = _ITEM_MARK.match(line)
        if run and (mark or _WHOLE_LINE.match(line)):
            yield from _join_run(run)
            run = []
        text = line[mark.end() :] if mark else line
        if _WHOLE_LINE.match(line):
            yield text
        else:
            run.append(text)
    yield from _join_run([line for line in run if line])


def _join_run(lines: list[str]) -> list[str]:
    if len(lines) < 2:
        return lines
    width = max(map(len, lines))
    # How far each line would have reached with the next word on it.
    reach = [(len(line) + 1 + len(below.partition(" ")[0])) / width for line, below in pairwise(lines)]
    explained = sum(far > 0.85 or line[-1:] in ".!?:" for far, line in zip(reach, lines, strict=False))
    is_prose = any(map(_SENTENCE_END.search, lines))
    runs_on = any(line[:1].islower() for line in lines[1:])
    is_wrapped = is_prose and explained >= 0.8 * len(reach) and (runs_on or width >= _NARROWEST_WRAP)
    blocks = [[lines[0]]]
    for far, (above, line) in zip(reach, pairwise(lines), strict=True):
        continues = line[:1].islower() and (far > 0.6 or above.count(" ") >= 3) and (is_prose or width >= 50)
        if above.endswith("-") and above[-2:-1].isalnum():
            # With a space, where `dehyphenate` must judge whether the hyphen belongs to the word.
            blocks[-1].append(" " * (above[-2].isalpha() and line[:2].isalpha() and line[:2].islower()) + line)
        elif continues or (is_wrapped and far > 0.85):
            blocks[-1].append(" " + line)
        else:
            blocks.append([line])
    return ["".join(block) for block in blocks]
