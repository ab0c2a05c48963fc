"""Make the word tables by which a language is read with no tagger. They come from packages, and need no download."""

import heapq
import json
import runpy
from collections import defaultdict
from collections.abc import Mapping
from importlib.metadata import distribution
from pathlib import Path

import wordfreq
from simplemma.strategies.dictionaries import StreamDictionaryFactory
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from enricher.models.word_lists import listed_zipf, save_words
from enricher.nlp.lang.base import Language
from enricher.nlp.tags import Tag

_LISTED_WORDS = 80_000
_WORDFREQ_CODES = {"hr": "sh", "bs": "sh", "sr": "sh", "tl": "fil", "nn": "nb"}
_SIMPLEMMA_CODES = {"hr": "hbs", "bs": "hbs", "sr": "hbs", "sh": "hbs"}
# On the Zipf scale. Commoner words are function words, and so are short ones that are nearly as common.
_FUNCTION_WORD = 6.0
_SHORT_FUNCTION_WORD = 5.5


def build_untagged_tables(folder: Path, language: Language) -> None:
    frequency_code = _WORDFREQ_CODES.get(language.code, language.code)
    zipf = {}
    if frequency_code in wordfreq.available_languages():
        zipf = listed_zipf(frequency_code, _LISTED_WORDS)
    lemma_code = _SIMPLEMMA_CODES.get(language.code, language.code)
    lemmas: Mapping[str, str] = {}
    if lemma_code in SUPPORTED_LANGUAGES:
        # This reader is slow, but leaves a worker's memory small.
        lemmas = StreamDictionaryFactory(0).get_dictionary(lemma_code)

    stop_words = _spacy_stop_words(language.code)
    short = 3 if language.word_separator else 1
    for word, value in zipf.items():
        if value >= _FUNCTION_WORD or (value >= _SHORT_FUNCTION_WORD and len(word) <= short):
            stop_words.add(word)
    save_words(folder, stop_words, zipf)

    by_tag = defaultdict(list, {Tag.OTHER: sorted(stop_words - language.not_stop_words)})
    base_forms = {}
    # With no frequencies, the shortest words stand in for the commonest.
    for word in zipf or heapq.nsmallest(2 * _LISTED_WORDS, lemmas, key=len):
        if word in stop_words:
            continue
        tag = _tag(word, language, lemmas)
        lemma = lemmas.get(word, word)
        if tag != Tag.NOUN:
            by_tag[tag].append(word)
        # A lemma that nobody writes, or of another root, would make a strange label.
        if lemma != word and lemma[:2] == word[:2] and (lemma in zipf or not zipf):
            base_forms[word] = lemma
    (folder / "tags.json").write_text(json.dumps(by_tag), encoding="utf-8")
    (folder / "lemmas.json").write_text(json.dumps(base_forms), encoding="utf-8")


def _tag(word: str, language: Language, lemmas: Mapping[str, str]) -> int:
    lemma = lemmas.get(word)
    if lemma is None and not language.capitalises_nouns and word.capitalize() in lemmas:
        return Tag.NAME
    if word.endswith(language.adverb_endings):
        return Tag.ADVERB
    if lemma and lemma.islower() and lemma.endswith(language.verb_endings):
        return Tag.VERB
    if lemma and lemma.endswith(language.adjective_endings):
        return Tag.ADJECTIVE
    return Tag.NOUN


def _spacy_stop_words(code: str) -> set[str]:
    """By running the list's own file, since importing spaCy would add 100 MB to a worker."""
    path = Path(str(distribution("spacy").locate_file(f"spacy/lang/{code}/stop_words.py")))
    if not path.is_file():
        return set()
    return set(runpy.run_path(str(path))["STOP_WORDS"])
