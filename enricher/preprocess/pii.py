"""PII: numbers and codes that identify a person, an account or an order. A facet is public, so they are left out."""

import re
from collections.abc import Sequence

from enricher.preprocess.marks import GAP

# From a word's first digit, through the groups of digits that follow it.
_NUMBERS = re.compile(r"\d(?:\w|[./-](?=\w))*+(?:\)?[ -]\(?\d(?:\w|[./-](?=\w))*+){0,12}+")
_WORD_START = re.compile(r"(?:[^\W_][\w-]{0,40})?\Z")
_IBAN = re.compile(
    r"\b(?:[A-Z]{2}\d\d(?: [A-Z\d]{4}){2,7}+(?: [A-Z\d]{1,3}\b)?|[a-z]{2}\d\d(?: [a-z]{4})?(?: \d{4}){2,7}+)"
)
# What follows it may start with a letter or two of its own: "claim WD 2291".
_ANNOUNCEMENT = re.compile(
    r"\b(?:id|pin|cvv|cvc|ssn|nino|bic|swift|iban|vat|zip|postcode|passport|password|passcode|licen[cs]e|plate|serial"
    r"|account|order|ticket|invoice|case|claim|policy|booking|ref|reference|code|number|nr|tel|phone|mobile|fax|ext"
    r"|no(?=[.:]| ?#)|username|login|member|tracking|rma|sku|pnr|visa|mastercard|amex|ending(?: in| with)?"
    r"|numéro|nummer|número|numero|plaque|passeport|commande|facture|dossier|compte|identifiant)\b"
    r"(?: no)?(?:\.| is| was)? ?[:#]? ?(?P<letters>(?-i:[A-Z]{1,2}) )?\Z",
    re.I,
)
_LETTERS_AFTER = re.compile(r" (?!I\b|A\b)[A-Z]{1,4}\b(?![-'])")
# Airlines and banks also have codes of letters alone.
_CAPITALS = re.compile(r"[A-Z]{6}[A-Z]{0,5}+\b")
_ANNOUNCES_LETTERS = re.compile(
    r"\b(?:pnr|bic|swift|locator|reference|ref|(?:swift|booking|confirmation) (?:code|number))\b"
    r"(?:\.| is| was)? ?[:#]? ?\Z",
    re.I,
)
# British and Canadian postcodes, and a telephone's extension.
_KNOWN_SHAPE = re.compile(r"\d[A-Z]? \d[A-Z]{2}\Z|\A[A-Z]\d[A-Z] \d[A-Z]\d\Z|\Ax\d{4,5}\Z")
_DECIMAL_OR_VERSION = re.compile(r"\d{1,4}(?:\.\d{1,3}){1,2}")
_DIGIT = re.compile(r"\d")
_DIGITS = re.compile(r"\d+")
_LOOK_BEHIND = 28


def strip_identifiers(blocks: Sequence[str]) -> list[str]:
    """One that is announced once, as by "ref", is also left out where it stands alone."""
    found: set[str] = set()
    stripped = [_without_numbers(_without_letter_codes(block), found) for block in blocks]
    return [_without_numbers(block, found) for block in stripped] if found else stripped


def _without_letter_codes(block: str) -> str:
    return _CAPITALS.sub(
        lambda code: GAP.strip() if _ANNOUNCES_LETTERS.search(_before(block, code.start())) else code[0], block
    )


def _without_numbers(block: str, announced: set[str]) -> str:
    if not _DIGIT.search(block):
        return block
    block = _IBAN.sub(lambda iban: GAP.strip() if len(_DIGIT.findall(iban[0])) > 5 else iban[0], block)
    pieces = []
    index = 0
    for numbers in _NUMBERS.finditer(block):
        start, end = numbers.span()
        prefix = _WORD_START.search(block, max(start - 12, index), start) if block[start - 1 : start] != " " else None
        start = prefix.start() if prefix else start
        text = block[start:end]
        if start < index or len(text) <= 2 or _DECIMAL_OR_VERSION.fullmatch(text):
            continue
        if announcement := _ANNOUNCEMENT.search(before := _before(block, start)):
            announced.update([text] * (not text.isdigit()))
            start -= len(announcement["letters"] or "")
            end = letters.end() if (letters := _LETTERS_AFTER.match(block, end)) and not text.isdigit() else end
        elif text not in announced and not _is_identifier(text, before):
            continue
        pieces.append(block[index:start].strip())
        index = end
    return GAP.join([*pieces, block[index:].strip()]).strip() if pieces else block


def _before(block: str, index: int) -> str:
    return block[max(index - _LOOK_BEHIND, 0) : index]


def _is_identifier(text: str, before: str) -> bool:
    """Product names stay: "RTX 4090", "WH-1000XM5", "i7-12700K", "ISO 27001"."""
    parts = re.split(r"[^\w]+", text)
    groups = [len(part) for part in parts if part.isdigit()]
    # Phone, card and social security numbers come in groups.
    if sum(groups) >= 7 or (len(groups) > 2 and sum(groups) > 5) or _KNOWN_SHAPE.search(text):
        return True
    is_a_key = len(parts) > 2 and text.isupper() and " " not in text and min(map(len, parts)) >= 4
    # Not the state between a town and its ZIP code.
    follows_an_acronym = re.search(r"\b[A-Z]{2,} \Z", before) and not re.search(r"[A-Z][a-z]+,? [A-Z]{2} \Z", before)
    return is_a_key or any(map(_is_serial, parts)) or (5 in groups and not (follows_an_acronym and len(parts) == 1))


def _is_serial(part: str) -> bool:
    runs = _DIGITS.findall(part)
    digits = sum(map(len, runs))
    return digits >= 6 or (len(part) >= 8 and not part.islower() and (digits >= 5 or len(runs) >= 3))
