"""From raw text to keyphrases."""

import gc
import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import repeat
from pathlib import Path
from typing import Any

from enricher import models
from enricher.errors import EnricherError
from enricher.extraction.faceting import Faceting
from enricher.extraction.result import Extraction, Keyphrase
from enricher.keyphrases.selection import Selection, select
from enricher.language_codes import language_code
from enricher.methods import load_method
from enricher.methods.ranking import Ranking
from enricher.methods.threads import one_thread
from enricher.nlp.candidates import protect
from enricher.nlp.document import Document
from enricher.nlp.foreign import mask_foreign_sentences
from enricher.nlp.language_id import detect_language
from enricher.nlp.languages import BUILT_IN, LANGUAGES, get_language
from enricher.nlp.lexicon import Lexicon
from enricher.nlp.pipeline import analyse
from enricher.preprocess.cleaning import blocks_of_many
from enricher.preprocess.secrets import strip_secrets
from enricher.profile.profile import Profile
from enricher.rules.rules import Rules
from enricher.settings import ExtractionSettings, validated
from enricher.topics.tree import DocumentFacets

log = logging.getLogger(__name__)
MAX_CHARACTERS = 2_000_000
_CHARACTERS_AT_ONCE = 120_000
_OBJECTS_OF_A_MODEL = 30_000
_HAS_LETTER = re.compile(r"[^\W\d_]")
Text = str | Sequence[str]
# A text, and its language if that is known.
Input = tuple[Text, str | None]


class Extractor:
    """Extracts keyphrases from one document at a time. It may be shared between threads."""

    def __init__(
        self,
        method: str = "yrank",
        top: int = 10,
        language: str | None = None,
        spacy_model: str | None = None,
        vectors: str | Path | None = None,
        profile: str | Path | Profile | None = None,
        rules: str | Path | Rules | None = None,
        download: bool = True,
        names: bool = False,
        min_topic_score: float = 0,
    ) -> None:
        """With `download`, the models that install themselves are fetched when they are first needed."""
        values = {"method": method, "top": top, "language": language, "spacy_model": spacy_model, "vectors": vectors}
        self.settings = validated(ExtractionSettings, values | {"names": names, "min_topic_score": min_topic_score})
        if isinstance(profile, str | Path):
            profile = Profile.load(profile)
        self.profile = profile
        self._rank = load_method(method, self.profile)
        if isinstance(rules, str | Path):
            rules = Rules.load(rules)
        self.rules = rules or Rules()
        self.faceting = Faceting(self.settings, self.profile, self.rules)
        self._download = download
        self._lexicons: dict[str, Lexicon] = {}
        # A pipeline of the user's serves the documents in its own language.
        self._own_language = None
        if spacy_model:
            self._own_language = models.open_pipeline(spacy_model).pipeline.lang
        fixed = self.settings.language
        if fixed and fixed != self._own_language:
            models.require_language(fixed)

    @classmethod
    def from_settings(cls, settings: ExtractionSettings, **more: Any) -> "Extractor":
        return cls(**dict(settings), **more)

    def extract(self, text: Text, language: str | None = None) -> Extraction:
        """`text` is a string, or a document's fields with the title first. No phrase runs across two fields."""
        return self._extract_group([(text, language)])[0]

    def extract_many(
        self, texts: Iterable[Text], languages: Iterable[str | None] | None = None, tags: Iterable[Sequence[str]] = ()
    ) -> Iterator[Extraction]:
        """Yield what `extract` would for each document, in order, but sooner.

        If the profile was learnt from tags, a document's own `tags` are its topics.
        """
        own_tags = iter(tags)
        if languages is None:
            languages = repeat(None)
        for some in _in_groups(zip(texts, languages, strict=False)):
            for result in self._extract_group(some):
                yield self.faceting.with_tags(result, next(own_tags, ()))

    def analyse(self, text: Text, language: str | None = None) -> Document | Extraction:
        """Return the tagged document or, for one that is empty or skipped, its final result."""
        return self.analyse_many([(text, language)])[0]

    def analyse_many(self, group: Sequence[Input]) -> list[Document | Extraction]:
        results: dict[int, Document | Extraction] = {}
        fields = {}
        for index, (text, language) in enumerate(group):
            length = sum(map(len, _fields(text)))
            if length > MAX_CHARACTERS:
                results[index] = _too_long(self._stated_language(language), length, MAX_CHARACTERS)
            else:
                fields[index] = _fields(text)

        by_lexicon: dict[Lexicon, dict[int, list[str]]] = defaultdict(dict)
        for index, blocks in zip(fields, blocks_of_many(list(fields.values())), strict=True):
            if self.profile:
                blocks = self.profile.boilerplate.strip(blocks)
            lexicon = self._lexicon_for(blocks, group[index][1])
            if isinstance(lexicon, Extraction):
                results[index] = lexicon
            else:
                by_lexicon[lexicon][index] = blocks

        for lexicon, texts in by_lexicon.items():
            public = [strip_secrets(blocks, lexicon.zipf) for blocks in texts.values()]
            for index, document in zip(texts, analyse(public, lexicon), strict=True):
                document.profile = self.profile
                mask_foreign_sentences(document, models.open_language_frequencies)
                if protected := self.rules.protected_in(fields[index]):
                    protect(document, (rule.phrase for rule in protected))
                results[index] = document
        return [results[index] for index in range(len(group))]

    def choose(self, documents: Sequence[Document]) -> list[tuple[Ranking, Selection]]:
        with one_thread():
            rankings = self._rank(documents)
        chosen = []
        for document, ranking in zip(documents, rankings, strict=True):
            chosen.append((ranking, select(document, ranking, self.settings.top, self.rules)))
        return chosen

    def _extract_group(self, group: Sequence[Input]) -> list[Extraction]:
        """Documents go through each stage together, which keeps that stage's code in the processor's cache."""
        with _no_garbage_collection():
            results = self._results(self.analyse_many(group))
        if self.rules.ids:
            for result, (text, _) in zip(results, group, strict=True):
                protecting = [rule.id for rule in self.rules.protected_in(_fields(text))]
                result.rules[:] = sorted({*result.rules, *protecting})
        return results

    def _results(self, analysed: Sequence[Document | Extraction]) -> list[Extraction]:
        documents = [one for one in analysed if isinstance(one, Document)]
        with one_thread():
            chosen = self.choose(documents)
            faceted = self.faceting.facets(documents, [ranking for ranking, _ in chosen])
        extracted = zip(chosen, faceted, strict=True)
        results = []
        for one in analysed:
            if isinstance(one, Document):
                (_, selection), facets = next(extracted)
                results.append(_extraction(one, selection, facets))
            else:
                results.append(replace(one, facets=self.faceting.no_facets()))
        return results

    def _stated_language(self, language: str | None) -> str | None:
        code = language_code(language) if language else None
        if code and code.isascii() and code.isalpha() and len(code) <= 3:
            return code
        return self.settings.language

    def _lexicon_for(self, blocks: list[str], language: str | None) -> Lexicon | Extraction:
        """Or the final result, for a text that is empty or too long for its language."""
        code = self._stated_language(language)
        if not any(map(_HAS_LETTER.search, blocks)):
            return Extraction(language=code)
        code = code or detect_language(blocks, models.open_language_frequencies)
        limit = get_language(code).max_characters
        length = sum(map(len, blocks))
        if limit and length > limit:
            return _too_long(code, length, limit)
        return self.lexicon(code)

    def lexicon(self, code: str) -> Lexicon:
        """Load a language with its topics and names. Its tagger is taken up as soon as it is installed."""
        lexicon = self._lexicons.get(code)
        if lexicon is None or (not lexicon.has_tagger and code in LANGUAGES and models.model_folder(code).is_dir()):
            lexicon = self._open_lexicon(code)
            self.faceting.load(lexicon)
            self._lexicons[code] = lexicon
        return lexicon

    def _open_lexicon(self, code: str) -> Lexicon:
        pipeline = self.settings.spacy_model if code == self._own_language else None
        if not pipeline and not self._has_model(code):
            return models.open_untagged_lexicon(code, self.settings.vectors)
        embeddings = self.profile.domain_embeddings(code) if self.profile else None
        return models.open_lexicon(code, pipeline, self.settings.vectors, embeddings)

    def _has_model(self, code: str) -> bool:
        if self._download and get_language(code).installs_itself:
            try:
                models.install(code)
            except EnricherError as error:
                if code in BUILT_IN:
                    raise
                log.warning("%s %s is read with no tagger meanwhile.", error, get_language(code).name)
        return code in models.installed_languages()


def _extraction(document: Document, selection: Selection, facets: DocumentFacets) -> Extraction:
    code = document.language.code
    return Extraction(
        [Keyphrase(choice.label, round(choice.score, 4)) for choice in selection.choices],
        code,
        lacks_model=not document.lexicon.has_tagger and code in LANGUAGES,
        rules=[*selection.rules, *facets.rules],
        facets=facets.values or None,
        topic_scores=facets.topic_scores,
        assigned=facets.scores,
    )


def _in_groups(documents: Iterable[Input]) -> Iterator[list[Input]]:
    group = []
    size = 0
    for text, language in documents:
        group.append((text, language))
        size += 100 + sum(map(len, _fields(text)))
        if size > _CHARACTERS_AT_ONCE:
            yield group
            group = []
            size = 0
    yield group


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """A group makes many objects and no cycles, so looking for garbage among them would waste a tenth of the time."""
    was_enabled = gc.isenabled()
    try:
        gc.disable()
        yield
    finally:
        if was_enabled:
            # So many new objects are a model that was loaded. They would be searched once for each generation.
            if gc.get_count()[0] > _OBJECTS_OF_A_MODEL:
                gc.collect()
            gc.enable()


def _fields(text: Text) -> Sequence[str]:
    return [text] if isinstance(text, str) else text


def _too_long(language: str | None, length: int, limit: int) -> Extraction:
    reason = f"too long: {length:,} characters, and the limit is {limit:,}"
    return Extraction(language=language, reason=reason)
