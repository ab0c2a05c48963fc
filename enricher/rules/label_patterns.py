"""A regular expression, in Lucene's syntax, for the stored labels that a rule may match."""

from os.path import commonprefix

from enricher import models
from enricher.rules.rule import SEPARATORS, WILDCARD, Rule

_GAP = "[ \\-]?"
_LONGEST_ENDING = 4
_UMLAUTS = {letter: pair for pair in ("aä", "oö", "uü") for letter in pair}


def label_pattern(rule: Rule, exactly: bool) -> str:
    """It misses no label, in any language. With `exactly` it is for counting, and knows only English plurals."""
    words = [word for word in SEPARATORS.split(rule.phrase) if word]
    gap = "[ \\-]" if rule.is_pattern else _GAP
    return gap.join(_glob(word) if rule.is_pattern and WILDCARD in word else _word(word, exactly) for word in words)


def _glob(word: str) -> str:
    return ".*".join(_letters(part, True) for part in word.lower().split(WILDCARD)) + "(e?s)?"


def _word(word: str, exactly: bool) -> str:
    forms = sorted(models.open_inflection("en").forms(word))
    trunk = commonprefix(forms)  # noqa: RUF071
    if exactly:
        # An empty `()` matches nothing once the engine ignores case.
        endings = "|".join(_letters(form[len(trunk) :], True) for form in forms if form != trunk)
        return _letters(trunk, True) + (f"({_GAP}({endings})){'?' * (trunk in forms)}" if endings else "")
    # A plural and its singular differ only near their ends, in all of our languages.
    trunk = trunk[: max(len(word) - _LONGEST_ENDING, 1)]
    return f"{_letters(trunk, False)}.{{0,{len(word) - len(trunk) + _LONGEST_ENDING}}}"


def _letters(text: str, exactly: bool) -> str:
    def letter_class(letter: str) -> str:
        if not letter.isalnum():
            return "\\" + letter
        letters = letter if exactly else _UMLAUTS.get(letter, letter)
        # The engines ignore the case of ASCII letters only.
        letters += "".join(one.upper()[0] for one in letters if not one.isascii())
        return f"[{letters}]" if len(letters) > 1 else letters

    return _GAP.join(map(letter_class, text))
