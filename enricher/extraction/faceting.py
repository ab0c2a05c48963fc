"""The facets of a document beside its keyphrases: topics and names."""

from collections.abc import Sequence
from typing import Any

from enricher import models
from enricher.entities.facets import NAME_FACETS, name_facets
from enricher.entities.features import NoRecogniser
from enricher.methods.ranking import Ranking
from enricher.methods.yrank.ranker import yrank
from enricher.nlp.document import Document
from enricher.nlp.lexicon import Lexicon
from enricher.profile.profile import Profile
from enricher.rules.rules import Rules
from enricher.settings import ExtractionSettings
from enricher.topics.assigner import assigner_of
from enricher.topics.document_features import read
from enricher.topics.tree import TopicTree


class Faceting:
    def __init__(self, settings: ExtractionSettings, profile: Profile | None, rules: Rules) -> None:
        self._settings, self._profile, self._rules = settings, profile, rules
        self._list = profile.topic_list if profile else None
        self._trees: dict[str, TopicTree] = {}

    def load(self, lexicon: Lexicon) -> None:
        if self._profile and self._list:
            assigner_of(self._profile, lexicon)
        if self._settings.names:
            self.recogniser(lexicon)

    def facets(
        self, documents: Sequence[Document], rankings: Sequence[Ranking]
    ) -> list[tuple[dict[str, Any] | None, set[str]]]:
        """For each document, also the ids of the rules that shaped its facets."""
        results = self._topics(documents, rankings) if self._list else [({}, set()) for _ in documents]
        for lexicon in {document.lexicon for document in documents if self._settings.names}:
            places = [place for place, document in enumerate(documents) if document.lexicon is lexicon]
            for place, found in zip(
                places, self.recogniser(lexicon).find([documents[at] for at in places]), strict=True
            ):
                names, applied = name_facets(documents[place], found, self._settings.top, self._rules)
                results[place] = results[place][0] | names, results[place][1] | applied
        return [(facets or None, applied) for facets, applied in results]

    def no_facets(self) -> dict[str, Any] | None:
        """For a document with no text to judge."""
        topics = self.tree("en").facets(())[0] if self._list else {}
        return topics | {name: [] for name in NAME_FACETS if self._settings.names} or None

    def _topics(
        self, documents: Sequence[Document], rankings: Sequence[Ranking]
    ) -> list[tuple[dict[str, Any], set[str]]]:
        """Y-Rank's scores are the evidence, whichever method chose the keyphrases."""
        assert self._profile is not None
        if any(ranking.base_scores is None for ranking in rankings):
            rankings = yrank.many(documents)
        readings = read(documents, rankings)
        of_lexicons = {
            lexicon: assigner_of(self._profile, lexicon).judge(
                [reading for one, reading in zip(documents, readings, strict=True) if one.lexicon is lexicon]
            )
            for lexicon in {document.lexicon for document in documents}
        }
        return [self.tree(one.language.code).facets(next(of_lexicons[one.lexicon]).topics) for one in documents]

    def tree(self, language: str) -> TopicTree:
        if language not in self._trees:
            self._trees[language] = TopicTree(self._list.topics if self._list else (), self._rules, language)
        return self._trees[language]

    def recogniser(self, lexicon: Lexicon) -> Any:
        if not lexicon.has_tagger:
            return NoRecogniser()
        # Imported here, since it loads spaCy.
        from enricher.entities.recogniser import open_recogniser

        code = lexicon.language.code
        own = self._settings.spacy_model
        if own and models.open_pipeline(own).pipeline.lang == code:
            return open_recogniser(code, own)
        return open_recogniser(code, None)
