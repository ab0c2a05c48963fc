"""Make a language's table of plurals from simplemma's lemmas. Nothing is downloaded."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from enricher.models.word_lists import wordfreq_zipf
from enricher.nlp.folding import fold
from enricher.nlp.lang.base import Language

# On the Zipf scale. A plural that is six times as common as its singular may be a word of its own, as "tongs" is.
_PLURAL_LEAD = 0.8
_ANOTHER_WORD_LEAD = 1.3
# The least Zipf frequency is about 1, so a word that the list lacks may be nearly that common.
_UNLISTED_ZIPF = 1.0
_SHORTEST_PLURAL = 4
_TOO_LONG_FOR_CHANCE = 9
# Other languages have too many forms to keep those that nobody writes.
_MOST_WORDS = 300_000
_MOST_ORDINARY_WORDS = 60_000


def build_inflection_table(folder: Path, language: Language) -> None:
    lemmas: Mapping[str, str] = {}
    if language.plural_endings:
        lemmas = DefaultDictionaryFactory(cache_max_size=0).get_dictionary(language.code)
    zipf = wordfreq_zipf(language.code, "best")
    singulars = dict(_singulars(language, lemmas, zipf))
    ordinary = [word for word in list(zipf)[:_MOST_ORDINARY_WORDS] if lemmas.get(word, "").islower()]
    from_names = []
    if language.proper_adjective:
        for word in filter(language.proper_adjective.match, ordinary):
            if lemmas.get(word.title(), "").istitle():
                from_names.append(word)
    table = {
        "singulars": singulars,
        "spellings": dict(_spellings(language, lemmas, singulars, zipf)),
        "ordinary": ordinary,
        "from_names": from_names,
    }
    (folder / "inflection.json").write_text(json.dumps(table), encoding="utf-8")


def _singulars(language: Language, lemmas: Mapping[str, str], zipf: Mapping[str, float]) -> Iterator[tuple[str, str]]:
    words = list(zipf)[:_MOST_WORDS]
    if language.keeps_rare_plurals:
        words += filter(str.islower, lemmas)
    endings = tuple(plural for plural, _ in language.plural_endings)
    for word in words:
        if not word.endswith(endings) or not word.isalpha():
            continue
        singular = _singular(word, language, lemmas, zipf)
        is_doubtful = zipf.get(word, 0) - zipf.get(singular or "", _UNLISTED_ZIPF) > _PLURAL_LEAD
        if language.false_plural and language.false_plural.match(word):
            is_doubtful = True
        if singular and not is_doubtful:
            yield word, singular
        elif not singular and word.endswith("s") and (word in lemmas or word.capitalize() in lemmas):
            yield word, word
    yield from language.irregular_plurals


def _singular(word: str, language: Language, lemmas: Mapping[str, str], zipf: Mapping[str, float]) -> str | None:
    """The form that a plural ending gives, if the table has both as forms of one word. It knows no word classes."""

    def lemma_of(form: str) -> str:
        if language.capitalises_nouns:
            form = form.capitalize()
        return lemmas.get(form, "").lower()

    lemma = lemma_of(word)
    if lemma in ("", word) or len(word) < _SHORTEST_PLURAL:
        return None
    if language.capitalises_nouns:
        is_a_nouns_plural = len(lemma) < len(word) and lemmas[word.capitalize()].istitle()
        return lemma if is_a_nouns_plural else None
    forms = [word.removesuffix(plural) + one for plural, one in language.plural_endings if word.endswith(plural)]
    if language.adjectives_follow:
        # An adjective's lemma is its masculine, which is not the singular of its feminine.
        # And either form may have gone to a verb: "taxes" to "taxer", and "liée" to "lier" but "liées" to "lié".
        family = {lemma, lemma_of(lemma)} - {""}
        related = [form for form in forms if not family.isdisjoint([form, lemma_of(form), lemma_of(lemma_of(form))])]
        # The accent may move: "exámenes", "examen".
        if fold(lemma) in map(fold, forms):
            related.append(lemma)
        if related:
            return max(related, key=lambda form: zipf.get(form, 0))
        shortened = word[:-1]
        return shortened if shortened in forms and lemma_of(shortened) == shortened else None
    if lemma not in forms:
        return None
    # The table has one lemma for a form, so "skies" may have gone to "ski", and "curries" to "currie".
    rivals = []
    for form in forms:
        if lemma_of(form) == form and form.endswith(("e", "y", "sis")) and not form.endswith("fe"):
            rivals.append(form)
    return max([lemma, *rivals], key=lambda form: zipf.get(form, 0))


def _spellings(
    language: Language, lemmas: Mapping[str, str], singulars: Mapping[str, str], zipf: Mapping[str, float]
) -> Iterator[tuple[str, str]]:
    """Without the words that are respelt as a far commoner, other word, as "timbre" would be as "timber"."""
    words = [word for word in zipf if word.isalpha() and singulars.get(word, word) == word]
    for regional, usual in language.spelling_variants(words, zipf):
        is_rare = zipf[usual] - zipf[regional] > _ANOTHER_WORD_LEAD
        if regional.replace("s", "z") == usual.replace("s", "z"):
            is_variant = usual in lemmas or regional in lemmas or len(regional) >= _TOO_LONG_FOR_CHANCE
        else:
            is_variant = usual in lemmas and not is_rare
        if is_variant:
            yield regional, usual
