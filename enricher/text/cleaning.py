"""Turn a stored field into blocks of plain text: paragraphs, headings, list items and table cells."""

import re
import string
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from enricher.text.markup import GAP, strip_markup

# Applied before NFKC, which would glue "TM" or a footnote's digit to the word before it.
_PLAIN_CHARACTERS = str.maketrans(
    dict.fromkeys("\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\ufe0f\u202a\u202b\u202c™®℠¹", "")
    | dict.fromkeys("‘’‚‛ʼ´′", "'")
    | dict.fromkeys("“”„«»‹›", '"')
    | dict.fromkeys("‐‑‒–−", "-")
    | dict.fromkeys("—―", " - ")
    | dict.fromkeys("\x85\u2028", "\n")
    | {"\u2029": "\n\n"}
)
# Most text holds nothing but these, and so no markup.
_PROSE = (string.ascii_letters + string.digits + " .,;!?'\"()%$/+=-").encode()
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff]")
_PARAGRAPH_END = re.compile(r"\n(?:[ \t>]*+\n)++|\f")
_QUOTE_MARKS = re.compile(r"^[ \t]*+>[> \t]*+", re.M)
_ITEM_MARK = re.compile(r"(?:[-*+•·▪●○■✓✔]|\d{1,2}[.)]|#{1,6}|h[1-6]\.)\s++(?:\[[ xX]\] )?")
_WHOLE_LINE = re.compile(r"#{1,6}\s|h[1-6]\.\s|\||[-=_*]{3}")
_SENTENCE_END = re.compile(r"[.!?。][\"')]?(?:\s|$)")
_NARROWEST_WRAP = 30


def plain_blocks(text: str) -> list[str]:
    """Return the blocks of `text`, each on one line with single spaces. No phrase may cross from one to the next."""
    if text.isascii() and not text.encode().translate(None, _PROSE) and "www." not in text.lower():
        return [block] if (block := _without_item_mark(" ".join(text.split()))) else []
    text = strip_markup(text.replace("\r\n", "\n").replace("\r", "\n"))
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.translate(_PLAIN_CHARACTERS))
    if not text.isprintable():
        text = _UNPRINTABLE.sub(" ", text)
    paragraphs = _PARAGRAPH_END.split(text) if "\n" in text or "\f" in text else [text]
    blocks = (" ".join(block.split()) for paragraph in paragraphs for block in _unwrap(paragraph))
    return [block for block in blocks if block]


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
            blocks[-1].append(line)
        elif continues or (is_wrapped and far > 0.85):
            blocks[-1].append(" " + line)
        else:
            blocks.append([line])
    return ["".join(block) for block in blocks]
