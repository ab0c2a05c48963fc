"""Make a language's table of plurals from simplemma's lemmas. Nothing is downloaded."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

import wordfreq
from breame.data.spelling_constants import BRITISH_ENGLISH_SPELLINGS
from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from enricher.nlp.lang.base import Language

# On the Zipf scale. A plural that is six times as common as its singular may be a word of its own, as "tongs" is.
_PLURAL_LEAD = 0.8
_ANOTHER_WORD_LEAD = 1.3
# The least Zipf frequency is about 1, so a word that the list lacks may be nearly that common.
_UNLISTED_ZIPF = 1.0
_SHORTEST_PLURAL = 4
# "Phonetics" is not several of a "phonetic".
_SCIENCE = re.compile(r".{6,}ics$")
# How English makes an adjective of a place or a person. The dictionary has "Italian" in both cases, like "Brown".
_FROM_A_NAME = re.compile(r".{2,}(?:an|ese|ish|i|ic|ch|ek|iss)$")
# Other languages have too many forms to keep those that nobody writes.
_MOST_WORDS = 300_000
_MOST_ORDINARY_WORDS = 60_000


def build_inflection_table(folder: Path, language: Language) -> None:
    lemmas = DefaultDictionaryFactory(cache_max_size=0).get_dictionary(language.code) if language.plural_endings else {}
    zipf = wordfreq_zipf(language.code, "best")
    singulars = dict(_singulars(language, lemmas, zipf))
    ordinary = [word for word in list(zipf)[:_MOST_ORDINARY_WORDS] if lemmas.get(word, "").islower()]
    from_names = [word for word in ordinary if _FROM_A_NAME.match(word) and lemmas.get(word.title(), "").istitle()]
    table = {
        "singulars": singulars,
        "spellings": dict(_spellings(singulars, zipf)) if language.code == "en" else {},
        "ordinary": ordinary,
        "from_names": from_names if language.code == "en" else [],
    }
    (folder / "inflection.json").write_text(json.dumps(table), encoding="utf-8")


def _singulars(language: Language, lemmas: Mapping[str, str], zipf: Mapping[str, float]) -> Iterator[tuple[str, str]]:
    words = [*list(zipf)[:_MOST_WORDS], *(word for word in lemmas if language.code == "en" and word.islower())]
    endings = tuple(plural for plural, _ in language.plural_endings)
    for word in words:
        if not word.endswith(endings) or not word.isalpha():
            continue
        singular = _singular(word, language, lemmas, zipf)
        is_doubtful = zipf.get(word, 0) - zipf.get(singular or "", _UNLISTED_ZIPF) > _PLURAL_LEAD or _SCIENCE.match(
            word
        )
        if singular and not is_doubtful:
            yield word, singular
        elif not singular and word.endswith("s") and (word in lemmas or word.capitalize() in lemmas):
            yield word, word
    yield from language.irregular_plurals


def _singular(word: str, language: Language, lemmas: Mapping[str, str], zipf: Mapping[str, float]) -> str | None:
    """The form that a plural ending gives, if the table has both as forms of one word. It knows no word classes."""

    def lemma_of(form: str) -> str:
        return lemmas.get(form.capitalize() if language.capitalises_nouns else form, "").lower()

    lemma = lemma_of(word)
    if lemma in ("", word) or len(word) < _SHORTEST_PLURAL:
        return None
    if language.capitalises_nouns:
        return lemma if len(lemma) < len(word) and lemmas[word.capitalize()].istitle() else None
    forms = [word.removesuffix(plural) + one for plural, one in language.plural_endings if word.endswith(plural)]
    if language.adjectives_follow:
        # An adjective's lemma is its masculine, which is not the singular of its feminine.
        # And either form may have gone to a verb: "taxes" to "taxer", and "liée" to "lier" but "liées" to "lié".
        family = {lemma, lemma_of(lemma)} - {""}
        related = (form for form in forms if not family.isdisjoint([form, lemma_of(form), lemma_of(lemma_of(form))]))
        return next(related, None) or next(
            (form for form in forms if lemma_of(form) == form and word == f"{form}s"), None
        )
    if lemma not in forms:
        return None
    # The table has one lemma for a form, so "skies" may have gone to "ski", and "curries" to "currie".
    rivals = [
        form for form in forms if lemma_of(form) == form and form.endswith(("e", "y", "sis")) and form[-2:] != "fe"
    ]
    return max([lemma, *rivals], key=lambda form: zipf.get(form, 0))


def _spellings(singulars: Mapping[str, str], zipf: Mapping[str, float]) -> Iterator[tuple[str, str]]:
    """Without the British words that are spelt like a far commoner word in America, as "storey" is like "story"."""
    for british, american in BRITISH_ENGLISH_SPELLINGS.items():
        is_rare = zipf.get(american, 0) - zipf.get(british, 0) > _ANOTHER_WORD_LEAD
        is_another_word = is_rare and british.replace("s", "z") != american.replace("s", "z")
        if singulars.get(british, british) == british and american.isalpha() and not is_another_word:
            yield british, american


def wordfreq_zipf(code: str, size: str) -> dict[str, float]:
    """Words by how common they are, commonest first: log10 of their count in a billion words."""
    bins = wordfreq.read_cBpack(wordfreq.available_languages(size)[code])
    return {word: 9 - centibels / 100 for centibels, words in enumerate(bins) for word in words}
