"""Parts of speech for a language with no tagger: from each word's entry in a table, and from its capital."""

from collections.abc import Mapping, Sequence

import numpy as np

from enricher.nlp.lang.base import Language
from enricher.nlp.tags import TAG_NAMES, Tag
from enricher.nlp.words import Word

_ONE_HOT = np.eye(len(TAG_NAMES), dtype=np.float32)
_OPENS_A_SENTENCE = frozenset('.!?:|"。')
# In a language of which we have no table at all, so short a word is taken for a function word.
_LONGEST_FUNCTION_WORD = 3


class TableTagger:
    def __init__(self, language: Language, tags: Mapping[str, int]) -> None:
        """`tags` has the words, in lower case, that are no common nouns."""
        self._language = language
        self._tags = tags

    def embed(self, forms: Sequence[str], spaces: Sequence[bool]) -> list[bytes]:
        """Two bytes for each: its tag inside a sentence, and its tag at the start of one."""
        return [bytes(self._tags_of(form)) for form in forms]

    def tag(self, words: Sequence[Word]) -> np.ndarray:
        tags = []
        is_first = True
        for word in words:
            tags.append(word.embedding[is_first])
            is_first = word.text[0] in _OPENS_A_SENTENCE
        return _ONE_HOT[tags]

    def _tags_of(self, form: str) -> tuple[int, int]:
        if not any(map(str.isalpha, form)):
            tag = Tag.NUMBER if form[0].isdigit() else Tag.PUNCTUATION
            return tag, tag
        listed = self._listed_tag(form.lower())
        if form[1:] != form[1:].lower():
            return Tag.NAME, Tag.NAME
        inside = listed
        if form[0].isupper():
            is_common_noun = self._language.capitalises_nouns and listed != Tag.NAME
            inside = Tag.NOUN if is_common_noun else Tag.NAME
        elif self._language.capitalises_nouns and listed in (Tag.NOUN, Tag.NAME):
            inside = Tag.ADJECTIVE
        return inside, listed

    def _listed_tag(self, lower: str) -> int:
        by_spelling = self._language.tag_by_spelling(lower)
        if by_spelling is not None:
            return by_spelling
        if not self._tags and len(lower) <= _LONGEST_FUNCTION_WORD and self._language.word_separator:
            return Tag.OTHER
        return self._tags.get(lower, Tag.NOUN)
