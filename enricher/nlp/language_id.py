"""Decide which language a document is in.

CLD2 is quick and knows 80 languages, but on a few words, or on names and jargon, it guesses wildly. So unless it is
sure of English or French, the frequencies of the text's words decide, and a close call goes to English.
"""

import re
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pycld2

from enricher.language_codes import language_code
from enricher.nlp.languages import BUILT_IN, UNRECOGNISED
from enricher.nlp.table import WordTable

DETECTED_LANGUAGES = sorted(
    {language_code(code) for name, code in pycld2.LANGUAGES if name in pycld2.DETECTED_LANGUAGES}
)
# The languages in the Latin alphabet whose word frequencies we keep, built-in ones first.
COMPARED = (*BUILT_IN, *"de es pt nl it ca cs da fi hu id lt lv nb pl ro sk sl sv tr vi".split())
# A word that a language's list lacks is taken to be this common there, on the Zipf scale.
UNLISTED_ZIPF = 2.0

# Three samples of this length are taken, from across the text.
_SAMPLE_CHARACTERS = 150
_WORDS_TO_BE_SURE = 12
# CLD2 gives a short text in two languages wholly to one, but at about half of its usual score.
_UNMIXED_SCORE = 650
_WORD = re.compile(r"[^\W\d_]+")
# By how many powers of ten a text must be likelier in another language than in English: a base, and more for each word.
_FRENCH_LEAD, _OTHER_LEAD, _LEAD_PER_WORD = 0.7, 2.5, 0.25
_FOREIGN_LEAD_PER_WORD, _SMALL_WORD_ZIPF = 0.6, 5.5


def detect_language(blocks: list[str], frequencies: Callable[[], "LanguageFrequencies"]) -> str:
    text = " ".join(blocks)
    if len(text) > 3 * _SAMPLE_CHARACTERS:
        text = " ".join(text[len(text) * third // 3 :][:_SAMPLE_CHARACTERS] for third in range(3))
    if not text.isprintable():
        text = "".join(filter(str.isprintable, text))
    is_reliable, _, ranked = pycld2.detect(text, isPlainText=True)
    guess = language_code(ranked[0][1])
    if is_reliable and guess in BUILT_IN and text.count(" ") >= _WORDS_TO_BE_SURE and ranked[0][3] >= _UNMIXED_SCORE:
        return guess
    words = _WORD.findall(text.lower())
    # A character of another script, Han above all, says as much as two Latin letters.
    foreign = [word for word in words if not _is_latin(word)]
    if 3 * sum(map(len, foreign)) > sum(map(len, words)):
        return _by_script(" ".join(foreign))
    best, known_share = frequencies().likeliest(words[:200])
    is_unlisted_language = is_reliable and guess not in COMPARED and len(words) >= 6 and known_share < 0.5
    return guess if is_unlisted_language else best


def _by_script(text: str) -> str:
    if re.search("[\u3040-\u30ff]", text):
        return "ja"
    if re.search("[\u4e00-\u9fff]", text) and not re.search("[\uac00-\ud7af]", text):
        return "zh"
    guess = language_code(pycld2.detect(text, isPlainText=True, bestEffort=True)[2][0][1])
    return "ru" if guess == UNRECOGNISED and re.search("[а-я]", text) else guess


class LanguageFrequencies:
    def __init__(self, folder: Path) -> None:
        self._rows = WordTable(folder, "words")
        # Ten times each word's Zipf frequency in each language. The first row is for unknown words.
        self._zipf = np.load(folder / "zipf.npy", mmap_mode="r")

    def likeliest(self, words: list[str]) -> tuple[str, float]:
        """The language that best explains the words, and the share of them that it knows."""
        if not words:
            return COMPARED[0], 1
        zipf = self._zipf[self._rows.find(words, 0)] / 10
        handicap = np.full(len(COMPARED), _OTHER_LEAD + _LEAD_PER_WORD * len(words))
        handicap[:2] = 0, _FRENCH_LEAD
        best = int((zipf.sum(axis=0) - handicap).argmax())
        return COMPARED[best], float((zipf[:, best] > UNLISTED_ZIPF).mean())

    def is_foreign(self, words: list[str], language: str) -> bool:
        """Whether a sentence is surely not in `language`: jargon and lists of names have no other's small words."""
        if language not in COMPARED:
            return False
        if 2 * sum(not _is_latin(word) for word in words) > len(words):
            return True
        zipf = self._zipf[self._rows.find(words, 0)] / 10
        leads = zipf - zipf[:, [COMPARED.index(language)]]
        best = leads.sum(axis=0).argmax()
        small_words = (zipf[:, best] > _SMALL_WORD_ZIPF) & (leads[:, best] > 1)
        return bool(small_words.any() and leads[:, best].sum() > _OTHER_LEAD + _FOREIGN_LEAD_PER_WORD * len(words))


def _is_latin(word: str) -> bool:
    return word[-1] <= "\u024f" or "\u1e00" <= word[-1] <= "\u1eff"
