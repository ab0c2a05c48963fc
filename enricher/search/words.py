"""What a reader types into a search box: words, "exact phrases", OR, and NOT or a leading minus."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from enricher.index.cluster import Json
from enricher.search.variants import Variants, words_of

_TERM = re.compile(r'(-(?=[^\s\d-]))?(?:["“„]([^"“”]*)["“”]|(\S+))')
_ENGLISH = Variants()
# Each forgiven word is some hundreds of terms in each field.
_MOST_FORGIVEN_WORDS = 12


@dataclass(frozen=True)
class Term:
    text: str
    is_quoted: bool = False
    is_excluded: bool = False


def parse(typed: str) -> list[list[Term]]:
    """A document must meet one term of each list. An operator with nothing to act on is a word."""
    found = list(_TERM.finditer(typed))
    groups: list[list[Term]] = []
    excludes = joins = False
    for place, match in enumerate(found, 1):
        operator = match[0] if place < len(found) else None
        if operator == "NOT":
            excludes = True
        elif operator in ("OR", "AND") and groups:
            joins = operator == "OR"
        else:
            term = Term(match[3] or match[2], match[3] is None, excludes or bool(match[1]))
            # "NOT a OR b" means neither, as in speech.
            if joins and groups[-1][-1].is_excluded and not term.is_excluded:
                groups.append([Term(term.text, term.is_quoted, is_excluded=True)])
            elif joins:
                groups[-1].append(term)
            else:
                groups.append([term])
            excludes = joins = False
    return groups


def sought_in(typed: str) -> list[str]:
    """The words and phrases that a matching document may hold."""
    return [term.text for group in parse(typed) for term in group if not term.is_excluded]


@dataclass(frozen=True)
class TextSearch:
    # Asked through their own analysers.
    fields: Sequence[str]
    # Also asked for the other ways to write a word: fields of text, and of lower-case labels.
    loose_fields: Sequence[str] = ()
    label_fields: Sequence[str] = ()
    variants: Variants = _ENGLISH

    @property
    def unforgiving(self) -> "TextSearch":
        return TextSearch(self.fields)

    def plain_query(self, typed: str) -> Json:
        """For all the words, as the user's analysers read them."""
        return self._match(typed, "cross_fields") if typed.strip() else {"match_all": {}}

    def query(self, typed: str) -> Json:
        if self.loose_fields and len(words_of(typed)) > _MOST_FORGIVEN_WORDS:
            return self.unforgiving.query(typed)
        groups = parse(typed)
        plain = [terms[0].text for terms in groups if terms == [Term(terms[0].text)]]
        others = [terms for terms in groups if terms != [Term(terms[0].text)]]
        clauses = [_any([self._term(term) for term in terms]) for terms in others]
        return {"bool": {"must": clauses + ([self._words(" ".join(plain))] if plain else [])}}

    def _term(self, term: Term) -> Json:
        if term.is_quoted:
            straight = term.text.replace("’", "'")
            query = _any([self._match(text, "phrase") for text in sorted({straight, straight.replace("'", "’")})])
        else:
            query = self._words(term.text)
        return {"bool": {"must_not": query}} if term.is_excluded else query

    def _words(self, text: str) -> Json:
        """What the user's analysers find comes first. They alone know which words are too common to be indexed."""
        exact, words = self._match(text, "cross_fields"), words_of(text)
        if not (words and self.loose_fields):
            return exact
        return _any([exact, {"bool": {"filter": [self._loosely(words, place) for place in range(len(words))]}}])

    def _loosely(self, words: list[str], place: int) -> Json:
        word = words[place]
        # "bush fire" finds "bushfire".
        joined = ["".join(words[start : start + 2]) for start in (place - 1, place) if 0 <= start < len(words) - 1]
        tokens = sorted(self.variants.tokens(word).union(*map(self.variants.spellings, joined)))
        terms = dict.fromkeys(self.loose_fields, tokens)
        terms |= dict.fromkeys(self.label_fields, sorted(self.variants.whole_labels(word)))
        return _any([self._match(word, "cross_fields"), *({"terms": {name: some}} for name, some in terms.items())])

    def _match(self, text: str, kind: str) -> Json:
        return {"multi_match": {"query": text, "fields": self.fields, "type": kind, "operator": "and", "lenient": True}}


def _any(clauses: list[Json]) -> Json:
    return {"bool": {"should": clauses}}
