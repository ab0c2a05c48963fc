"""Everything that depends on a word alone, computed once and kept in a bounded cache."""

import json
import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from struct import Struct
from typing import Any

import Stemmer

from enricher.text.languages import Language
from enricher.text.plain_words import ASIDES, GENERIC, PADDING
from enricher.text.table import WordTable
from enricher.text.tagger import Tagger
from enricher.text.tokens import join_set_phrases, split_chunk
from enricher.text.vectors import WordVectors

# Columns of `Document.traits`.
TRAITS = (
    *("is_word", "is_content", "ends_sentence", "zipf", "capital", "acronym", "has_digit", "hyphen", "letters"),
    *("is_specific", "is_plural", "cue", "is_verb_like"),
)
IS_WORD, IS_CONTENT, ENDS_SENTENCE, ZIPF, CAPITAL, ACRONYM, HAS_DIGIT, HYPHEN, LETTERS = range(9)
IS_SPECIFIC, IS_PLURAL, CUE, IS_VERB_LIKE = range(9, len(TRAITS))
# Neighbours that hint at a phrase's weight: a list, a bracket, a quotation, a first mention, a back reference.
CUES = (
    "",
    ", and or et ou und oder y e 、 和",
    "(",
    '"',
    "a an un une",
    "this these our their its cet cette ce ces notre nos",
)
_CUE_OF = {word: number for number, words in enumerate(CUES) for word in words.split()}
_PACK_TRAITS = Struct(f"{len(TRAITS)}f").pack

_CACHED_CHUNKS = 30_000
_EMBEDDED_AT_ONCE = 500
_COMMON_ZIPF = 2.5
_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(r"[\d.,/-]+(?:st|nd|rd|th|s|er?|ème)?\+?")
_ONLY_MODIFIES = re.compile(r"[a-z]{4,}less|[\d.,]+(?:-[a-z]+)+")
_ACRONYM = re.compile(r"(?:[A-Z][.&/\d-]*){2,}s?")
# Capitalised, these are names and not plurals.
_NAMES_IN_S = frozenset(["Windows", "Teams", "Times", "Rails", "Jobs", "Gates", "Apps", "States", "Nations"])


@dataclass(slots=True, frozen=True, eq=False)
class Word:
    text: str
    space: bool
    lower: str
    singular: str
    # Equal for variants in case, number and hyphenation.
    key: str
    stem: str
    # What the spelling alone says of its role: w word, a acronym, h hyphenated, s stop word, p padding, d aside,
    # or one of a grammar's letters.
    kind: str
    traits: bytes
    embedding: bytes
    vector: bytes


class Lexicon:
    def __init__(self, language: Language, folder: Path, tagger: Tagger, vectors: WordVectors) -> None:
        self.language = language
        self.tagger = tagger
        self.vectors = vectors
        self.stop_words = frozenset(json.loads((folder / "stop_words.json").read_text(encoding="utf-8")))
        self.stop_words -= language.not_stop_words
        self._generic, self._padding, self._asides = (
            frozenset(words.get(language.code, "").split()) for words in (GENERIC, PADDING, ASIDES)
        )
        self.frequencies = WordTable(folder, "zipf")
        self._capitalised = WordTable(folder, "capitalised")
        self._stem: Callable[[str], str] = Stemmer.Stemmer(language.stemmer, 0).stemWord if language.stemmer else str
        self._segment = _chinese_segmenter(folder) if not language.word_separator else None
        self._chunks: dict[str, tuple[Word, ...]] = {}
        self._lock = threading.Lock()

    def words(self, blocks: Sequence[str]) -> list[list[Word]]:
        """Split blocks of plain text into words."""
        split = [
            self._segment(block) if self._segment else join_set_phrases(block, self.language).split()
            for block in blocks
        ]
        with self._lock:
            if len(self._chunks) > _CACHED_CHUNKS:
                self._chunks.clear()
            known = self._chunks
            unknown = list({chunk for chunks in split for chunk in chunks if chunk not in known})
            for start in range(0, len(unknown), _EMBEDDED_AT_ONCE):
                self._learn(unknown[start : start + _EMBEDDED_AT_ONCE])
            return [list(chain.from_iterable(map(known.__getitem__, chunks))) for chunks in split]

    @cached_property
    def common_words(self) -> frozenset[str]:
        """The words that occur at least once in a million."""
        return self.frequencies.words_from(3.0)

    def usual_form(self, word: str) -> str:
        """Guess how running text writes a word that was met only in a headline or in capitals."""
        lower = word.lower()
        if lower in self.stop_words:
            return lower
        if self.frequencies.find([lower], 0)[0] < _COMMON_ZIPF + (word.isupper() and len(word) <= 4):
            return word if len(word) <= 5 else word.capitalize()
        return word.capitalize() if self._capitalised.find([lower], 0)[0] else lower

    def _learn(self, chunks: list[str]) -> None:
        split = [split_chunk(chunk, self.language) for chunk in chunks]
        texts = [text for tokens in split for text in tokens]
        has_spaces = self._segment is None
        spaces = [has_spaces and place == len(tokens) for tokens in split for place in range(1, len(tokens) + 1)]
        words = iter(self._describe(texts, spaces) if texts else [])
        for chunk, tokens in zip(chunks, split, strict=True):
            self._chunks[chunk] = tuple([next(words) for _ in tokens])

    def _describe(self, texts: list[str], spaces: list[bool]) -> list[Word]:
        lowers = [text.lower() for text in texts]
        options = [self._possible_singulars(text, lower) for text, lower in zip(texts, lowers, strict=True)]
        asked = [part for forms in chain([lowers], options) for form in forms for part in form.split("-")]
        contrasts = [self._verb_and_noun_forms(lower) for lower in lowers]
        asked += chain.from_iterable(contrasts)
        zipf = dict(zip(asked, self.frequencies.find(asked, 0).tolist(), strict=True))
        embeddings = self.tagger.embed([self._form_to_tag(text) for text in texts], spaces)
        vectors = self.vectors.unit_vectors(lowers)
        words = []
        for text, space, lower, forms, contrast, embedding, vector in zip(
            texts, spaces, lowers, options, contrasts, embeddings, vectors, strict=True
        ):
            singular = _likeliest_singular(lower, forms, zipf) if forms else lower
            kind = self._kind(text, lower, singular)
            is_content = kind in "wahpdA"
            is_hyphenated = "-" in lower
            frequency = min(zipf[part] for part in lower.split("-")) - 1 if is_hyphenated else zipf[lower]
            traits = _PACK_TRAITS(
                kind != ".",
                is_content,
                text[0] in ".!?。" and kind == ".",
                max(frequency, 0),
                text[0].isupper(),
                kind == "a",
                kind != "." and not text.isalpha() and _DIGIT.search(text) is not None,
                is_hyphenated,
                len(text),
                kind in "wahA" and singular not in self._generic and (len(text) > 1 or text.isupper()),
                singular != lower,
                _CUE_OF.get(lower, 0),
                bool(contrast) and zipf[contrast[0]] > zipf[contrast[1]],
            )
            key = singular.replace("-", "").replace(".", "") if is_content and text[0] != "." else singular
            stem = self._stem(key) if text not in _NAMES_IN_S and kind != "a" else key
            # Where inflection is too rich for a few rules, the stem tells variants apart instead.
            key = key if self.language.plural_endings else stem
            words.append(Word(text, space, lower, singular, key, stem, kind, traits, embedding, vector.tobytes()))
        return words

    def _kind(self, text: str, lower: str, singular: str) -> str:
        if not text.isalpha():
            if not any(map(str.isalnum, text)):
                return "."
            if _NUMBER.fullmatch(lower):
                return "#"
            if lower == "'s":
                return "S"
            if (lower[-1] == "." and lower[:-1] in self.language.abbreviations) or lower in ("e.g.", "i.e."):
                return "s"
        if text != lower and _ACRONYM.fullmatch(text) and lower not in ("the", "and", "not", "or", "of", "de"):
            return "a"
        if lower in self.language.linkers:
            return "L"
        if lower in self._padding:
            return "p"
        if self.language.code == "en" and _ONLY_MODIFIES.fullmatch(text):
            return "A"
        if singular in self._asides:
            return "d"
        return "s" if lower in self.stop_words else "h" if "-" in text else "w"

    def _verb_and_noun_forms(self, lower: str) -> tuple[str, ...]:
        """Two forms of a word, of which the first is the commoner if it is mostly a verb."""
        if self.language.code == "en":
            return lower.removesuffix("s").removesuffix("e") + "ed", lower
        return (lower + "nt", lower + "s") if self.language.code == "fr" and lower[-1] == "e" else ()

    def _form_to_tag(self, text: str) -> str:
        """The English model never saw a hyphenated word whole, so its last part stands in for it."""
        if "-" not in text or self.language.code != "en":
            return text
        last = text.rpartition("-")[2]
        return last if len(last) > 2 and last.isalpha() and last.lower() not in self.stop_words else text

    def _possible_singulars(self, text: str, lower: str) -> list[str]:
        language = self.language
        front, hyphen, last = lower.rpartition("-")
        if last in language.irregular_plurals:
            return [front + hyphen + language.irregular_plurals[last]]
        if lower[-1] not in "sxn" or text[-1] == "S" or last in language.not_plurals or text in _NAMES_IN_S:
            return []
        if text[:-1].isupper() and len(text) > 2 and text[-1] == "s":
            return [lower[:-1]]
        if len(last) < 4 or last.endswith(("ss", "sis", "ous", "pus", "tus", "rus", "sus")) or last in self.stop_words:
            return []
        return [lower.removesuffix(plural) + one for plural, one in language.plural_endings if last.endswith(plural)]


def _likeliest_singular(word: str, forms: list[str], zipf: dict[str, float]) -> str:
    """Pick the commonest form, unless all are so much rarer than the word that it is no plural (Texas, Athens)."""

    def frequency(form: str) -> float:
        return zipf[form.rpartition("-")[2]]

    best = max(forms, key=frequency)
    return best if frequency(best) >= frequency(word) - 1.3 else word


def _chinese_segmenter(folder: Path) -> Callable[[str], list[str]]:
    from spacy.lang.zh import Chinese

    tokenizer: Any = Chinese.from_config({"nlp": {"tokenizer": {"segmenter": "pkuseg"}}}).tokenizer
    tokenizer.from_disk(folder / "tokenizer")
    cut = tokenizer.pkuseg_seg.cut
    runs = re.compile(r"([\u3400-\u9fff]{1,500})|[^\s\u3400-\u9fff]+")
    return lambda block: [word for run in runs.finditer(block) for word in (cut(run[1]) if run[1] else [run[0]])]
