"""Find out from an index's mapping what it can be browsed by."""

from collections.abc import Mapping, Sequence
from itertools import count, takewhile

from enricher.index.cluster import Cluster
from enricher.index.keyword_field import KeywordField, field_types
from enricher.index.our_fields import OurFields
from enricher.search.dimensions import Dates, Dimension, Labels, Phrases, Topics
from enricher.search.facets import Facets
from enricher.search.patterns import Patterns
from enricher.search.words import TextSearch

# Each facet of names, with its field.
NAMES = {"person": "people", "organisation": "organisations", "place": "places"}
OUR_FACETS = ("topic", *NAMES, "phrase")
_TEXT = {"text", "match_only_text", "search_as_you_type"}
_KEYWORD = {"keyword", "constant_keyword"}


class Layout:
    def __init__(
        self,
        cluster: Cluster,
        index: str,
        facets: Facets,
        text_fields: Sequence[str],
        own_fields: Mapping[str, str],
        languages: Sequence[str],
    ) -> None:
        """`own_fields` are those of the user's to filter by, each under the name of its facet."""
        phrases = facets.phrase_field
        self._ours = OurFields(phrases.name).facets
        searched = [*text_fields, *(f"{name}.*" for name in text_fields), f"{phrases.name}.text"]
        searched += [phrases.name] * phrases.is_guessed
        own = [name for field in own_fields.values() for name in (field, f"{field}.keyword")]
        self._types = field_types(cluster, index, f"{self._ours}.*", *searched, *own)
        # Why a field of the user's gives no facet, by the facet's name.
        self.unusable: dict[str, str] = {}
        found = [
            self._topics(),
            *(
                Labels(name, field.capitalize(), self._keyword(f"{self._ours}.{field}"))
                for name, field in NAMES.items()
            ),
            Phrases("phrase", "Keyphrases", phrases, facets),
            *(self._own(name, field) for name, field in own_fields.items()),
        ]
        self.dimensions = {dimension.name: dimension for dimension in found if dimension}
        texts = [name for name, types in self._types.items() if types <= _TEXT]
        loose = [name for name in texts if name in searched or name.startswith(tuple(f"{f}." for f in text_fields))]
        self.text = TextSearch(searched, loose, [phrases.name], Patterns(languages))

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
