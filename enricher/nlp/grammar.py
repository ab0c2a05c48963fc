"""The roles that words play in a phrase, and patterns over them.

A document holds its roles as a string with a letter for each word, so that regular expressions can search it. Patterns
are written with the roles' names, as in `adjective* [noun name]+`, and only this file knows the letters.
"""

import re
from functools import cache
from typing import Final


class Role:
    NOUN: Final = "N"
    NAME: Final = "P"
    ADJECTIVE: Final = "A"
    # An -ing form.
    GERUND: Final = "G"
    PARTICIPLE: Final = "D"
    VERB: Final = "V"
    ADVERB: Final = "R"
    NUMBER: Final = "#"
    # A preposition that may stand inside a phrase: "of", "de".
    LINKER: Final = "L"
    ARTICLE: Final = "T"
    POSSESSIVE: Final = "S"
    # Any other function word, and whatever must stay out of phrases.
    OTHER: Final = "O"
    PUNCTUATION: Final = "."


NOMINAL = frozenset([Role.NOUN, Role.NAME])
NOMINAL_OR_ADJECTIVE = NOMINAL | {Role.ADJECTIVE}
# A word's index, and its true role.
Correction = tuple[int, str]
_LETTERS = {name.lower(): letter for name, letter in vars(Role).items() if name.isupper()}


@cache
def role_pattern(pattern: str) -> re.Pattern[str]:
    """Compile a regular expression whose words are the names of roles. Spaces mean nothing."""
    return re.compile(re.sub("[a-z]+", lambda name: re.escape(_LETTERS[name[0]]), pattern).replace(" ", ""))


NUMBER_BEFORE_A_NOUN = role_pattern("number (?=[noun name adjective participle gerund other])")
