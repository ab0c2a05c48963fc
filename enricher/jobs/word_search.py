"""Find the documents whose text has a phrase's words, in any form that extraction takes for them, with no wildcard."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache

import Stemmer

from enricher import models
from enricher.index.bulk import in_groups
from enricher.index.cluster import Cluster, Json, path_of
from enricher.index.term_search import can_search_words
from enricher.nlp.languages import get_language

_WORD = re.compile(r"[^\s-]*\w[^\s-]*")
_MOST_FORMS = 12
# The words of one stem start alike.
_COMMON_START = 2
# Of the 1,024 that a query may have.
_MOST_CLAUSES = 500
# The engines analyse at most 10,000 tokens at once.
_WORDS_AT_ONCE = 500


class WordForms:
    """It needs no language model, which a watcher may lack."""

    def __init__(self, phrases: Collection[str], languages: Sequence[str]) -> None:
        words = {word for phrase in phrases for word in _WORD.findall(phrase.lower())}
        self._forms: dict[str, dict[str, None]] = {word: {word: None} for word in words}
        self._ranks: dict[str, int] = {}
        for code in languages:
            self._add_language(code)

    def of(self, phrase: str) -> list[list[str]]:
        """The forms of each of its words, with the rarest word first."""
        words = sorted(_WORD.findall(phrase.lower()), key=lambda word: -self._ranks.get(word, 10**9))
        return [list(self._forms[word]) for word in words]

    def _add_language(self, code: str) -> None:
        import wordfreq

        inflection = models.open_inflection(code)
        algorithm = get_language(code).stemmer
        stem = Stemmer.Stemmer(algorithm, 0).stemWord if algorithm else str
        by_stem = defaultdict(list)
        for word, forms in self._forms.items():
            forms.update(dict.fromkeys(sorted(inflection.forms(word))))
            by_stem[stem(inflection.phrase_key(word))].append(word)
        starts = {word[:_COMMON_START] for word in self._forms}
        file = wordfreq.available_languages().get(code)
        # The commonest come first.
        for rank, band in enumerate(wordfreq.read_cBpack(file) if file else ()):
            for listed in band:
                if listed[:_COMMON_START] not in starts:
                    continue
                if listed in self._forms:
                    self._ranks[listed] = min(rank, self._ranks.get(listed, rank))
                for word in by_stem.get(stem(listed), ()):
                    if len(self._forms[word]) < _MOST_FORMS:
                        self._forms[word][listed] = None


def having_words(phrases: Sequence[str], fields: Sequence[str], languages: Sequence[str]) -> Json:
    """For a few phrases, through the fields' own analysers. The phrases that do not fit into a query are left out."""
    word_forms = WordForms(phrases, languages)
    clauses: list[Json] = []
    room = _MOST_CLAUSES
    for phrase in phrases:
        words = word_forms.of(phrase)[:2]
        room -= len(fields) * sum(map(len, words))
        if room < 0 and clauses:
            break
        each = [{"multi_match": {"query": " ".join(forms), "fields": fields, "lenient": True}} for forms in words]
        clauses.append({"bool": {"filter": each}})
    return {"bool": {"should": clauses, "minimum_should_match": 1}}


@lru_cache(maxsize=2)
def searched_words(phrases: frozenset[str], languages: tuple[str, ...]) -> list[str]:
    """A text that has one of the phrases has one of these."""
    word_forms = WordForms(phrases, languages)
    words = set()
    for phrase in phrases:
        for forms in word_forms.of(phrase)[:1]:
            words.update(forms)
        # "Heat pump" may be written as one word.
        words.add("".join(_WORD.findall(phrase.lower())))
    return sorted(words)


def indexed_terms(
    cluster: Cluster, index: str, fields: Sequence[str], words: Sequence[str]
) -> dict[str, set[str]] | None:
    """By field, what one index holds for these words. None unless a search can find the words of every field."""
    if not can_search_words(cluster, index, fields):
        return None
    terms: dict[str, set[str]] = {}
    for field in fields:
        terms[field] = set()
        for some in in_groups(words, lambda _: 1, _WORDS_AT_ONCE):
            reply = cluster.request("POST", path_of(index, "_analyze"), {"field": field, "text": " ".join(some)})
            terms[field].update(token["token"] for token in reply["tokens"])
        # An analyser may drop words, or keep a whole value as one term.
        if not terms[field] or any(" " in term for term in terms[field]):
            return None
    return terms
