"""Chats, transcripts and captions: who spoke, and when, is not what was said."""

import re
from collections import Counter

_TIME = r"\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?(?: ?[AaPp][Mm])?"
_STAMP = rf"[\[(]?(?:\d{{1,4}}[./-]\d\d?[./-]\d{{1,4}},? )?{_TIME}[\])]?"
_SPEAKER = r"[^\W\d][\w.'-]{0,20}+(?: [^\W\d][\w.'-]{0,20}+){0,2}?"
# "18:02 - Pia: ", "<pia> ", "Speaker 2 (00:14): "
_TURN = re.compile(
    rf"(?P<stamp>{_STAMP}(?: -)? )?(?:(?P<speaker>{_SPEAKER})(?P<number> ?#?\d\d?)?(?P<time> {_STAMP})?:(?: |$)"
    rf"|<(?P<nick>[\w.-]{{1,30}}+)> )"
)


def strip_speakers(lines: list[str]) -> list[str]:
    """A label is a speaker's if it has a time or comes again. Each turn becomes a paragraph."""
    turns = list(map(_turn, lines))
    counts = Counter(turn["speaker"] for turn in turns if turn)
    if not counts:
        return lines
    kept = []
    for line, turn in zip(lines, turns, strict=True):
        if turn and (counts[turn["speaker"]] > 1 or turn["stamp"] or turn["time"]):
            kept += ["", line[turn.end() :]]
        else:
            kept.append(line)
    return kept


def _turn(line: str) -> re.Match[str] | None:
    if ":" in line[:70] or line.startswith("<"):
        return _TURN.match(line)
    return None


def join_captions(lines: list[str]) -> list[str]:
    """A sentence runs on from one caption to the next, and captions that roll show each line twice."""
    joined = [""]
    previous = ""
    for line in lines:
        if line and line != previous:
            if _TURN.match(line):
                joined.append("")
            if joined[-1]:
                joined[-1] += " "
            joined[-1] += line
            previous = line
    return joined
