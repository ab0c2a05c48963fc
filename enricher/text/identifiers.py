"""Numbers that identify a person, an account or an order. A facet is public, so none may reach a phrase."""

import re

from enricher.text.marks import GAP

# From a word's first digit, through the groups of digits that follow it.
_NUMBERS = re.compile(r"\d(?:\w|[./-](?=\w))*+(?:\)?[ -]\(?\d(?:\w|[./-](?=\w))*+){0,12}+")
_WORD_START = re.compile(r"(?:[^\W_][\w-]{0,40})?\Z")
_IBAN = re.compile(r"\b[A-Z]{2}\d\d(?: [A-Z\d]{4}){2,7}+(?: [A-Z\d]{1,3}\b)?")
_ANNOUNCEMENT = re.compile(
    r"\b(?:id|pin|cvv|cvc|ssn|nino|bic|swift|iban|vat|zip|postcode|passport|password|passcode|licen[cs]e|plate|serial"
    r"|account|order|ticket|invoice|case|claim|policy|booking|ref|reference|code|number|no|nr|tel|phone|mobile|fax|ext"
    r"|numéro|nummer|número|numero)\b(?:\.| is| was)? ?[:#]? ?\Z",
    re.I,
)
_POSTCODE_END = re.compile(r"\d[A-Z]? \d[A-Z]{2}\Z")
_DECIMAL_OR_VERSION = re.compile(r"\d{1,4}(?:\.\d{1,3}){1,2}")
_DIGIT, _DIGITS = re.compile(r"\d"), re.compile(r"\d+")


def strip_identifiers(block: str) -> str:
    if not _DIGIT.search(block):
        return block
    block = _IBAN.sub(lambda iban: GAP.strip() if len(_DIGIT.findall(iban[0])) > 5 else iban[0], block)
    pieces, place = [], 0
    for numbers in _NUMBERS.finditer(block):
        start, end = numbers.span()
        prefix = _WORD_START.search(block, max(start - 12, place), start) if block[start - 1 : start] != " " else None
        start = prefix.start() if prefix else start
        if end - start > 2 and _is_identifier(block[start:end], block[max(start - 20, 0) : start]):
            pieces.append(block[place:start].strip())
            place = end
    return GAP.join([*pieces, block[place:].strip()]).strip() if pieces else block


def _is_identifier(text: str, before: str) -> bool:
    """Product names stay: "RTX 4090", "WH-1000XM5", "i7-12700K", "ISO 27001"."""
    if _DECIMAL_OR_VERSION.fullmatch(text):
        return False
    if _ANNOUNCEMENT.search(before) or _POSTCODE_END.search(text):
        return True
    parts = re.split(r"[^\w]+", text)
    groups = [len(part) for part in parts if part.isdigit()]
    # Phone, card and social security numbers come in groups.
    if sum(groups) >= 7 or (len(groups) > 2 and sum(groups) > 5):
        return True
    follows_an_acronym = re.search(r"\b[A-Z]{2,} \Z", before) is not None
    return any(map(_is_serial, parts)) or (5 in groups and not (follows_an_acronym and len(parts) == 1))


def _is_serial(part: str) -> bool:
    runs = _DIGITS.findall(part)
    digits = sum(map(len, runs))
    return digits >= 6 or (len(part) >= 8 and not part.islower() and (digits >= 5 or len(runs) >= 3))
