"""PII that its shape gives away: addresses, and phone, card and account numbers. A facet is public, so it is left out.

`secrets.py` finds the codes that only their context gives away.
"""

import re
from itertools import groupby

from enricher.preprocess.marks import GAP

_MAILBOX = r"\w.+%'’À-ɏ-"
_ADDRESS = re.compile(
    r"(?<![a-z])(?:[a-z]{2,12}+://|www\.|mailto:|data:[a-z]++/)[^\s<>\"\u3000-\u9fff]*[^\s<>\"\u3000-\u9fff.,;:!?)]"
    rf"|(?<![{_MAILBOX}])[{_MAILBOX}]{{1,64}}+@\n?(?:[\w-]|(?<=-)\n)++(?:\.[\w-]++)*+|(?:\bRT )?(?<![\w@])@\w++",
    re.I | re.A,
)
_ADDRESS_SIGNS = ("@", "://", "www.", "WWW.", "data:", "mailto:")
# "jo [at] example [dot] com", and "jo dot okafor at example dot com".
_SPELT_DOT = r"(?: ?[\[({]dot[\])}] ?| dot )"
_SPELT_ADDRESS = re.compile(
    rf"(?<![\w.+-])[\w.+-]{{1,64}}+(?:{_SPELT_DOT}[\w-]++){{0,3}}+"
    rf"(?: ?[\[({{]at[\])}}] ?[\w-]++(?:(?:{_SPELT_DOT}|\.)[\w-]++){{1,3}}+"
    rf"| at (?!the |an? )[\w-]++(?:{_SPELT_DOT}(?:com?|org|net|edu|gov|io|uk|de|fr|au|ca)\b){{1,2}}+)",
    re.I,
)
_SPELT_ADDRESS_SIGNS = (" dot ", "[at]", "(at)", "{at}", "[AT]", "(AT)")
# From a word's first digit, through the groups of digits that follow it.
_NUMBERS = re.compile(r"\d(?:\w|[./-](?=\w))*+(?:\)?[ -]\(?\d(?:\w|[./-](?=\w))*+){0,12}+")
# An IBAN, a British or Canadian postcode, or a telephone's extension.
_KNOWN_FORMAT = re.compile(
    r"\b(?:[A-Z]{2}\d\d(?=(?: [A-Z]{4})? \d{4})(?: [A-Z\d]{4}){2,7}+(?: [A-Z\d]{1,3}\b)?"
    r"|[a-z]{2}\d\d(?: [a-z]{4})?(?: \d{4}){2,7}+"
    r"|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b|[A-Z]\d[A-Z] \d[A-Z]\d\b|x\d{4,5}\b)"
)
# Each of those has one, and this is found far sooner.
_LETTER_AND_DIGIT = re.compile(r"\d(?<=[A-Za-z]\d)")
_LONGEST_PREFIX = 12
_SEPARATORS_AS_SPACES = str.maketrans("./-()", "     ")


def strip_addresses(text: str) -> str:
    """URLs, e-mail addresses and handles."""
    if any(map(text.__contains__, _SPELT_ADDRESS_SIGNS)):
        text = _SPELT_ADDRESS.sub(GAP, text)
    if any(map(text.__contains__, _ADDRESS_SIGNS)):
        text = _ADDRESS.sub(GAP, text)
    return text


def strip_numbers(block: str) -> str:
    if not _NUMBERS.search(block):
        return block
    if _LETTER_AND_DIGIT.search(block):
        block = _KNOWN_FORMAT.sub(GAP.strip(), block)
    pieces = []
    done = 0
    for numbers in _NUMBERS.finditer(block):
        start, end = numbers.span()
        earliest = max(start - _LONGEST_PREFIX, done)
        while start > earliest and (block[start - 1].isalnum() or block[start - 1] == "-"):
            start -= 1
        if end - start > 4 and _is_identifier(block[start:end], block[max(start - 30, 0) : start].split()):
            pieces.append(block[done:start].strip())
            done = end
    if not pieces:
        return block
    return GAP.join([*pieces, block[done:].strip()]).strip()


def _is_identifier(text: str, words_before: list[str]) -> bool:
    """Product names stay: "RTX 4090", "WH-1000XM5", "i7-12700K", "ISO 27001", and so do versions."""
    parts = text.translate(_SEPARATORS_AS_SPACES).split()
    groups = [len(part) for part in parts if part.isdigit()]
    if text.count(".") == len(groups) - 1 == len(parts) - 1 and 1 < len(groups) <= 3 and max(groups[1:]) <= 3:
        return groups[0] > 4
    # Phone, card and social security numbers come in groups.
    if sum(groups) >= 7 or (len(groups) > 2 and sum(groups) > 5):
        return True
    is_licence_key = len(parts) > 2 and text.isupper() and " " not in text and min(map(len, parts)) >= 4
    if is_licence_key or any(map(_is_serial_number, parts)):
        return True
    return 5 in groups and not (len(parts) == 1 and _names_a_standard(words_before))


def _names_a_standard(words: list[str]) -> bool:
    """An acronym, but not the state between a town and its ZIP code."""
    if not words or len(words[-1]) < 2 or not (words[-1].isalpha() and words[-1].isupper()):
        return False
    return len(words[-1]) > 2 or len(words) < 2 or not words[-2].istitle()


def _is_serial_number(part: str) -> bool:
    digits = sum(map(str.isdigit, part))
    if digits >= 6:
        return True
    if len(part) < 8 or part.islower():
        return False
    runs_of_digits = sum(is_digit for is_digit, _ in groupby(part, str.isdigit))
    return digits >= 5 or runs_of_digits >= 3
