"""Count the documents that hold each term of a profile."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from enricher.extraction.extractor import Extractor
from enricher.extraction.sampling import Sampled
from enricher.methods.threads import one_thread
from enricher.nlp.document import Document
from enricher.nlp.lexicon import Lexicon
from enricher.profile.profile import MIN_DOCUMENT_FREQUENCY
from enricher.rules.rules import loose_key
from enricher.topics.label_words import LabelWords

# In tokens, with hyphens and other signs.
_LONGEST_PHRASE = 12


class Term(NamedTuple):
    kind: Literal["phrase", "stem", "tag"]
    key: str


class TermCounts:
    def __init__(self, terms: Mapping[Term, str | None], extractor: Extractor) -> None:
        """Each term comes with how it is written, if that is known."""
        self._extractor = extractor
        self._counts: Counter[Term] = Counter()
        # Those that too few documents have been seen to hold.
        self.rare = set(terms)
        self._phrases = _Finder((term.key, term) for term in terms if term.kind != "stem")
        self._written_tags = {term: written for term, written in terms.items() if term.kind == "tag" and written}
        self._tags: dict[Lexicon, _Finder] = {}

    def add(self, documents: Sequence[Sampled]) -> None:
        with one_thread():
            analysed = self._extractor.analyse_many([(one.text, one.language) for one in documents])
        for sampled, document in zip(documents, analysed, strict=True):
            held = {Term("tag", loose_key(tag)) for tag in sampled.tags}
            if isinstance(document, Document):
                held.update(self._phrases.find(document.keys))
                held.update(self._tags_in(document))
                stems = {stem for word in document.words for stem in (word.stem, word.topic_stem, word.singular)}
                held.update(Term("stem", stem) for stem in stems)
            for term in held & self.rare:
                self._counts[term] += 1
                if self._counts[term] >= MIN_DOCUMENT_FREQUENCY:
                    self.rare.remove(term)

    def _tags_in(self, document: Document) -> Iterator[Term]:
        """A text holds a tag by its stems, as learning counts it."""
        lexicon = document.lexicon
        if lexicon not in self._tags:
            words = LabelWords(lexicon)
            self._tags[lexicon] = _Finder((words.stems(written), term) for term, written in self._written_tags.items())
        return self._tags[lexicon].find([word.topic_stem for word in document.words])


class _Finder:
    """Finds the terms whose key is a run of a document's words, joined."""

    def __init__(self, keyed: Iterable[tuple[str, Term]]) -> None:
        self._terms: dict[str, list[Term]] = {}
        for key, term in keyed:
            self._terms.setdefault(key, []).append(term)
        self._beginnings = {key[:end] for key in self._terms for end in range(len(key) + 1)}

    def find(self, words: Sequence[str]) -> Iterator[Term]:
        for start in range(len(words) if self._terms else 0):
            joined = ""
            for word in words[start : start + _LONGEST_PHRASE]:
                joined += word
                if joined not in self._beginnings:
                    break
                yield from self._terms.get(joined, ())
