"""A language's words. Everything that depends on a word alone is computed once, and kept in a bounded cache."""

import json
import threading
from collections.abc import Sequence
from functools import cached_property
from itertools import chain, filterfalse
from pathlib import Path

from enricher.nlp.inflection import Inflection
from enricher.nlp.lang.shared import CITATION_WORDS
from enricher.nlp.morphology import Morphology
from enricher.nlp.segmentation import open_segmenter
from enricher.nlp.table import WordTable
from enricher.nlp.table_tagger import TableTagger
from enricher.nlp.tagger import Tagger
from enricher.nlp.tokeniser import join_set_phrases, split_chunk
from enricher.nlp.vectors import WordVectors
from enricher.nlp.words import NON_WORDS, Kind, Word

# Chunks are the pieces of text between spaces. Those with a word that the language's list lacks are kept for less
# long, so that an endless supply of ids and typing mistakes cannot push out the words that will come again.
_CACHED_CHUNKS = 50_000
_CACHED_RARE_CHUNKS = 4000
_LEARNT_AT_ONCE = 500
_LOWER_CASE_FROM_ZIPF = 2.5
_COMMON_ZIPF = 3.0


class Lexicon:
    def __init__(self, inflection: Inflection, folder: Path, tagger: Tagger, vectors: WordVectors) -> None:
        self.inflection = inflection
        self.language = language = inflection.language
        self.tagger = tagger
        self.has_tagger = not isinstance(tagger, TableTagger)
        self.vectors = vectors
        listed = json.loads((folder / "words.json").read_bytes())
        self.stop_words = CITATION_WORDS.union(listed["stop"]) - language.not_stop_words
        self.zipf: dict[str, float] = {}
        for zipf, words in listed["by_zipf"]:
            self.zipf.update(dict.fromkeys(words.split(), zipf))
        self._capitalised = WordTable(folder, "capitalised")
        self._morphology = Morphology(inflection, self.zipf, self.stop_words)
        self._segment = None if language.word_separator else open_segmenter(language.code, folder)
        self._chunks: dict[str, tuple[Word, ...]] = {}
        # The words that are not a chunk by themselves, since punctuation follows with no space.
        self._glued: dict[str, Word] = {}
        self._rare: list[str] = []
        self._lock = threading.Lock()
        self.titles = language.titles

    def words(self, blocks: Sequence[str]) -> list[list[Word]]:
        """Split blocks of plain text into words."""
        split = list(map(self._split, blocks))
        with self._lock:
            self._make_room()
            known = self._chunks
            unknown = list(dict.fromkeys(filterfalse(known.__contains__, chain.from_iterable(split))))
            for start in range(0, len(unknown), _LEARNT_AT_ONCE):
                self._learn(unknown[start : start + _LEARNT_AT_ONCE])
            return [list(chain.from_iterable(map(known.__getitem__, own))) for own in split]

    def _split(self, block: str) -> list[str]:
        if self._segment:
            return self._segment(block)
        return join_set_phrases(block, self.language, self._is_initial).split()

    def bare_words(self, label: str) -> list[Word]:
        """The words of a label, without what tagging needs. They are not kept."""
        chunks = self._segment(label) if self._segment else label.split()
        words = []
        with self._lock:  # The stemmer is not safe for threads.
            for chunk in chunks:
                words += [self._morphology.describe(text, True) for text in split_chunk(chunk, self.language)]
        return words

    @cached_property
    def common_words(self) -> frozenset[str]:
        """The words that occur at least once in a million."""
        return frozenset(word for word, zipf in self.zipf.items() if zipf >= _COMMON_ZIPF)

    def usual_form(self, word: str) -> str:
        """Guess how running text writes a word that was met only in a headline or in capitals."""
        lower = word.lower()
        if lower in self.stop_words:
            return lower
        least_zipf = _LOWER_CASE_FROM_ZIPF
        may_be_acronym = word.isupper() and len(word) <= 4
        if may_be_acronym:
            least_zipf += 1
        if self.zipf.get(lower, 0) < least_zipf:
            return word if len(word) <= 5 else word.capitalize()
        return word.capitalize() if self._capitalised.find([lower], 0)[0] else lower

    def _is_initial(self, before: str, after: str) -> bool:
        """Whether a capital and a stop between these words are as in "John F. Kennedy", not "Plan B. Costs rose"."""
        ordinary = self.inflection.ordinary_words
        return after.lower() not in self.stop_words and not (before.lower() in ordinary and after.lower() in ordinary)

    def forget(self) -> None:
        self._chunks.clear()
        self._glued.clear()
        self._rare.clear()

    def _make_room(self) -> None:
        if len(self._rare) > _CACHED_RARE_CHUNKS:
            for text in self._rare:
                self._chunks.pop(text, None)
                self._glued.pop(text, None)
            self._rare.clear()
        if len(self._chunks) + len(self._glued) > _CACHED_CHUNKS:
            self.forget()

    def _learn(self, chunks: list[str]) -> None:
        known = self._chunks
        has_spaces = self._segment is None
        new: list[Word] = []
        try:
            for chunk in chunks:
                *front, last = split_chunk(chunk, self.language)
                words = [self._glued.get(text) or self._new_word(text, False, new) for text in front]
                alone = known.get(last, ())
                if len(alone) == 1 and alone[0].text == last:
                    words.append(alone[0])
                else:
                    words.append(self._new_word(last, has_spaces, new))
                known[chunk] = tuple(words)
                if len(words) > 2 or not (words[0].zipf or words[-1].zipf):
                    self._rare.append(chunk)
            if new:
                forms = [self._morphology.form_to_tag(word.text) for word in new]
                for word, embedding in zip(new, self.tagger.embed(forms, [word.space for word in new]), strict=True):
                    word.embedding = embedding
        except BaseException:
            # A time limit can strike anywhere, and no half-made word may stay.
            self.forget()
            raise

    def _new_word(self, text: str, space: bool, new: list[Word]) -> Word:
        twin = self._glued.get(text) if space else self._chunks.get(text, (None,))[0]
        if twin and twin.text == text:
            word = twin.with_space(space)
        else:
            word = self._morphology.describe(text, space)
            if word.kind not in NON_WORDS:
                # With no vectors at all, the forms of a word at least share the one that is made for them.
                base_form = word.singular if self.vectors.rows else word.stem
                word.vector = self.vectors.find(word.lower, base_form)
        new.append(word)
        if not space:
            self._glued[text] = word
            if not word.zipf and word.kind != Kind.PUNCTUATION:
                self._rare.append(text)
        elif len(text) == 1:
            self._chunks[text] = (word,)
        return word
