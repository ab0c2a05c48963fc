"""Learn a profile's topics: from the text alone, for the user's list, or from the tags that editors have given."""

from typing import Any

from enricher.profile.topics import TopicList, TopicSource
from enricher.topics.learning.corpus import FEWEST_DOCUMENTS, Corpus
from enricher.topics.learning.from_list import learn_from_list
from enricher.topics.learning.from_llm import learn_with_llm
from enricher.topics.learning.from_text import learn_from_text
from enricher.topics.weights import TopicWeights


def learn_topics(corpora: dict[str, Corpus], source: TopicSource, weights: TopicWeights) -> dict[str, Any]:
    """The parts of a profile, by name."""
    largest_first = sorted(corpora.values(), key=lambda corpus: (-len(corpus.documents), corpus.language))
    usable = [corpus for corpus in largest_first if len(corpus.documents) >= FEWEST_DOCUMENTS]
    if source.vocabulary or source.tags_field:
        topic_list, associations = learn_from_list(corpora, source, weights)
    elif not usable:
        topic_list, associations = TopicList([], gives_broader=True), {}
    elif source.llm:
        topic_list, associations = learn_with_llm(usable, source.llm, source.earlier, weights)
    else:
        topic_list, associations = learn_from_text(usable, source.earlier, weights)
    parts = {"topic_list.json": topic_list.as_json()}
    for code, fitted in associations.items():
        parts |= {f"{code}/{name}": part for name, part in fitted.as_parts().items()}
    return parts
