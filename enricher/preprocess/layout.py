"""From lines to blocks: join the lines that only a margin parted, and keep headings, items and table cells apart."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from enricher.preprocess.marks import GAP

_ITEM_MARK = re.compile(r"(?:[-*+•·▪●○■✓✔]|\d{1,2}[.)]|(?P<heading>#{1,6}|={1,6}|h[1-6]\.|bq\.))\s++(?:\[[ xX]\] )?")
_STANDS_ALONE = ("|", "^", "---", "===", "___", "***")
_SENTENCE_ENDS = (". ", "! ", "? ", "。", '." ', ".) ")
_NARROWEST_WRAP = 30


def without_item_mark(line: str) -> str:
    mark = _ITEM_MARK.match(line)
    return line[mark.end() :] if mark else line


def blocks_of_lines(lines: list[str]) -> Iterator[str]:
    for is_text, paragraph in groupby(lines, bool):
        if is_text:
            yield from _blocks_of_paragraph(list(paragraph))


def _blocks_of_paragraph(lines: list[str]) -> Iterator[str]:
    if not _has_sentence(lines) or _has_columns(lines):
        lines = [_with_cells_apart(line) for line in lines]
    run: list[str] = []
    for line in lines:
        mark = _ITEM_MARK.match(line)
        stands_alone = line.startswith(_STANDS_ALONE) or (mark and mark["heading"])
        if mark or stands_alone:
            yield from _join_run(run)
            run = []
        text = line[mark.end() :] if mark else line
        if stands_alone:
            yield text
        elif text:
            run.append(text)
    yield from _join_run(run)


def _has_sentence(lines: list[str]) -> bool:
    text = " ".join(lines) + " "
    return any(end in text for end in _SENTENCE_ENDS)


def _has_columns(lines: list[str]) -> bool:
    return len(lines) > 1 and all("\t" in line or "   " in line for line in lines)


def _with_cells_apart(line: str) -> str:
    """Only a tab or a wide space parts the cells of a table in plain text."""
    if "\t" not in line and "  " not in line:
        return line
    mark = _ITEM_MARK.match(line)
    start = mark.end() if mark else 0
    cells = line[start:].replace("\t", "  ").split("  ")
    return line[:start] + GAP.join(filter(None, cells))


def _join_run(lines: list[str]) -> list[str]:
    if len(lines) < 2:
        return lines
    width = max(map(len, lines))
    # How far each line would have reached with the next word on it, as a share of the width.
    fills = []
    for line, below in pairwise(lines):
        next_word = below.partition(" ")[0]
        fills.append((len(line) + 1 + len(next_word)) / width)
    explained = sum(fill > 0.85 or line[-1:] in ".!?:" for fill, line in zip(fills, lines, strict=False))
    is_prose = _has_sentence(lines)
    runs_on = any(line[:1].islower() for line in lines[1:])
    is_wrapped = is_prose and explained >= 0.8 * len(fills) and (runs_on or width >= _NARROWEST_WRAP)
    blocks = [[lines[0]]]
    for fill, (above, line) in zip(fills, pairwise(lines), strict=True):
        continues = line[:1].islower() and (fill > 0.6 or above.count(" ") >= 3) and (is_prose or width >= 50)
        if above.endswith("-") and above[-2:-1].isalnum():
            # With a space, where `dehyphenate` must judge whether the hyphen belongs to the word.
            is_doubtful = above[-2].isalpha() and line[:2].isalpha() and line[:2].islower()
            if is_doubtful:
                blocks[-1].append(" ")
            blocks[-1].append(line)
        elif continues or (is_wrapped and fill > 0.85):
            blocks[-1].append(" " + line)
        else:
            blocks.append([line])
    return ["".join(block) for block in blocks]
