"""Lines that belong to a page, a recording or a conversation, and not to what is said in it."""

import re
from collections import Counter

from enricher.preprocess.mail import strip_mail_boilerplate

_TIME = r"\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?(?: ?[AaPp][Mm])?"
_CUE = re.compile(rf"(?:^\n)?(?:^[\w-]{{1,40}}\n)?^{_TIME} --> {_TIME}[^\n]*+\n?", re.M)
_CAPTION_HEAD = re.compile(r"\AWEBVTT[^\n]*+(?:\n[\w-]++:[^\n]*+)*+")
_SPEAKER = r"[^\W\d][\w.'-]{0,20}+(?: [^\W\d][\w.'-]{0,20}+){0,2}+"
_STAMP = re.compile(
    rf"^\[?(?:\d{{1,4}}[./-]\d\d?[./-]\d{{1,4}},? )?{_TIME}\]?(?: -)? (?:{_SPEAKER}: |<{_SPEAKER}> )?", re.M
)
_LABEL = re.compile(rf"^({_SPEAKER}): (?=\S)", re.M)
_PLACEHOLDER = re.compile(r"^<[\w .:-]{1,60}>$", re.M)
# With the footer and the header that stand between the word's halves.
_PAGE_END_IN_A_WORD = re.compile(r"(?<=[a-z])-\n(?:\f?(?:[^a-z\n\f][^\n]{0,80}+)?\n){0,8}+\f?(?=[a-z])")
_DIGITS = re.compile(r"\d+")
_LONGEST_REPEATED_LINE = 100
_FEWEST_STAMPS = 3


def strip_line_boilerplate(text: str) -> str:
    text = strip_mail_boilerplate(text)
    least = 3
    if " --> " in text:
        # A sentence runs on from one caption to the next.
        return _without_speakers(_join_captions(_CUE.sub("", _CAPTION_HEAD.sub("", text))))
    if ":" in text:
        unstamped, stamps = _STAMP.subn("\n", text)
        if stamps >= _FEWEST_STAMPS:
            text = _PLACEHOLDER.sub("", unstamped)
            least = 2
        text = _without_speakers(text)
    if "\f" not in text:
        return _without_repeated_lines(text, least)
    return _PAGE_END_IN_A_WORD.sub("-\n", _without_repeated_lines(text, 2))


def _join_captions(text: str) -> str:
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    # Captions that roll show each line twice.
    fresh = (line for line, above in zip(lines, ["", *lines], strict=False) if line != above)
    return "".join(("\n\n" if _LABEL.match(line) else " ") + line for line in fresh)


def _without_speakers(text: str) -> str:
    counts = Counter(_LABEL.findall(text))
    return _LABEL.sub(lambda label: "\n" if counts[label[1]] > 1 else label[0], text) if counts else text


def _without_repeated_lines(text: str, least: int) -> str:
    """Running headers and the like: short lines that differ at most in their numbers, and are no sentences."""
    lines = text.replace("\f", "\n").split("\n")
    if len(lines) <= 2 * least:
        return text
    shapes = [_shape(line) for line in lines]
    repeated = {shape for shape, count in Counter(shapes).items() if count >= least and shape}
    kept = [line for line, shape in zip(lines, shapes, strict=True) if shape not in repeated]
    is_most_of_it = sum(map(len, kept)) < len(text) / 5
    if not repeated or is_most_of_it:
        return text
    return "\n".join("" if shape in repeated else line for line, shape in zip(lines, shapes, strict=True))


def _shape(line: str) -> str:
    line = line.strip()
    may_be_boilerplate = 0 < len(line) <= _LONGEST_REPEATED_LINE and line[0].isalnum() and not line[0].islower()
    return _DIGITS.sub("0", line) if may_be_boilerplate else ""
