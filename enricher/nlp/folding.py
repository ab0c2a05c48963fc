"""Compare text as readers type it: without case, accents or typographic punctuation."""

import unicodedata

_PUNCTUATION = str.maketrans("’‘ʼ“”„‐‑–", "'''\"\"\"---")
# The letters that Unicode does not take apart.
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "œ": "oe", "æ": "ae", "ß": "ss", "ς": "σ"})
# Only those of the European alphabets: in other scripts a mark makes another letter.
_NO_ACCENTS = dict.fromkeys(range(0x300, 0x370))


def fold(text: str, keep_accents: bool = False) -> str:
    text = unicodedata.normalize("NFC", text.lower().replace("i\u0307", "i")).translate(_PUNCTUATION)
    if keep_accents or text.isascii():
        return text
    unaccented = unicodedata.normalize("NFD", text).translate(_NO_ACCENTS)
    return unicodedata.normalize("NFC", unaccented).translate(_PLAIN_LETTERS)
