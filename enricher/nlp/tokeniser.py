"""Split the text between two spaces into words, keeping names such as C++, Node.js and COVID-19 whole."""

import re
from collections.abc import Iterator
from functools import cache

from enricher.nlp.lang.base import Language

LONGEST_WORD = 48
# Stands for anything that is not language: a path, a hash, a file name.
JUNK = "|"
# Stands for the full stop of a middle initial, which ends no sentence.
_INITIAL_DOT = "\u2024"

_MIDDLE_INITIAL = re.compile(r"\b([A-Z][a-z]++) ([A-Z])\.(?= [A-Z][a-z])")
_LONE_CAPITAL = re.compile(r" [A-Z]\. ")
_BEFORE_A_LETTER = frozenset(
    "Vitamin Hepatitis Influenza Type Plan Series Class Model Grade Appendix Annex Section Group Phase Table "
    "Figure Gate Terminal Building Block Part Option Size Zone Level Category Generation War The In".split()
)
DOMAIN = re.compile(r"[a-z\d-]+\.(?:com|org|net|edu|gov|info|io|co|ai|dev|app|uk|de|fr|au|ca)")
_TOKEN = re.compile(
    rf"(?:[^\W\d_]\.){{2,}}(?!\w)|[A-Z]{_INITIAL_DOT}|(?<!\w)\.(?:NET|Net|net)\b"
    r"|\w+(?:(?:[-'./&]|(?<=\d),(?=\d)|(?<=[A-Z])\+(?=[A-Z]))\w+)*(?:\+\+\d*|(?<=[A-Z\d])[#+](?!\w))?"
    r"|[.!?]+|(\W)\1*"
)
_NOT_LANGUAGE = re.compile(
    r"_|\.(?:pdf|png|jpe?g|gif|svg|md|txt|html?|php|aspx?|docx?|xlsx?|csv|json|xml|ya?ml|zip|exe|log|py|java|sh)$"
    rf"|^[^A-Z]*\.{DOMAIN.pattern}$|{DOMAIN.pattern}/"
    r"|/.*/.*/|^(?=.*\d)[\da-fA-F-]{12,}$"
)
_PATH_OR_CALL = re.compile(r"^\W*(?:~?/\w.*/|[A-Z]:\\|--[a-z])|\w\\\w|\w=\S|\w\(\)|::")
_SLASHED_NAME = re.compile(r"[A-Z\d]{1,5}/[A-Z\d]{1,5}s?(?:-\w+)*")
_MISSING_SPACE = re.compile(
    r"(?<=[a-zé]{2})(\.)(?=(?:The|It|We|In|He|She|But)\b|(?<=[a-zé]{3}\.)[A-Z][a-z])(?!Net\b|Js\b)"
)


def join_set_phrases(block: str, language: Language) -> str:
    """Tell the stop in "John F. Kennedy" from the one in "Vitamin C. Oranges have it", and hyphenate "end to end"."""
    if _LONE_CAPITAL.search(block):
        block = _MIDDLE_INITIAL.sub(
            lambda name: name[0] if name[1] in _BEFORE_A_LETTER else f"{name[1]} {name[2]}{_INITIAL_DOT}", block
        )
    return language.join_multiword_expressions(block)


@cache
def _token_pattern(language: Language) -> re.Pattern[str]:
    if language.gender_mark:
        return re.compile(rf"[\w-]+{language.gender_mark.pattern}|{_TOKEN.pattern}")
    return _TOKEN


def split_chunk(chunk: str, language: Language) -> list[str]:
    """Return the words and punctuation of a piece of text that holds no space."""
    if chunk.isalpha() and len(chunk) <= LONGEST_WORD:
        return [chunk]
    if chunk[-1] in ",.;:)" and (word := chunk[:-1]).isalpha() and len(word) <= LONGEST_WORD:
        return [chunk] if chunk[-1] == "." and word.lower() in language.abbreviations else [word, chunk[-1]]
    if len(chunk) > 4 * LONGEST_WORD or _PATH_OR_CALL.search(chunk):
        return [JUNK, "."] if chunk.endswith(".") else [JUNK]
    tokens: list[str] = []
    for match in _token_pattern(language).finditer(chunk):
        if match[0] == "." and tokens and tokens[-1].lower() in language.abbreviations:
            tokens[-1] += "."
        else:
            tokens.extend(_split_word(match[0].replace(_INITIAL_DOT, "."), language))
    return tokens


def _split_word(word: str, language: Language) -> Iterator[str]:
    has_gender_mark = language.gender_mark and language.gender_mark.search(word, 0, LONGEST_WORD)
    if (word.isalnum() and len(word) < 12) or has_gender_mark:
        yield word
    elif len(word) > LONGEST_WORD or _NOT_LANGUAGE.search(word):
        yield JUNK
    elif "'" in word and language.clitics and (halves := re.fullmatch(language.clitics, word)):
        for half in halves.groups():
            if half[0] == "'" or half == "n't":
                yield half
            else:
                yield from _split_word(half, language)
    elif "/" in word.strip("/") and not _SLASHED_NAME.fullmatch(word):
        for part in re.split("(/)", word):
            yield from _split_word(part, language)
    else:
        yield from _MISSING_SPACE.split(word)
