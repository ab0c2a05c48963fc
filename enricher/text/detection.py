"""Decide which language a document is in."""

import pycld2

from enricher.text.languages import BUILT_IN, LANGUAGES, language_code

_SAMPLE_CHARACTERS = 2000
# With fewer words than this, CLD2 takes English names and jargon for all kinds of rare languages.
_WORDS_TO_BE_SURE = 12
DETECTED_LANGUAGES = sorted(
    {language_code(code) for name, code in pycld2.LANGUAGES if name in pycld2.DETECTED_LANGUAGES}
)


def guess_languages(blocks: list[str]) -> list[str]:
    """Return the one language of the text or, where it is too short to be sure, the guesses, best first."""
    text = " ".join(blocks)
    if len(text) > _SAMPLE_CHARACTERS:
        middle, half = len(text) // 2, _SAMPLE_CHARACTERS // 2
        text = text[:half] + " " + text[middle : middle + half]
    if not text.isprintable():
        text = "".join(filter(str.isprintable, text))
    reliable, _, ranked = pycld2.detect(text, isPlainText=True)
    if reliable and text.count(" ") >= _WORDS_TO_BE_SURE:
        return [language_code(ranked[0][1])]
    guess = language_code(pycld2.detect(text, isPlainText=True, bestEffort=True)[2][0][1])
    letters = [character for character in text if character.isalpha()]
    if 2 * sum(letter > "\u024f" for letter in letters) > len(letters):
        # Not the Latin alphabet. Han characters alone are as likely to be taken for Japanese.
        is_han = not any("\u3040" <= letter <= "\u30ff" for letter in letters)
        return ["zh" if guess in ("ja", "un") and is_han and max(letters) >= "\u4e00" else guess]
    return list(dict.fromkeys([*([guess] if reliable or guess in LANGUAGES else []), *BUILT_IN]))
