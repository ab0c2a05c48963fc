"""What a language must say of itself, with defaults that suit a language that we know nothing of."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def pairs(text: str) -> tuple[tuple[str, str], ...]:
    """Read "ies>y s>" as (("ies", "y"), ("s", ""))."""
    result = []
    for pair in text.split():
        left, _, right = pair.rpartition(">")
        result.append((left, right))
    return tuple(result)


class Language:
    # The ISO 639-1 code.
    code: str
    name: str

    # Models

    spacy_model: str = ""
    # Whether its model installs itself on first use, which only a permissive licence allows.
    installs_itself: bool = False
    # A Snowball stemmer's name.
    stemmer: str | None = None
    # Where the literature evaluates with another stemmer than ours.
    evaluation_stemmer: str | None = None
    # If the model's tags are not Universal Dependencies': the treebank's tags for each `Tag`.
    treebank_tags: Mapping[int, str] = {}
    # Whether word vectors come from the sentence encoder, and not from the spaCy model.
    has_encoder_vectors: bool = False
    # Whether `entities/span_classifier.py` was trained for it.
    has_span_classifier: bool = False
    # A lower limit on a document's length than the extractor's own.
    max_characters: int | None = None

    # Tokenisation

    word_separator: str = " "
    # Splits a word in two: an elided article from its noun, or a noun from its possessive.
    clitics: str | None = None
    # Particles that are written as the end of a noun, the longest first.
    suffixed_particles: tuple[str, ...] = ()
    abbreviations: frozenset[str] = frozenset()
    # A gender-inclusive ending, whose punctuation does not end the word.
    gender_mark: re.Pattern[str] | None = None
    # Whether the tagger is shown only the last part of a hyphenated word.
    tags_last_part: bool = False

    # Syntax

    # The phrases that may be candidates, as `grammar.role_pattern` reads them.
    grammar: str = "adjective* [noun name]+"
    adjectives_follow: bool = False
    # Whether two words side by side make a compound, as "heat pump" does.
    has_open_compounds: bool = False
    # The prepositions that may stand inside a phrase.
    linkers: frozenset[str] = frozenset()
    # A term that loses one of these words says the opposite: "no fly zone", "gluten free bread".
    negators: frozenset[str] = frozenset()
    negating_suffixes: frozenset[str] = frozenset()
    # Endings of the nouns for which "recognition of speech" means "speech recognition".
    nominalisation_endings: tuple[str, ...] = ()
    capitalises_nouns: bool = False
    # Whether a proper name of one word may follow an article, as in "la France".
    names_take_articles: bool = True

    # With no tagger, the ending of a word's lemma shows its part of speech.
    verb_endings: tuple[str, ...] = ()
    adjective_endings: tuple[str, ...] = ()
    adverb_endings: tuple[str, ...] = ()

    # Morphology

    # Endings of a plural with those of its singular. A lemma table says which, if any, fits a word.
    plural_endings: tuple[tuple[str, str], ...] = ()
    # Plurals that no ending explains, or that the table takes for forms of a verb.
    irregular_plurals: tuple[tuple[str, str], ...] = ()
    # Nouns that have no singular, or mean something else in it.
    not_plurals: frozenset[str] = frozenset()
    false_plural: re.Pattern[str] | None = None
    # Plurals that are usually written with a capital, as names, though their singular is not.
    names_in_s: frozenset[str] = frozenset()
    # Where case or gender changes a word too, its stem tells variants apart, and only a lone noun is made singular.
    is_richly_inflected: bool = False
    # Whether it has few enough word forms to keep the plurals that the frequency list lacks.
    keeps_rare_plurals: bool = False
    # Matches the adjectives that take a capital since they come from a name.
    proper_adjective: re.Pattern[str] | None = None

    # Stoplists, with nouns in the singular

    # Words on spaCy's stop list that make good phrases, as in "side effect".
    not_stop_words: frozenset[str] = frozenset()
    # A phrase made of these alone is never a candidate: "result" is none, but "election result" is.
    generic_words: frozenset[str] = frozenset()
    # As adjectives, these only pad a phrase: "new approach", "various tools".
    filler_adjectives: frozenset[str] = frozenset()
    # Dates, amounts and forms of address. Taggers call them nouns, and they stick to the phrase beside them.
    date_and_amount_words: frozenset[str] = frozenset()
    # After a number, these say how much, and not what.
    units: frozenset[str] = frozenset()
    # These can be part of a keyphrase, and in one document even be one. But nobody browses a collection by them.
    vague_nouns: frozenset[str] = frozenset()
    vague_adjectives: frozenset[str] = frozenset()

    # Gazetteers

    # What people are called by their office or trade. Not "queen" or "pope", which are part of a name.
    titles: frozenset[str] = frozenset()
    # For each facet, the head nouns by which a named entity states its type.
    name_heads: Mapping[str, frozenset[str]] = {}
    # Countries and unions of them that are mostly written by their initials, with no long form in sight.
    short_names: Mapping[str, str] = {}

    @cached_property
    def vague_modifiers(self) -> frozenset[str]:
        return self.filler_adjectives | self.vague_adjectives

    @cached_property
    def vague_words(self) -> frozenset[str]:
        """All the words that name no topic in any collection."""
        return self.generic_words | self.vague_nouns | self.vague_modifiers

    def join_multiword_expressions(self, block: str) -> str:
        """Rewrite the expressions of several words that must become one token."""
        return block

    def is_mostly_verb(self, lower: str, zipf: Mapping[str, float]) -> bool:
        """Whether word frequencies show that a form is more often a verb than a noun or adjective."""
        return False

    def tag_by_spelling(self, word: str) -> int | None:
        """With no tagger and no lemma table, the `Tag` that a word's own spelling shows, if any."""
        return None

    def spelling_variants(self, words: Iterable[str], zipf: Mapping[str, float]) -> Iterable[tuple[str, str]]:
        """Those of the words that are regional spellings, each with the spelling that its key uses."""
        return ()
