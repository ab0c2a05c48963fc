"""The parts of speech that the taggers tell apart."""

from typing import Final


class Tag:
    """The tagger's classes, which number the columns of its probabilities. NumPy is slow to take an enum's members."""

    NOUN: Final = 0
    NAME: Final = 1
    ADJECTIVE: Final = 2
    GERUND: Final = 3
    PARTICIPLE: Final = 4
    VERB: Final = 5
    ADVERB: Final = 6
    NUMBER: Final = 7
    PREPOSITION: Final = 8
    ARTICLE: Final = 9
    OTHER: Final = 10
    PUNCTUATION: Final = 11


TAG_NAMES = [name for name in vars(Tag) if name.isupper()]
