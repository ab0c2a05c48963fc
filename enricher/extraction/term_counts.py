"""Count the documents that hold each term of a profile."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Literal, NamedTuple

from enricher.extraction.extractor import Extractor
from enricher.extraction.sampling import Sampled
from enricher.methods.threads import one_thread
from enricher.nlp.document import Document
from enricher.profile.profile import MIN_DOCUMENT_FREQUENCY
from enricher.rules.rules import loose_key

# In tokens, with hyphens and other signs.
_LONGEST_PHRASE = 12


class Term(NamedTuple):
    kind: Literal["phrase", "stem", "tag"]
    key: str


class TermCounts:
    def __init__(self, terms: Collection[Term], extractor: Extractor) -> None:
        self._extractor = extractor
        self._counts: Counter[Term] = Counter()
        # Those that too few documents have been seen to hold.
        self.rare = set(terms)
        self._beginnings = {key[:end] for kind, key in terms if kind != "stem" for end in range(len(key) + 1)}

    def add(self, documents: Sequence[Sampled]) -> None:
        with one_thread():
            analysed = self._extractor.analyse_many([(one.text, one.language) for one in documents])
        for sampled, document in zip(documents, analysed, strict=True):
            held = {Term("tag", loose_key(tag)) for tag in sampled.tags}
            if isinstance(document, Document):
                # A tag may also be held in the text.
                for key in set(self._phrases_in(document)):
                    held.update([Term("phrase", key), Term("tag", key)])
                stems = {stem for word in document.words for stem in (word.stem, word.topic_stem, word.singular)}
                held.update(Term("stem", stem) for stem in stems)
            for term in held & self.rare:
                self._counts[term] += 1
                if self._counts[term] >= MIN_DOCUMENT_FREQUENCY:
                    self.rare.remove(term)

    def _phrases_in(self, document: Document) -> Iterator[str]:
        for start in range(len(document.keys)):
            joined = ""
            for key in document.keys[start : start + _LONGEST_PHRASE]:
                joined += key
                if joined not in self._beginnings:
                    break
                yield joined
