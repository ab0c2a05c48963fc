"""Split the text between two spaces into words, keeping names such as C++, Node.js and COVID-19 whole."""

import re
from collections.abc import Callable, Iterator
from functools import cache

from enricher.nlp.lang.base import Language

LONGEST_WORD = 48
# Stands for anything that is not language: a path, a hash, a file name.
JUNK = "|"
# Stands for the full stop of a middle initial, which ends no sentence.
_INITIAL_DOT = "\u2024"


_MIDDLE_INITIAL = re.compile(r" [A-Z]\.(?= ([A-Z][a-z]++))")
# With the vowel signs of Hebrew, Arabic and the scripts of India and South-East Asia, which `\w` lacks.
_WORD = r"[\w\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0670\u0900-\u0963\u0966-\u0e3a\u0e40-\u109f\u1780-\u17d3]+"
_TOKEN = re.compile(
    rf"(?:[^\W\d_]\.){{2,}}(?!\w)|[A-Z]{_INITIAL_DOT}|(?<!\w)\.(?:NET|Net|net)\b"
    rf"|{_WORD}(?:(?:[-'./&]|(?<=\d),(?=\d)|(?<=\b[A-Z]),(?=[A-Z]-)|(?<=\d)'-|(?<=[A-Z])\+(?=[A-Z])){_WORD})*"
    r"(?:\+\+\d*|(?<=[A-Z\d])[#+](?!\w))?|[.!?]+|(\W)\1*"
)
_TOP_LEVEL_DOMAINS = frozenset("com org net edu gov info io co ai dev app uk de fr au ca".split())
_FILE_TYPES = frozenset(
    "pdf png jpg jpeg gif svg md txt html php docx xlsx csv json xml yaml zip exe log py java sh".split()
)
# A path, an option, an assignment, a call, a hash, or a glyph that a PDF's font did not name.
_CODE = re.compile(
    r"^\W*(?:~?/\w.*/|[A-Z]:\\|--[a-z]|(?=.*\d)[\da-fA-F-]{12,}\W*$)|\w\\\w|\w=\S|\w\(\)|::|/.*/.*/|\(cid:"
)
_SHORTEST_SENTENCE_END = 3


def is_domain(word: str) -> bool:
    name, _, ending = word.rpartition(".")
    return ending in _TOP_LEVEL_DOMAINS and name.islower() and "." not in name


def join_set_phrases(block: str, language: Language, is_initial: Callable[[str, str], bool]) -> str:
    """Keep a middle initial's stop from ending the sentence, and hyphenate "end to end"."""

    def marked(letter: re.Match[str]) -> str:
        before = block[max(letter.start() - LONGEST_WORD, 0) : letter.start()].rpartition(" ")[2]
        if before.istitle() and before[-1].isalpha() and is_initial(before, letter[1]):
            return letter[0].replace(".", _INITIAL_DOT)
        return letter[0]

    return language.join_multiword_expressions(_MIDDLE_INITIAL.sub(marked, block))


@cache
def _token_pattern(language: Language) -> re.Pattern[str]:
    if language.gender_mark:
        return re.compile(rf"[\w-]+{language.gender_mark.pattern}|{_TOKEN.pattern}")
    return _TOKEN


def split_chunk(chunk: str, language: Language) -> list[str]:
    """Return the words and punctuation of a piece of text that holds no space."""
    if chunk.isalpha() and len(chunk) <= LONGEST_WORD:
        for particle in language.suffixed_particles:
            if chunk.endswith(particle) and len(chunk) > len(particle) + 1:
                return [chunk.removesuffix(particle), particle]
        return [chunk]
    word = chunk[:-1]
    if chunk[-1] in ",.;:)" and word.isalpha() and len(word) <= LONGEST_WORD:
        if chunk[-1] == "." and word.lower() in language.abbreviations:
            return [chunk]
        return [word, chunk[-1]]
    if len(chunk) > 4 * LONGEST_WORD or _CODE.search(chunk):
        return [JUNK, "."] if chunk.endswith(".") else [JUNK]
    tokens: list[str] = []
    for match in _token_pattern(language).finditer(chunk):
        if match[0] == "." and tokens and tokens[-1].lower() in language.abbreviations:
            tokens[-1] += "."
        elif match[0] == "/" and tokens and len(tokens[-1]) == 1 and tokens[-1].isalpha() and tokens[-1].isascii():
            # Shorthand, as in "w/".
            tokens[-1] = JUNK
        else:
            tokens.extend(_split_word(match[0].replace(_INITIAL_DOT, "."), language))
    return tokens


def _split_word(word: str, language: Language) -> Iterator[str]:
    has_gender_mark = language.gender_mark and language.gender_mark.search(word, 0, LONGEST_WORD)
    if (word.isalnum() and len(word) < 12) or has_gender_mark:
        yield word
    elif len(word) > LONGEST_WORD or _is_file_or_address(word):
        yield JUNK
    elif "'" in word and language.clitics and (halves := re.fullmatch(language.clitics, word)):
        for half in halves.groups():
            if half[0] == "'" or half == "n't":
                yield half
            else:
                yield from _split_word(half, language)
    elif "/" in word.strip("/") and not _is_slashed_name(word):
        for index, part in enumerate(word.split("/")):
            if index:
                yield "/"
            # A letter beside a slash is shorthand or a unit: "w/o", "km/h".
            if len(part) == 1 and part.islower():
                yield JUNK
            else:
                yield from _split_word(part, language)
    else:
        before, stop, after = word.partition(".")
        lacks_a_space = len(before) >= _SHORTEST_SENTENCE_END and before[-2:].islower() and after[:2].istitle()
        if lacks_a_space and after[1:2].islower() and after not in ("Net", "Js"):
            yield from (before, stop, after)
        else:
            yield word


def _is_file_or_address(word: str) -> bool:
    host = word.partition("/")[0]
    name, dot, ending = host.rpartition(".")
    if dot and ending in _TOP_LEVEL_DOMAINS and (host != word or ("." in name and host.islower())):
        return True
    return "_" in word or ("." in word and word.rpartition(".")[2] in _FILE_TYPES)


def _is_slashed_name(word: str) -> bool:
    """Such as "TCP/IP" or "I/O-bound"."""
    parts = word.partition("-")[0].removesuffix("s").split("/")
    return len(parts) == 2 and all(len(part) <= 5 and part == part.upper() for part in parts)
