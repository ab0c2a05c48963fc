"""One plain form for each character: no ligatures, typographic quotes or invisible marks."""

import re
import unicodedata

from enricher.preprocess.marks import GAP

# Applied before NFKC, which would glue "TM" to the word before it.
_PLAIN = str.maketrans(
    dict.fromkeys("\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\ufe0f\u202a\u202b\u202c™®℠", "")
    | dict.fromkeys("‘’‚‛ʼ´′", "'")
    | dict.fromkeys("“”„«»‹›", '"')
    | dict.fromkeys("‐‑‒–−", "-")
    | dict.fromkeys("—―", " - ")
    | dict.fromkeys("\x85\u2028", "\n")
    | {fraction: f" {fraction}" for fraction in "¼½¾⅓⅔⅛⅜⅝⅞"}
    # A power or a footnote's number. NFKC would make 102 of 10².
    | dict.fromkeys("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", GAP)
    | dict(zip("।۔؟،؛", "..?,;", strict=True))
    | {"\u2029": "\n\n"}
)
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff]")
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f][^\x00-\x7f]*+")
# Unicode's stream-safe form allows 30 combining marks in a row. Normalising sorts them in quadratic time.
_MOST_MARKS = 30
# No mark is a word character, except the two of half-width katakana.
_LONG_RUN = re.compile(rf"(?:[^\w\x00-\x7f]|[\uff9e\uff9f]){{{_MOST_MARKS + 1},}}+")


def fix_mojibake(text: str) -> str:
    """UTF-8 that was stored as if it were Latin-1: "cafÃ©"."""
    if "Ã" not in text and "â€" not in text:
        return text
    import ftfy

    return ftfy.fix_encoding(text)


def plain_characters(text: str) -> str:
    if not text.isascii():
        # Translating the whole text would look up each of its characters.
        text = normalised(_BEYOND_ASCII.sub(lambda run: run[0].translate(_PLAIN), text))
    return text if text.isprintable() else _UNPRINTABLE.sub(" ", text)


def normalised(text: str) -> str:
    """NFKC in linear time: a run of marks or symbols is cut short."""
    if text.isascii():
        return text
    text = unicodedata.normalize("NFKC", _LONG_RUN.sub(lambda run: run[0][:_MOST_MARKS], text))
    # NFKC splits a vowel of Thai and Lao, which their dictionaries have whole.
    return text.replace("\u0e4d\u0e32", "\u0e33").replace("\u0ecd\u0eb2", "\u0eb3")


def is_printable(text: str) -> bool:
    """Persian words and emoji hold invisible joiners, and a right-to-left label may hold a mark of its direction."""
    return text.isprintable() or all(sign.isprintable() or unicodedata.category(sign) == "Cf" for sign in text)
