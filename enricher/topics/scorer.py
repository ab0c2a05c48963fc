"""Score documents with all the models of an edition."""

from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

from enricher.nlp.lexicon import Lexicon
from enricher.profile.profile import Profile
from enricher.profile.topics import TopicList, TopicModel
from enricher.rules.rules import Rules
from enricher.topics.assigner import Assigner
from enricher.topics.document_features import DocumentFeatures
from enricher.topics.editions.added_topics import topics_to_score
from enricher.topics.matching import Matcher
from enricher.topics.weights import fitted_weights


class _Model(NamedTuple):
    assigner: Assigner
    # For each of the assigner's topics that it gives, the index in the list.
    listed: dict[int, int]


class Scorer:
    """For one language. No model's scores depend on the others."""

    def __init__(self, topic_list: TopicList, profile: Profile | None, rules: Rules, lexicon: Lexicon) -> None:
        indices = {topic.stable_id: index for index, topic in enumerate(topic_list.topics)}
        self.models: list[_Model] = []
        for model in profile.once("topic models", profile.topic_models) if profile else ():
            listed = {own: indices[id_] for own, id_ in enumerate(model.gives) if id_ in indices}
            if profile and listed:
                self.models.append(_Model(_assigner_of(profile, model, lexicon), listed))
        if added := topics_to_score(
            topic_list, {index for _, listed in self.models for index in listed.values()}, rules
        ):
            # With no classifier, a topic's score depends on no other topic.
            assigner = Assigner(Matcher(list(added.values()), lexicon), None, fitted_weights())
            self.models.append(_Model(assigner, dict(enumerate(added))))

    def scores(self, documents: Sequence[DocumentFeatures]) -> list[dict[int, float]]:
        """For each document, the probability of each topic that it is given, best first."""
        results: list[dict[int, float]] = [{} for _ in documents]
        for assigner, listed in self.models:
            for scores, prediction in zip(results, assigner.predict(documents), strict=True):
                for own, score in prediction.scores(assigner.threshold).items():
                    if own in listed:
                        scores[listed[own]] = max(score, scores.get(listed[own], 0))
        return [dict(sorted(scores.items(), key=itemgetter(1), reverse=True)) for scores in results]

    def source_of(self, topic: int, document: DocumentFeatures) -> tuple[Assigner, int]:
        """The assigner that gave the document this topic of the list, and its own index for the topic."""
        sources = []
        for assigner, listed in self.models:
            (prediction,) = assigner.predict([document])
            scores = prediction.scores(assigner.threshold)
            sources += [(score, assigner, own) for own, score in scores.items() if listed.get(own) == topic]
        return max(sources, key=itemgetter(0))[1:]


def _assigner_of(profile: Profile, model: TopicModel, lexicon: Lexicon) -> Assigner:
    """It is built once, and shared by all that use the profile."""

    def build() -> Assigner:
        associations = profile.associations(lexicon.language.code, model.prefix)
        return Assigner(Matcher(model.topics, lexicon), associations, fitted_weights())

    return profile.once(("assigner", model.prefix, lexicon), build)
