"""The languages that we know something of."""

from functools import lru_cache

from enricher.nlp.lang import de, en, es, fr, it, ja, ko, nl, pt, zh
from enricher.nlp.lang.base import Language
from enricher.nlp.lang.others import OtherLanguage, other_languages

_TAGGED = (
    en.English(),
    fr.French(),
    de.German(),
    es.Spanish(),
    pt.Portuguese(),
    nl.Dutch(),
    it.Italian(),
    zh.Chinese(),
)
# Those that have a model, with a tagger.
LANGUAGES = {language.code: language for language in _TAGGED}
UNTAGGED = {language.code: language for language in (ja.Japanese(), ko.Korean(), *other_languages())}
# Workers install these when they start.
BUILT_IN = ("en", "fr")


@lru_cache(maxsize=1000)
def get_language(code: str) -> Language:
    return LANGUAGES.get(code) or UNTAGGED.get(code) or OtherLanguage(code)
