"""Keep the sentences of a second language out of phrases: the tagger takes their words for names and nouns."""

from collections.abc import Callable

import numpy as np

from enricher.nlp.document import Document
from enricher.nlp.grammar import Role
from enricher.nlp.language_id import LanguageFrequencies
from enricher.nlp.words import CAPITAL, IS_CONTENT, ZIPF

# Only a sentence with so many content words, whose mean Zipf frequency is this low, is worth asking about.
_FEWEST_WORDS = 3
_UNFAMILIAR = 3.6
_LONGEST_SAMPLE = 40


def mask_foreign_sentences(document: Document, frequencies: Callable[[], LanguageFrequencies]) -> None:
    traits = document.traits
    sentence_of = document.sentence_of
    if ":" in document.keys:
        # What follows a colon is often quoted, as an error message is.
        sentence_of = sentence_of + np.cumsum([key == ":" for key in document.keys])
    counted = traits[:, IS_CONTENT] > traits[:, CAPITAL]
    sizes = np.bincount(sentence_of, counted)
    is_odd = (sizes >= _FEWEST_WORDS) & (np.bincount(sentence_of, counted * traits[:, ZIPF]) < _UNFAMILIAR * sizes)
    if not is_odd.any():
        return
    foreign = []
    for sentence in is_odd.nonzero()[0].tolist():
        start, end = sentence_of.searchsorted([sentence, sentence + 1]).tolist()
        sample = document.words[start : min(end, start + _LONGEST_SAMPLE)]
        words = [word.lower for word in sample if word.text.isalpha()]
        if frequencies().is_foreign(words, document.language.code):
            foreign.append((start, end))
    # If all of it is foreign, the user has fixed the language, and wants what we can find.
    if len(foreign) < np.count_nonzero(sizes):
        roles = list(document.roles)
        for start, end in foreign:
            for index in range(start, end):
                if roles[index] != Role.PUNCTUATION:
                    roles[index] = Role.OTHER
        document.roles = "".join(roles)
