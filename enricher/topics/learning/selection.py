"""Choose a collection's topics from its phrases, with no labels."""

from collections.abc import Sequence

import numpy as np
from scipy.special import log_expit

from enricher.keyphrases.phrase_counts import PhraseCounts
from enricher.profile.topics import Topic
from enricher.topics.learning import filters
from enricher.topics.learning.bias import reach_of_learnt
from enricher.topics.learning.candidates import Candidates
from enricher.topics.learning.ridge import Sample
from enricher.topics.learning.synonyms import Synonyms
from enricher.topics.weights import TopicWeights

_MOST_TOPICS, _TOPICS_FOR_ROOT_OF_DOCUMENTS = 800, 9
# How far a topic's worth sways each document's verdict, and what having been on the earlier list adds to it.
_SWAY, _LOYALTY = 0.6, 1.0
# What a topic's size adds to its claim to a place.
_SIZE_SHARE = 0.7


def choose_topics(
    found: Candidates, counts: PhraseCounts, sample: Sample, weights: TopicWeights, earlier: Sequence[Topic]
) -> tuple[list[Topic], np.ndarray]:
    """The topics, and their `Associations.offsets`. One that is on the `earlier` list keeps its label."""
    if not found.keys:
        return [], np.zeros((2, 0))
    lexicon, groups = found.matcher.lexicon, _concepts(found, counts, sample)
    code, key_of, each = lexicon.language.code, lexicon.inflection.phrase_key, found.worth(weights)
    labels = {key_of(form): topic.label for topic in reversed(earlier) for form in reversed(topic.forms_in(code))}
    topics, worth, claims, sizes = [], [], [], found.hints.chances.sum(axis=0)
    for group in groups:
        forms = [found.phrases[place].label for place in group]
        old = next((labels[key] for key in map(key_of, forms) if key in labels), None)
        topics.append(Topic(old or forms[0], {code: list(dict.fromkeys([old or forms[0], *forms]))}))
        worth.append(each[group].max())
        claims.append(worth[-1] + _SIZE_SHARE * np.log(sizes[group].max() + 0.1) + _LOYALTY * (old is not None))
    most = min(int(_TOPICS_FOR_ROOT_OF_DOCUMENTS * len(sample.readings) ** 0.5), _MOST_TOPICS)
    best = sorted(range(len(topics)), key=lambda at: -claims[at])[:most]
    # Two groups may have been one topic before.
    best = list({topics[at].label: at for at in reversed(best)}.values())[::-1]
    offsets = _SWAY * log_expit(np.array([worth[at] for at in best]))
    coherence, firsts = found.feature("coherence"), [groups[at][0] for at in best]
    reach = [reach_of_learnt(found.phrases[first].label, coherence[first], lexicon) for first in firsts]
    return [topics[at] for at in best], np.array([offsets, offsets + reach])


def _concepts(found: Candidates, counts: PhraseCounts, sample: Sample) -> list[list[int]]:
    """The phrases that can stand alone, in groups that mean the same."""
    lexicon, places = found.matcher.lexicon, {key: place for place, key in enumerate(found.keys)}
    key_of = lexicon.inflection.phrase_key
    initials = {key_of(short): key_of(full) for short, full in lexicon.language.short_names.items()}
    known = {**counts.full_names(), **initials, **counts.acronyms()}
    same_as = {places[short]: places[full] for short, full in known.items() if short in places and full in places}
    for short, full in initials.items():
        # With no long form in the text, its short forms join each other.
        twins = [places[other] for other in initials if initials[other] == full and other in places]
        same_as |= (
            {places[short]: min(twins)}
            if short in places and full not in places and places[short] != min(twins)
            else {}
        )
    wide = set(filters.collection_wide(found, len(sample.readings)))
    left_out = {
        *filters.padded(found, wide),
        *filters.formulaic(found, sample),
        *filters.scattered(found, len(sample.readings)),
    }
    for part, whole in filters.fragments(found):
        same_as |= {part: whole} if whole is not None and part not in same_as else {}
        left_out.add(part)
    kept = [place for place in range(len(found.keys)) if place not in left_out]
    groups = Synonyms(found.matcher, sample, found.hints).groups(kept, same_as)
    return [group for group in groups if wide.isdisjoint(group)]
