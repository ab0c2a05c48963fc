"""Tell a person's name from the title before it."""

import re
from collections.abc import Set

from enricher.nlp.document import Document
from enricher.nlp.grammar import Role
from enricher.nlp.lang.shared import NAME_PARTICLES

_TRADE = re.compile(r"...(?:er|or|ist|ian|man|eur|ant)$")
LONGEST_NAME = 5
# On the Zipf scale. After a title, a commoner word is no surname: "Captain America".
_COMMONEST_SURNAME = 5.0
_RAREST_TRADE = 3.0
_PLURAL_LAG = 0.9


def start_after_title(document: Document, start: int, end: int) -> int:
    """Where a person's own name starts among these words: after "Chef", or after "Secretary of State"."""
    words = document.words
    titles = document.lexicon.titles
    if words[start - 1].text == "of" and words[start - 2].text.istitle() and words[start - 2].lower in titles:
        is_person = end - start > 2 and not document.is_ordinary(end - 2)
        return end - 2 if is_person else start
    for first in range(min(end - 1, start + LONGEST_NAME), start, -1):
        if not words[first].text.istitle() or end - first > LONGEST_NAME:
            continue
        proper = [not document.is_ordinary(index) for index in range(first, end)]
        if is_title(words[first - 1].text, titles):
            is_person = any(proper) and (len(proper) > 1 or words[first].zipf < _COMMONEST_SURNAME)
        else:
            # A title that we do not know needs a first name and a surname that are nothing else, or seldom.
            is_person = (
                len(proper) > 1
                and any(proper)
                and _is_a_trade(document, first - 1)
                and all(_is_mostly_a_name(document, index) for index in range(first, end))
            )
        if is_person:
            return first
    return start


def is_title(word: str, titles: Set[str]) -> bool:
    """Also "Dr." and "Attorney-General"."""
    return word.lower().rstrip(".").rpartition("-")[2] in titles


def start_of_full_name(document: Document, end: int) -> int:
    """Where the person's name starts that ends here, in a run of two names or more."""
    words = document.words
    start = end - 2
    while end - start <= LONGEST_NAME and document.roles[start - 1] == Role.NAME:
        start -= 1
    first = start_after_title(document, start, end)
    if end - first <= 2 or end - first > LONGEST_NAME or not words[first].text.istitle():
        return max(first, end - 2)
    # With no title to show where it starts, what comes before the last two may be a "Democrat" or a "Sydney".
    is_titled = first > start or is_title(words[first - 1].text, document.lexicon.titles)
    has_a_middle_name = end - first == 3 and _is_mostly_a_name(document, first) and not _is_counted(document, first)
    return first if is_titled or has_a_middle_name else end - 2


def _is_a_trade(document: Document, index: int) -> bool:
    word = document.words[index]
    return (
        bool(_TRADE.search(word.lower))
        and document.is_ordinary(index)
        and word.zipf > _RAREST_TRADE
        and _is_counted(document, index)
    )


def _is_counted(document: Document, index: int) -> bool:
    """Whether its plural is common, as that of "painter" is and that of "Oliver" is not."""
    word = document.words[index]
    lexicon = document.lexicon
    plurals = lexicon.inflection.forms(word.lower) - {word.lower}
    return any(lexicon.zipf.get(plural, 0) > word.zipf - _PLURAL_LAG for plural in plurals)


def _is_mostly_a_name(document: Document, index: int) -> bool:
    word = document.words[index]
    return (
        not document.is_ordinary(index)
        or word.text in NAME_PARTICLES
        or document.lexicon.usual_form(word.text).istitle()
    )
