"""Find out from an index's mapping what it can be browsed by."""

from collections.abc import Mapping, Sequence
from itertools import count, takewhile

from enricher.index.keyword_field import KeywordField
from enricher.index.our_fields import OurFields
from enricher.search.dimensions import Dates, Dimension, Labels, Languages, Phrases, Topics
from enricher.search.finder import Finder
from enricher.search.searcher import Searcher
from enricher.search.synonyms import Synonyms
from enricher.search.variants import Variants
from enricher.search.words import TextSearch

# Each facet of names, with its field.
NAMES = {"person": "people", "organisation": "organisations", "place": "places"}
OUR_FACETS = ("topic", *NAMES, "phrase")
_TEXT = {"text", "match_only_text", "search_as_you_type"}
_KEYWORD = {"keyword", "constant_keyword"}


class Layout:
    def __init__(
        self,
        searcher: Searcher,
        text_fields: Sequence[str],
        own_fields: Mapping[str, str] | None = None,
        languages: Sequence[str] = (),
        synonyms: Synonyms | None = None,
    ) -> None:
        """`own_fields` are those of the user's to filter by, each under the name of its facet."""
        phrases, own_fields = searcher.phrase_field, own_fields or {}
        self._ours = OurFields(phrases.name).facets
        self._language = f"{OurFields(phrases.name).meta}.language"
        words = f"{phrases.name}.text"
        searched = [*text_fields, *(f"{name}.*" for name in text_fields), words]
        searched += [phrases.name] * phrases.is_guessed
        own = [name for field in own_fields.values() for name in (field, f"{field}.keyword")]
        self._types = searcher.field_types(f"{self._ours}.*", f"{self._language}_key", *searched, *own)
        # Why a field of the user's gives no facet, by the facet's name.
        self.unusable: dict[str, str] = {}
        found = [
            self._topics(synonyms or Synonyms()),
            *(
                Labels(name, field.capitalize(), self._keyword(f"{self._ours}.{field}"))
                for name, field in NAMES.items()
            ),
            Phrases("phrase", "Keyphrases", phrases, words if words in self._types else None),
            *(self._own(name, field) for name, field in own_fields.items()),
        ]
        self.dimensions = {dimension.name: dimension for dimension in found if dimension}
        texts = [name for name, types in self._types.items() if types <= _TEXT]
        loose = [name for name in texts if name in searched or name.startswith(tuple(f"{f}." for f in text_fields))]
        tags = [f"{self._ours}.{name}" for name in ("topics", *NAMES.values())]
        tags = [name for name in tags if self._types.get(name) == {"keyword"}]
        self.text = TextSearch(searched, loose, [phrases.name], Variants(languages), self._by_nested_path(loose), tags)
        self.finder = Finder(searcher, self.text.variants)

    def _by_nested_path(self, fields: Sequence[str]) -> dict[str, list[str]]:
        """Each field under the innermost nested field around it, if there is one."""
        paths = sorted((name for name, types in self._types.items() if types == {"nested"}), key=len, reverse=True)
        nested: dict[str, list[str]] = {}
        for name in fields:
            if path := next((path for path in paths if name.startswith(f"{path}.")), None):
                nested.setdefault(path, []).append(name)
        return nested

    def _keyword(self, name: str) -> KeywordField:
        return KeywordField(name, self._types.get(name, set()))

    def _topics(self, synonyms: Synonyms) -> Topics:
        paths = takewhile(self._types.__contains__, (f"{self._ours}.tree.lvl{depth}" for depth in count()))
        levels = list(map(self._keyword, paths))
        return Topics("topic", "Topics", self._keyword(f"{self._ours}.topics"), levels, synonyms)

    def _own(self, name: str, field: str) -> Dimension | None:
        if field == self._language:
            return Languages(name, "Language", self._keyword(f"{field}_key"))
        types, title = self._types.get(field), field.removesuffix(".keyword").replace("_", " ").capitalize()
        if not types:
            self.unusable[name] = f"`{field}` cannot be filtered by, since the index has no such field"
        elif types <= {"date", "date_nanos"}:
            return Dates(name, title, field)
        elif types <= _KEYWORD or (types <= {"text", *_KEYWORD} and f"{field}.keyword" in self._types):
            return Labels(name, title, self._keyword(field))
        else:
            kinds = " and ".join(sorted(types))
            self.unusable[name] = f"`{field}` cannot be filtered by, since it is {kinds}, and not a keyword or a date"
        return None
