"""Find a document's labels in its text, which may write them otherwise: plural, hyphenated, or as an acronym."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice
from typing import NamedTuple

from enricher.nlp.acronyms import acronyms_of_label
from enricher.nlp.folding import fold
from enricher.rules.rules import Rules, loose_key

# Chinese has no spaces, so each of its characters counts as a word.
_WORD = re.compile(r"[\u3400-\u9fff]|(?:[^\W_\u3400-\u9fff][\u0300-\u036f]*)+[+#]*")
_WITHIN_A_PHRASE = re.compile(r"[-‐‑–'’./&_]?|['’]? | & ")
_TITLES = tuple(title + end for title in ("Mr", "Mrs", "Ms", "Dr") for end in (" ", ". "))
_LONGEST_PHRASE = 12
_LONGEST_MERGED_PHRASE = 4


class Mention(NamedTuple):
    start: int
    end: int
    label: str


class Highlighter:
    def __init__(
        self, labels: Sequence[str], language: str | None, rules: Rules | None = None, document: Sequence[str] = ()
    ) -> None:
        """`document` is the whole text, which shows whether a surname is one person's alone."""
        self._document = document
        self._language = language
        self._rules = rules if rules and rules.ids else None
        self._labels = {self._key(label): label for label in reversed(labels)}
        self._starts = {key[:length] for key in self._labels for length in range(1, len(key) + 1)}
        self._acronyms: dict[str, str] = {}
        for label in labels:
            for acronym in acronyms_of_label(label):
                if len(acronym) > 1:
                    self._acronyms.setdefault(acronym.upper(), label)
        # After "Mr", a text may give only the surname of a label's full name.
        names = (label for label in reversed(labels) if label.istitle() and " " in label)
        self._surnames = {name.rpartition(" ")[2]: name for name in names}
        self._is_owner = cache(self._owns_surname)

    def mentions(self, text: str) -> Iterator[Mention]:
        """In order and without overlaps; the longest wins."""
        if not self._labels:
            return
        done = 0
        for word in _WORD.finditer(text):
            written = word[0]
            if word.start() < done or not self._may_start(written):
                continue
            words = list(islice(_WORD.finditer(text, word.start()), _LONGEST_PHRASE))
            if mention := max(self._starting_at(text, words), default=None):
                done = mention.end
                yield mention
            elif label := self._acronyms.get(written.removesuffix("s")) or self._by_surname(text, word):
                yield Mention(word.start(), word.end(), label)

    def _may_start(self, word: str) -> bool:
        """Most words are ruled out here, which is much of an answer's time."""
        if _word_key(word, self._language) in self._starts:
            return True
        if word in self._surnames or word.removesuffix("s") in self._acronyms:
            return True
        return self._rules is not None and self._rules.may_start_with(word, self._language or "en")

    def _starting_at(self, text: str, words: list[re.Match[str]]) -> Iterator[Mention]:
        start, end, key = words[0].start(), words[0].start(), ""
        for length, word in enumerate(words, 1):
            if not _WITHIN_A_PHRASE.fullmatch(text, end, word.start()):
                return
            key, end = key + _word_key(word[0], self._language), word.end()
            written, label = text[start:end], self._labels.get(key)
            may_be_merged = self._rules is not None and length <= _LONGEST_MERGED_PHRASE
            if (
                label is None
                and may_be_merged
                and self._rules
                and (rule := self._rules.changing(written, self._language))
            ):
                label = self._labels.get(self._key(rule.label or ""))
            # "US" is not "us".
            if label and not (label.isupper() and written.islower() and len(label) < 4):
                yield Mention(start, end, label)
            if key not in self._starts and not may_be_merged:
                return

    def _by_surname(self, text: str, word: re.Match[str]) -> str | None:
        name = self._surnames.get(word[0])
        return name if name and text.endswith(_TITLES, 0, word.start()) and self._is_owner(name) else None

    def _owns_surname(self, name: str) -> bool:
        """Whether the document puts only this name's own words before its surname, and one kind of title."""
        *given, surname = name.split()
        before = re.compile(rf"\b(\w{{2,3}}(?=\.)|\w{{2,30}}+(?= ))\.? {re.escape(surname)}\b")
        words = {word for text in self._document if surname in text for word in before.findall(text) if word.istitle()}
        titles = {word for word in words if f"{word} " in _TITLES}
        return words <= {*given, *titles} and not ("Mr" in titles and titles & {"Mrs", "Ms"})

    def _key(self, phrase: str) -> str:
        return "".join(_word_key(word, self._language) for word in _WORD.findall(phrase))


@lru_cache(maxsize=20_000)
def _word_key(word: str, code: str | None) -> str:
    """Alike for a singular and its plural."""
    return fold(loose_key(word.lower(), code))
