"""Tell the people and places among a collection's terms, which are listed apart from its subjects."""

import numpy as np

from enricher.subjects.scheme import PEOPLE, PLACES, load_scheme
from enricher.topics.learning.corpus import Corpus

# For a name that has to do with some place, as a people or a party does. No place in a menu is surely right for it.
UNSURE = "unsure"
# Cosines with the nearest of the scheme's places: with the first, and the mean of the first few.
_IS_A_PLACE = 0.84
_NEAR_PLACES = 0.48
_COMPARED_PLACES = 5
# A surname occurs so many times as often as the full name.
_BY_SURNAME = 1.4


class NameKinds:
    def __init__(self, corpus: Corpus) -> None:
        self._words = corpus.label_words
        self._entity_facets = corpus.entity_facets
        self._ordinary = corpus.lexicon.inflection.ordinary_words
        # Texts call a person by the surname alone.
        phrases = corpus.counts.phrases()
        self._people = set()
        for short, full in corpus.counts.full_names().items():
            if (
                short in phrases
                and full in phrases
                and phrases[short].occurrences > _BY_SURNAME * phrases[full].occurrences
            ):
                self._people.add(full)
        places = [subject for subject in load_scheme() if subject.is_place and subject.broader]
        labels = [place.wordings.get(corpus.language, place.wordings["en"]).label for place in places]
        self._places = self._words.vectors([self._words.of(label) for label in labels])

    def of(self, name: str) -> str | None:
        """`PEOPLE`, `PLACES`, `UNSURE`, or None for another name, such as a product's."""
        # These two facets are named as the scheme's roots are.
        if (facet := self._entity_facets.get(name)) in (PEOPLE, PLACES):
            return facet
        words = self._words.of(name)
        closeness = np.sort(self._places @ self._words.vectors([words])[0])
        if closeness[-1] > _IS_A_PLACE and words[-1].lower == words[-1].singular:
            return PLACES
        if closeness[-_COMPARED_PLACES:].mean() > _NEAR_PLACES:
            return UNSURE
        if self._words.key(name) in self._people and words[-1].singular not in self._ordinary:
            return PEOPLE
        return None
