"""The one place that turns a plural into its singular: for labels, for rules and for highlighting."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from enricher.nlp.lang.base import Language

_SHORTEST_PART = 4
# A word that the table lacks is a plural only by its look, and these endings are a singular's.
_SINGULAR_ENDINGS = ("ss", "is", "us", "os", "as")


class Inflection:
    def __init__(
        self,
        language: Language,
        singulars: Mapping[str, str],
        spellings: Mapping[str, str],
        ordinary: Iterable[str],
        from_names: Iterable[str],
    ) -> None:
        self.language = language
        # Each sure plural with its singular, and with itself each word that only looks like a plural.
        self._singulars = dict(singulars)
        for word in language.not_plurals:
            self._singulars[word] = word
        # Each British spelling with its American one.
        self._spellings = spellings
        self._british = {american: british for british, american in spellings.items()}
        # The words that a dictionary has in lower case, as it has "bank" and not "England".
        self.ordinary_words = frozenset(ordinary)
        # Those of them that take a capital as adjectives: "italian", "islamic".
        self.from_names = frozenset(from_names)
        self._adds_s = ("s", "") in language.plural_endings

    def singular(self, word: str) -> str:
        """The word's true singular in lower case or, where we are not sure of one, the word itself."""
        lower = word.lower()
        if len(word) > 2 and word[-1] == "s" and word[:-1].isupper():
            return lower[:-1]
        if word in self.language.names_in_s or (word.isupper() and len(word) < 6):
            return lower
        front, hyphen, last = lower.rpartition("-")
        return front + hyphen + self._singulars.get(last, last)

    def key(self, word: str, singular: str) -> str:
        """Equal for a word's variants in case, number, hyphenation and national spelling. It is never shown."""
        if singular[-1:] == "s" and self._looks_plural(word, singular):
            singular = singular[:-1]
        if "-" in singular:
            return "".join([self._spellings.get(part, part) for part in singular.split("-")])
        return self._spellings.get(singular, singular)

    def phrase_key(self, phrase: str) -> str:
        return "".join([self.key(word, self.singular(word)) for word in phrase.replace("-", " ").split()])

    def american_form(self, word: str) -> str | None:
        """For a word in lower case that has both a British and an American spelling, the second."""
        if word in self._spellings:
            return self._spellings[word]
        return word if word in self._british else None

    def forms(self, word: str) -> set[str]:
        """The word in lower case, in either number and either national spelling."""
        singular = self.singular(word)
        key = self.key(word, singular)
        singulars = {singular, key, self._british.get(key, key)}
        plurals = {self._plurals.get(form, form + "s") for form in singulars}
        return {word.lower(), *singulars, *plurals}

    def listed_words(self) -> Iterator[tuple[str, str]]:
        """Each with its key. Any other word has its own spelling as its key, or is one of these with an "s"."""
        for word, singular in self._singulars.items():
            yield word, self._spellings.get(singular, singular)
        yield from self._spellings.items()

    @cached_property
    def _plurals(self) -> dict[str, str]:
        plurals: dict[str, str] = {}
        for plural, singular in self._singulars.items():
            if plural != singular:
                plurals.setdefault(singular, plural)
        return plurals

    def _looks_plural(self, word: str, lower: str) -> bool:
        """The doubtful "tablespaces" shares a key with "tablespace". The name "Williams" keeps its own."""
        last = lower.rpartition("-")[2]
        is_unknown = last not in self._singulars and len(last) > _SHORTEST_PART and last.isalpha()
        return self._adds_s and is_unknown and word[-1] == "s" and not last.endswith(_SINGULAR_ENDINGS)
