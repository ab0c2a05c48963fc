"""What a reader types into a search box: words, "exact phrases", OR, and NOT or a leading minus."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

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
    # By the path of a `nested` field, the text fields in it.
    nested: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # Of topics and names, which match only as a whole.
    tag_fields: Sequence[str] = ()

    @property
    def unforgiving(self) -> "TextSearch":
        return TextSearch(self.fields, nested=self.nested)

    def plain_query(self, typed: str) -> Json:
        """For all the words, as the user's analysers read them."""
        return self._all_words(typed) if typed.strip() else {"match_all": {}}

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
        exact, words = self._all_words(text), words_of(text)
        if not (words and self.loose_fields):
            return exact
        loose = {"bool": {"filter": [self._loosely(words, place) for place in range(len(words))]}}
        # A document may have the place "United States", and say only "US".
        tags = self._as_tags(text)
        return _any([exact, loose, *({"terms": {name: tags}} for name in self.tag_fields)])

    def _as_tags(self, text: str) -> list[str]:
        """In any case, and with the last word in either number."""
        start, space, last = text.rpartition(" ")
        tags = set()
        for ending in {last, *self.variants.forms(last.lower())}:
            tag = start + space + ending
            tags.update([tag, tag.lower(), tag.title(), tag.capitalize(), tag.upper()])
        return sorted(tags)

    def _all_words(self, text: str) -> Json:
        together = self._match(text, "cross_fields")
        if not self.nested or len(text.split()) < 2:
            return together
        # The engine keeps each nested object as a document of its own, and the words may be spread among them.
        return _any([together, {"bool": {"must": [self._match(word, "cross_fields") for word in text.split()]}}])

    def _loosely(self, words: list[str], place: int) -> Json:
        word = words[place]
        # "bush fire" finds "bushfire".
        joined = ["".join(words[start : start + 2]) for start in (place - 1, place) if 0 <= start < len(words) - 1]
        tokens = sorted(self.variants.tokens(word).union(*map(self.variants.spellings, joined)))
        labels = sorted(self.variants.whole_labels(word))
        in_texts = self._anywhere(self.loose_fields, lambda names: _any([{"terms": {name: tokens}} for name in names]))
        in_labels = [{"terms": {name: labels}} for name in self.label_fields]
        return _any([self._match(word, "cross_fields"), in_texts, *in_labels])

    def _match(self, text: str, kind: str) -> Json:
        options = {"query": text, "type": kind, "operator": "and", "lenient": True}
        return self._anywhere(self.fields, lambda fields: {"multi_match": options | {"fields": fields}})

    def _anywhere(self, fields: Sequence[str], query_on: Callable[[Sequence[str]], Json]) -> Json:
        """The query on the document's own fields, or on those of any of its nested objects."""
        clauses = [
            {"nested": {"path": path, "query": query_on(inner), "score_mode": "max", "ignore_unmapped": True}}
            for path, inner in self.nested.items()
        ]
        return _any([query_on(fields), *clauses]) if clauses else query_on(fields)


def _any(clauses: list[Json]) -> Json:
    return {"bool": {"should": clauses}}
