"""Give headlines and shouted text ordinary case: the tagger takes any capitalised word for a name."""

import re
from collections.abc import Callable
from itertools import chain

_SHOUTED = re.compile(r"(?<!\S)(?:[^\sa-zß-ÿ]*[A-ZÀ-Þ]{2}[^\sa-zß-ÿ]*+(?: [^\sa-zß-ÿA-Z]++| [AI])*+(?: |$)){3,}+")
_THREE_SHOUTED_WORDS = re.compile(r"[A-Z] [A-ZÀ-Þ]++ [A-ZÀ-Þ]")
_CAPITALISED_MID_SENTENCE = re.compile(r"(?<=[a-zß-ÿ,;][ '])\(?([A-ZÀ-Þ]\w*+)(?:[ -]([A-Z]\w*+))?(?:[ -]([A-Z]\w*+))?")
_WORD = re.compile(r"(?<![\w.])\w++(?![+#]|\.\w|-\d)")
_LOWER_CASE_WORD = re.compile(r"(?<!\S)[a-z]{5}")
_LONGEST_HEADLINE = 250


def restore_case(blocks: list[str], usual_form: Callable[[str], str]) -> tuple[list[str], dict[str, str]]:
    """Return the blocks in ordinary case, and how each word that was changed had been written.

    The rest of the document shows how it writes a word; `usual_form` answers for the words that it lacks.
    """
    is_odd = [_is_headline(block) or block.isupper() for block in blocks]
    if not any(is_odd) and not any(map(_THREE_SHOUTED_WORDS.search, blocks)):
        return blocks, {}
    ordinary = " ".join(block for block, odd in zip(blocks, is_odd, strict=True) if not odd)
    has_shouting = _THREE_SHOUTED_WORDS.search(ordinary)
    evidence = _SHOUTED.sub(" . ", ordinary) if has_shouting else ordinary
    names = {name.lower(): name for name in chain.from_iterable(_CAPITALISED_MID_SENTENCE.findall(evidence))}
    lower_case = set(evidence.split())
    written: dict[str, str] = {}

    def restore(text: str) -> str:
        is_shouted = text.isupper()

        def restore_word(match: re.Match[str]) -> str:
            word = match[0]
            lower = match[0].lower()
            if not word.isalpha() or (len(word) == 1 and word not in "AILD") or not (is_shouted or word.istitle()):
                return word
            if lower in lower_case and word not in ("US", "IT"):
                restored = lower
            else:
                restored = names.get(lower) or usual_form(word)
            written.setdefault(restored, word)
            return restored

        return _WORD.sub(restore_word, text)

    def restore_run(run: re.Match[str]) -> str:
        # Three acronyms in a row are no shouting; a function word or a long word among them is.
        return restore(run[0]) if _is_shouting(run[0]) else run[0]

    restored_blocks = []
    for block, odd in zip(blocks, is_odd, strict=True):
        if odd:
            block = restore(block)
        elif has_shouting:
            block = _SHOUTED.sub(restore_run, block)
        restored_blocks.append(block)
    return restored_blocks, written


def _is_headline(block: str) -> bool:
    if len(block) > _LONGEST_HEADLINE or _LOWER_CASE_WORD.search(block):
        return False
    long_words = [word for word in block.split()[1:] if len(word) > 2 and word[0].isalpha()]
    capitalised = sum(word[0].isupper() for word in long_words)
    return capitalised > 0 and capitalised >= 0.6 * len(long_words)


def _is_shouting(run: str) -> bool:
    return re.search(r"[A-Z]{7}|\b(?:THE|AND|FOR|NOT|IS|TO|OF|MY|DO|LES?|LA|DE)\b", run) is not None
