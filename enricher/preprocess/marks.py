"""What the steps of cleaning leave in place of what they remove, and how they tell prose from code."""

import re

BREAK = "\n\n"
# Punctuation, so that no phrase joins the words on either side.
GAP = " | "
CODE_SIGNS = re.compile(r"[=;{}$_\\]|\w\(|\s--?[a-z]|\w/\w|\w\.[a-z]{2}")
_SENTENCE_END = re.compile(r"\w[.!?](?:[\s<]|$)")


def is_prose(text: str) -> bool:
    return _SENTENCE_END.search(text) is not None and len(CODE_SIGNS.findall(text)) * 8 < len(text.split())
