"""The languages that have a module in `lang/`."""

from enricher.nlp.lang import de, en, es, fr, it, nl, pt, zh
from enricher.nlp.lang.base import Language, UnlistedLanguage

_ALL = (en.English(), fr.French(), de.German(), es.Spanish(), pt.Portuguese(), nl.Dutch(), it.Italian(), zh.Chinese())
LANGUAGES = {language.code: language for language in _ALL}
# These install themselves on first use.
BUILT_IN = ("en", "fr")
UNRECOGNISED = "un"


def get_language(code: str) -> Language:
    return LANGUAGES.get(code) or UnlistedLanguage(code)
