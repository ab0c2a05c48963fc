"""The edition for a vocabulary that is an edit of the present list."""

from dataclasses import replace

from enricher.profile.profile import Profile
from enricher.profile.topics import Topic
from enricher.topics.editions.draft import MOST_MODELS, Draft
from enricher.topics.editions.history import match_topics
from enricher.topics.learning.corpus import FEWEST_DOCUMENTS

# If the vocabulary has fewer of the list's topics, it is another list.
_LEAST_KEPT = 0.5


def with_vocabulary(present: Profile, fresh: Profile) -> Profile | None:
    """`fresh` was learnt for the vocabulary. Its model scores only the topics that are new, or have new synonyms.

    None if the present models cannot be kept.
    """
    old, new = present.topic_list, fresh.topic_list
    if not old or not new or old.tags_field != new.tags_field:
        return None
    if present.documents < FEWEST_DOCUMENTS <= fresh.documents:
        return None
    matches = match_topics(new.topics, old.topics)
    if len(matches) <= _LEAST_KEPT * len(old.topics):
        return None
    draft = Draft(present)
    topics = list(new.topics)
    # The stable id of each topic that keeps its model, before and after.
    kept = {}
    for index, old_index in matches.items():
        topic, was = topics[index], old.topics[old_index]
        if _synonyms(topic) - {was.label} == _synonyms(was) - {topic.label}:
            # The CSV file states the id that the topic has anyway.
            is_implied = not was.id and topic.label == was.label and topic.id == was.stable_id
            topics[index] = replace(was, label=topic.label, id=None if is_implied else topic.id, broader=topic.broader)
            kept[was.stable_id] = topic.stable_id
    for model in draft.models:
        model.gives = [kept.get(id_) if id_ else None for id_ in model.gives]
    scored = set(kept.values())
    if added := {index: topic.stable_id for index, topic in enumerate(topics) if topic.stable_id not in scored}:
        if len(draft.models) >= MOST_MODELS:
            taken_over = set(draft.models[-1].gives)
            added |= {index: topic.stable_id for index, topic in enumerate(topics) if topic.stable_id in taken_over}
        draft.add_model(fresh, added)
    draft.topic_list = replace(old, topics=topics, vocabulary=new.vocabulary)
    return present if draft.topic_list == old else draft.finished()


def _synonyms(topic: Topic) -> set[str]:
    return {form for forms in topic.forms.values() for form in forms} - {topic.label}
