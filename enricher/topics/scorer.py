"""Score documents with all the models of an edition."""

import math
from collections.abc import Iterator, Sequence
from operator import itemgetter

import numpy as np

from enricher.nlp.lexicon import Lexicon
from enricher.profile.profile import Profile
from enricher.profile.topics import Threshold, TopicList, TopicModel
from enricher.rules.rules import Rules
from enricher.topics.assigner import Assigner, Prediction
from enricher.topics.document_features import DocumentFeatures
from enricher.topics.editions.added_topics import topics_to_score
from enricher.topics.matching import Matcher
from enricher.topics.weights import fitted_weights


class _Model:
    def __init__(self, assigner: Assigner, listed: dict[int, int], taught: dict[int, Threshold]) -> None:
        """`listed` has the index in the list for each of the assigner's topics that it gives."""
        self.assigner = assigner
        self.listed = listed
        # In log-odds, for each of the assigner's topics.
        self._thresholds = np.full(len(assigner.extractor.matcher.usual_form), assigner.threshold, np.float32)
        for own, index in listed.items():
            if index in taught:
                least, most = map(_log_odds, taught[index])
                self._thresholds[own] = min(max(assigner.threshold, least), most)

    def scores(self, documents: Sequence[DocumentFeatures]) -> Iterator[dict[int, float]]:
        """By the assigner's own indices."""
        for prediction in self.assigner.predict(documents):
            is_given = prediction.log_odds > self._thresholds[prediction.topics]
            given = Prediction(prediction.topics[is_given], prediction.log_odds[is_given])
            yield {own: score for own, score in given.scores(-np.inf).items() if own in self.listed}


class Scorer:
    """For one language. No model's scores depend on the others."""

    def __init__(self, topic_list: TopicList, profile: Profile | None, rules: Rules, lexicon: Lexicon) -> None:
        indices = {topic.stable_id: index for index, topic in enumerate(topic_list.topics)}
        taught = {indices[id_]: own for id_, own in topic_list.thresholds.items() if id_ in indices}
        self._models: list[_Model] = []
        if profile:
            for model in profile.once("topic models", profile.topic_models):
                listed = {own: indices[id_] for own, id_ in enumerate(model.gives) if id_ in indices}
                if listed:
                    self._models.append(_Model(_assigner_of(profile, model, lexicon), listed, taught))
        scored = {index for model in self._models for index in model.listed.values()}
        if added := topics_to_score(topic_list, scored, rules):
            # With no classifier, a topic's score depends on no other topic.
            assigner = Assigner(Matcher(list(added.values()), lexicon), None, fitted_weights())
            self._models.append(_Model(assigner, dict(enumerate(added)), taught))

    def scores(self, documents: Sequence[DocumentFeatures]) -> list[dict[int, float]]:
        """For each document, the probability of each topic that it is given, best first."""
        results: list[dict[int, float]] = [{} for _ in documents]
        for model in self._models:
            for scores, given in zip(results, model.scores(documents), strict=True):
                for own, score in given.items():
                    scores[model.listed[own]] = max(score, scores.get(model.listed[own], 0))
        return [dict(sorted(scores.items(), key=itemgetter(1), reverse=True)) for scores in results]

    def source_of(self, topic: int, document: DocumentFeatures) -> tuple[Assigner, int]:
        """The assigner that gave the document this topic of the list, and its own index for the topic."""
        sources = []
        for model in self._models:
            (given,) = model.scores([document])
            sources += [(score, model.assigner, own) for own, score in given.items() if model.listed[own] == topic]
        return max(sources, key=itemgetter(0))[1:]


def _log_odds(probability: float) -> float:
    return math.log(probability / (1 - probability)) if probability < 1 else math.inf


def _assigner_of(profile: Profile, model: TopicModel, lexicon: Lexicon) -> Assigner:
    """It is built once, and shared by all that use the profile."""

    def build() -> Assigner:
        associations = profile.associations(lexicon.language.code, model.prefix)
        return Assigner(Matcher(model.topics, lexicon), associations, fitted_weights())

    return profile.once(("assigner", model.prefix, lexicon), build)
