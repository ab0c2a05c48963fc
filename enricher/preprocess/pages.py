"""Running headers, and other lines that a document repeats."""

from collections import Counter

_LONGEST_REPEATED_LINE = 100
_LINES_BETWEEN_PAGES = 8
_NO_DIGITS = str.maketrans("", "", "0123456789")


def strip_repeated_lines(lines: list[str], least: int) -> list[str]:
    """Those that come at least so often, are short, differ at most in their numbers, and are not most of the text."""
    if len(lines) <= 2 * least:
        return lines
    shapes = [_shape(line) for line in lines]
    counts = Counter(shapes)
    kept = list(lines)
    for index, shape in enumerate(shapes):
        if shape and counts[shape] >= least:
            kept[index] = ""
    if 5 * sum(map(len, kept)) < sum(map(len, lines)):
        return lines
    return kept


def join_across_pages(lines: list[str]) -> list[str]:
    """Drop the footer and the header that stand between the halves of a hyphenated word."""
    kept = []
    index = 0
    while index < len(lines):
        line = lines[index]
        kept.append(line)
        index += 1
        if line.endswith("-") and line[-2:-1].islower():
            for ahead, following in enumerate(lines[index : index + _LINES_BETWEEN_PAGES]):
                if following[:1].islower():
                    index += ahead
                if following[:1].islower() or len(following) > _LONGEST_REPEATED_LINE:
                    break
    return kept


def _shape(line: str) -> str:
    if 0 < len(line) <= _LONGEST_REPEATED_LINE and line[0].isalnum() and not line[0].islower():
        return line.translate(_NO_DIGITS) or "0"
    return ""
