"""Learn a profile's topics: from the text alone, for the user's list, or from the tags that editors have given."""

from typing import Any

from enricher.profile.topics import TopicSource
from enricher.topics.learning.corpus import Corpus
from enricher.topics.learning.from_list import learn_from_list
from enricher.topics.learning.from_text import learn_from_text
from enricher.topics.weights import TopicWeights


def learn_topics(corpora: dict[str, Corpus], source: TopicSource, weights: TopicWeights) -> dict[str, Any]:
    """The parts of a profile, by name."""
    if source.vocabulary or source.tags_field:
        topic_list, associations = learn_from_list(corpora, source, weights)
    else:
        topic_list, associations = learn_from_text(corpora, source.earlier, weights)
    parts = {"topic_list.json": topic_list.as_json()}
    for code, fitted in associations.items():
        parts |= {f"{code}/{name}": part for name, part in fitted.as_parts().items()}
    return parts
