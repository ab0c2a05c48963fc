"""The facets of a document beside its keyphrases: topics and names."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from enricher import models
from enricher.entities.facets import NAME_FACETS, name_facets
from enricher.entities.recogniser import NoRecogniser, Recogniser, open_recogniser
from enricher.extraction.result import Extraction
from enricher.methods.ranking import Ranking
from enricher.methods.yrank.ranker import yrank
from enricher.nlp.document import Document, by_lexicon
from enricher.nlp.lexicon import Lexicon
from enricher.profile.profile import Profile
from enricher.profile.topics import TopicList
from enricher.rules.rules import Rules
from enricher.settings import ExtractionSettings
from enricher.topics.corrections import Correction
from enricher.topics.document_features import describe_documents
from enricher.topics.editions.added_topics import with_added_topics
from enricher.topics.scorer import Scorer
from enricher.topics.tags import find_tags, indices_by_name
from enricher.topics.tree import DocumentFacets, TopicTree


class Faceting:
    def __init__(self, settings: ExtractionSettings, profile: Profile | None, rules: Rules) -> None:
        self._settings = settings
        self._profile = profile
        self._rules = rules
        self._list = with_added_topics(profile.topic_list if profile else None, rules)
        self._trees: dict[str, TopicTree] = {}
        self._scorers: dict[Lexicon, Scorer] = {}

    def load(self, lexicon: Lexicon) -> None:
        if self._list:
            self.scorer(lexicon)
        if self._settings.names:
            self.recogniser(lexicon)

    def facets(self, documents: Sequence[Document], rankings: Sequence[Ranking]) -> list[DocumentFacets]:
        results = self._topics(documents, rankings) if self._list else [DocumentFacets() for _ in documents]
        if not self._settings.names:
            return results
        for lexicon, indices in by_lexicon(documents).items():
            entities = self.recogniser(lexicon).find([documents[index] for index in indices])
            for index, found in zip(indices, entities, strict=True):
                names, applied = name_facets(documents[index], found, self._settings.top, self._rules)
                results[index].values |= names
                results[index].rules |= applied
        return results

    def with_tags(self, result: Extraction, tags: Sequence[str]) -> Extraction:
        """A document's own tags outrank the prediction, if the list has any of them."""
        topics = self.tagged(tags)
        if not topics:
            return result
        return _with_topics(result, self.tree(result.language or "en").facets(dict.fromkeys(topics, 1.0)))

    def with_correction(self, result: Extraction, correction: Correction | None) -> Extraction:
        """An editor outranks both the tags and the prediction."""
        if correction is None or not correction.verdicts:
            return result
        if self._list:
            tree = self.tree(result.language or "en")
            result = _with_topics(result, tree.corrected(result.assigned, correction.verdicts))
        return replace(result, correction=correction.digest)

    def tagged(self, tags: Sequence[str]) -> list[int]:
        return find_tags(tags, self._tag_indices) if tags else []

    @cached_property
    def _tag_indices(self) -> dict[str, int]:
        return indices_by_name(self._list.topics) if self._list and self._list.tags_field else {}

    def no_facets(self) -> dict[str, Any] | None:
        """For a document with no text to judge."""
        values = self.tree("en").facets({}).values if self._list else {}
        if self._settings.names:
            values |= {name: [] for name in NAME_FACETS}
        return values or None

    def tree(self, language: str) -> TopicTree:
        if language not in self._trees:
            topic_list = self._list or TopicList([])
            self._trees[language] = TopicTree(topic_list, self._rules, language, self._settings.min_topic_score)
        return self._trees[language]

    def scorer(self, lexicon: Lexicon) -> Scorer:
        if lexicon not in self._scorers:
            self._scorers[lexicon] = Scorer(self._list or TopicList([]), self._profile, self._rules, lexicon)
        return self._scorers[lexicon]

    def _topics(self, documents: Sequence[Document], rankings: Sequence[Ranking]) -> list[DocumentFacets]:
        """Y-Rank's scores are the evidence, whichever method chose the keyphrases."""
        if any(ranking.base_scores is None for ranking in rankings):
            rankings = yrank.many(documents)
        features = describe_documents(documents, rankings)
        results = {}
        for lexicon, indices in by_lexicon(documents).items():
            tree = self.tree(lexicon.language.code)
            scored = self.scorer(lexicon).scores([features[index] for index in indices])
            for index, scores in zip(indices, scored, strict=True):
                results[index] = tree.facets(scores)
        return [results[index] for index in range(len(documents))]

    def recogniser(self, lexicon: Lexicon) -> Recogniser | NoRecogniser:
        if not lexicon.has_tagger:
            return NoRecogniser()
        code = lexicon.language.code
        own = self._settings.spacy_model
        if own and models.open_pipeline(own).pipeline.lang == code:
            return open_recogniser(code, own)
        return open_recogniser(code, None)


def _with_topics(result: Extraction, own: DocumentFacets) -> Extraction:
    facets = (result.facets or {}) | own.values
    rules = sorted({*result.rules, *own.rules})
    return replace(result, facets=facets, topic_scores=own.topic_scores, rules=rules, assigned=own.scores)
