"""The acronyms that a phrase may have."""

from collections.abc import Iterable, Sequence

from enricher.nlp.words import FUNCTION_WORDS, Word

_LONGEST_SMALL_WORD = 3


def acronyms_of(words: Sequence[Word]) -> tuple[str, ...]:
    """A phrase's initials in lower case, with and then without those of its function words."""
    parts = []
    for word in words:
        for part in word.lower.split("-"):
            parts.append((part, word.kind in FUNCTION_WORDS))
    return _initials(parts)


def acronyms_of_label(label: str) -> tuple[str, ...]:
    """The same with no lexicon: a short word in lower case is taken for a function word."""
    parts = []
    for part in label.replace("-", " ").replace("'", " ").split():
        parts.append((part.lower(), len(part) <= _LONGEST_SMALL_WORD and not part[:1].isupper()))
    return _initials(parts)


def _initials(parts: Iterable[tuple[str, bool]]) -> tuple[str, ...]:
    of_all = ""
    of_content = ""
    for part, is_function_word in parts:
        of_all += part[:1]
        if not is_function_word:
            of_content += part[:1]
    return (of_all, of_content) if len(of_all) > 1 else ()
