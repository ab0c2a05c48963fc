"""The topics that `topic` rules add to a list."""

from collections.abc import Container
from dataclasses import replace

from enricher.profile.topics import ANY_LANGUAGE, Topic, TopicList
from enricher.rules.rule import Rule
from enricher.rules.rules import Rules, loose_key
from enricher.topics.tags import rule_topic_id


def with_added_topics(topic_list: TopicList | None, rules: Rules) -> TopicList | None:
    """They come last, as roots. A `move` rule gives one a broader topic."""
    if not rules.topics:
        return topic_list
    topic_list = topic_list or TopicList([])
    listed = {loose_key(topic.label) for topic in topic_list.topics}
    added = [_topic_of(rule) for rule in rules.topics if rule.key not in listed]
    return replace(topic_list, topics=[*topic_list.topics, *added])


def topics_to_score(topic_list: TopicList, scored: Container[int], rules: Rules) -> dict[int, Topic]:
    """By their indices in the list: the rules' topics that no model scores, or that gain synonyms."""
    if not rules.topics:
        return {}
    indices = {loose_key(topic.label): index for index, topic in enumerate(topic_list.topics)}
    return {
        indices[rule.key]: _topic_of(rule) for rule in rules.topics if rule.synonyms or indices[rule.key] not in scored
    }


def _topic_of(rule: Rule) -> Topic:
    return Topic(rule.phrase, {ANY_LANGUAGE: [rule.phrase, *rule.synonyms]}, id=rule_topic_id(rule.phrase))
