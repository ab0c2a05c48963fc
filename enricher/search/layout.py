"""Find out from an index's mapping what it can be browsed by."""

from collections.abc import Mapping, Sequence
from itertools import count, takewhile

from enricher.index.keyword_field import KeywordField
from enricher.index.our_fields import OurFields
from enricher.search.dimensions import Dates, Dimension, Labels, Phrases, Topics
from enricher.search.searcher import Searcher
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
    ) -> None:
        """`own_fields` are those of the user's to filter by, each under the name of its facet."""
        phrases, own_fields = searcher.phrase_field, own_fields or {}
        self._ours = OurFields(phrases.name).facets
        searched = [*text_fields, *(f"{name}.*" for name in text_fields), f"{phrases.name}.text"]
        searched += [phrases.name] * phrases.is_guessed
        own = [name for field in own_fields.values() for name in (field, f"{field}.keyword")]
        self._types = searcher.field_types(f"{self._ours}.*", *searched, *own)
        # Why a field of the user's gives no facet, by the facet's name.
        self.unusable: dict[str, str] = {}
        found = [
            self._topics(),
            *(
                Labels(name, field.capitalize(), self._keyword(f"{self._ours}.{field}"))
                for name, field in NAMES.items()
            ),
            Phrases("phrase", "Keyphrases", phrases, searcher),
            *(self._own(name, field) for name, field in own_fields.items()),
        ]
        self.dimensions = {dimension.name: dimension for dimension in found if dimension}
        texts = [name for name, types in self._types.items() if types <= _TEXT]
        loose = [name for name in texts if name in searched or name.startswith(tuple(f"{f}." for f in text_fields))]
        self.text = TextSearch(searched, loose, [phrases.name], Variants(languages))

    def _keyword(self, name: str) -> KeywordField:
        return KeywordField(name, self._types.get(name, set()))

    def _topics(self) -> Topics:
        levels = takewhile(self._types.__contains__, (f"{self._ours}.tree.lvl{depth}" for depth in count()))
        return Topics("topic", "Topics", self._keyword(f"{self._ours}.topics"), list(map(self._keyword, levels)))

    def _own(self, name: str, field: str) -> Dimension | None:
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
