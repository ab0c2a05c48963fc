"""Where names begin and end, so that no candidate cuts one in two or runs into one."""

import re
from collections.abc import Iterator

from enricher.text.document import Document
from enricher.text.words import CAPITAL

_NAME = re.compile(r"(?<![Pp])[Pp]P{1,4}(?!P)")
_MODEL_NUMBER = re.compile(r"[A-Z]{1,3}-?\d[\w-]*")
# The grammar of English links only two parts, so a longer chain is left alone.
_LINKED_NAME = re.compile(r"(?<![PpL])[Pp]P?(?:LP{1,2}(?![PL])|SN)")
_EPONYMS = frozenset("disease syndrome law theorem algorithm equation rule principle paradox".split())
_INSTITUTIONS = frozenset(
    """Bank House Department University Ministry Court Institute Museum Church Chamber Council Board Bureau Office
    College Academy League Republic Gulf Bay Isle Sea Strait Statue Tower Game Hall Bill Declaration Treaty""".split()
)


def mark_fresh_starts(document: Document) -> str:
    """Put in lower case the role of each word that must begin a phrase, though the grammar would carry one on.

    "The capital Damascus" is two phrases, and "in the U.S. Officials said" is two sentences.
    """
    roles, words = list(document.roles), document.words
    for place in document.traits[:, CAPITAL].nonzero()[0].tolist():
        word, before = words[place].text, words[place - 1].text
        if len(word) > 2 and word.istitle() and roles[place] in "NPA":
            if roles[place] == "P":
                is_fresh = roles[place - 1] == "N" and before.islower()
            else:
                is_fresh = before.endswith(".") and len(before) > 2
            roles[place] = roles[place].lower() if is_fresh else roles[place]
    return "".join(roles)


def places_inside_names(document: Document, roles: str) -> tuple[set[int], set[int]]:
    """Where a phrase must not end, and where it must not start.

    "Président Emmanuel" is nobody, though "Macron" is somebody. Of a "Galaxy S24 Ultra", no part stands for the whole.
    """
    words, written = document.words, document.written
    no_end: set[int] = set()
    no_start = set(_inside_linked_names(document, roles) if document.language.code == "en" else ())
    for name in _NAME.finditer(roles):
        start, end = name.span()
        texts = [written.get(word.text, word.text) for word in words[start:end]]
        if not all(text[0].isupper() and text[-1] != "." for text in texts):
            continue
        if any(_MODEL_NUMBER.fullmatch(text) for text in texts[1:]):
            no_start.update(range(start + 1, end))
        elif len(texts) <= 3:  # A longer run of capitals is more often a heading.
            no_end.update(place for place in range(start + 1, end) if words[place].text.istitle())
    return no_end | no_start, no_start


def _inside_linked_names(document: Document, roles: str) -> Iterator[int]:
    """The Bank of England, Procter & Gamble and Parkinson's disease are one name each."""
    words = document.words
    for name in _LINKED_NAME.finditer(roles):
        link = name.start() + len(name[0].partition("L" if "L" in name[0] else "S")[0])
        if roles[link] == "S":
            is_one = words[link + 1].singular in _EPONYMS
        else:
            is_one = words[link].text != "of" or words[link - 1].text.capitalize() in _INSTITUTIONS
        if is_one:
            yield from range(name.start() + 1, name.end())
