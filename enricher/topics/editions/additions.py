"""Choose the topics that a list lacks from one that was learnt afresh, and add them."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from enricher.profile.profile import MIN_DOCUMENT_FREQUENCY, Profile
from enricher.profile.topics import Topic
from enricher.rules.rules import loose_key
from enricher.topics.editions.draft import MOST_MODELS, Draft, nearest_broader
from enricher.topics.editions.history import match_topics, paths_of

# A new subject has so many documents, and this share of the sample.
_FEWEST_DOCUMENTS = 8
_LEAST_SHARE = 0.003
# The list lacks a subject if this share of the subject's documents has no topic.
_UNCOVERED_SHARE = 0.5
# Or if the sample mentions it so many times as often as the profile's own sample did, and by so many standard errors.
# The factor is low, since the old documents mention a subject of their own field in passing.
_GROWTH, _STANDARD_ERRORS = 2, 3


def new_subjects(
    present: Profile, fresh: Profile, had: Sequence[Collection[str]], gets: Sequence[Collection[str]]
) -> set[int]:
    """Indices into the fresh list. `had` and `gets` are each sampled document's paths under the two profiles."""
    assert present.topic_list
    assert fresh.topic_list
    topics = fresh.topic_list.topics
    known = match_topics(topics, present.topic_list.topics)
    unknown = [index for index in range(len(topics)) if index not in known]
    if fresh.topic_list.tags_field:
        return set(unknown)
    documents = defaultdict(list)
    for number, paths in enumerate(gets):
        for path in paths:
            documents[path].append(number)
    fewest = max(_FEWEST_DOCUMENTS, _LEAST_SHARE * len(gets))
    own_paths = paths_of(topics)
    chosen = set()
    for index in unknown:
        own = documents[own_paths[index][0]]
        uncovered = sum(not had[number] for number in own)
        if len(own) >= fewest and (
            uncovered >= _UNCOVERED_SHARE * len(own) or _is_emerging(topics[index], present, fresh)
        ):
            chosen.add(index)
    return chosen


def add_topics(draft: Draft, fresh: Profile, chosen: Collection[int]) -> None:
    """Each goes beneath the nearest of its broader topics that the list has. No topic that was there moves."""
    assert fresh.topic_list
    topics = fresh.topic_list.topics
    places = match_topics(topics, draft.topics)
    scored = sorted(chosen)
    if len(draft.models) >= MOST_MODELS:
        # The new model takes over from the latest. What it does not know is no longer in the collection.
        latest = set(draft.models[-1].gives)
        known = set(places.values())
        draft.drop([n for n, topic in enumerate(draft.topics) if topic.stable_id in latest and n not in known])
        places = match_topics(topics, draft.topics)
        scored += [index for index, place in places.items() if draft.topics[place].stable_id in latest]
    places |= {index: place for place, index in enumerate(sorted(chosen), len(draft.topics))}
    for index in sorted(chosen):
        draft.topics.append(replace(topics[index], broader=nearest_broader(topics, index, places)))
    draft.add_model(fresh, {index: draft.topics[places[index]].stable_id for index in scored})


def _is_emerging(topic: Topic, present: Profile, fresh: Profile) -> bool:
    def mentions(profile: Profile) -> int:
        keys = {(code, loose_key(form, code)) for code in fresh.languages for form in topic.forms_in(code)}
        return sum(phrase.documents for code, key in keys if (phrase := profile.phrases(code).get(key)))

    return has_grown(mentions(present), mentions(fresh), fresh.documents / max(present.documents, 1))


def has_grown(before: int, found: int, scale: float) -> bool:
    """For a topic's mentions in two samples, of which the second is `scale` times as large."""
    # A profile does not list what fewer documents share.
    expected = max(before, MIN_DOCUMENT_FREQUENCY - 1) * scale
    # Both counts are taken as Poisson.
    standard_error = math.sqrt(expected * (1 + scale))
    return found >= _GROWTH * expected and found - expected >= _STANDARD_ERRORS * standard_error
