"""Choose a collection's topics from its phrases, with no labels."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import log_expit

from enricher.extraction.phrase_counts import PhraseCounts
from enricher.extraction.topics.associating import Hints, Sample, gather_hints
from enricher.extraction.topics.reach import reach_of_learnt
from enricher.extraction.topics.synonyms import Synonyms
from enricher.extraction.topics.worth import WORTH_FEATURES, worth_features
from enricher.facets.review import says_nothing
from enricher.facets.topics.matching import Matcher
from enricher.facets.topics.weights import TopicWeights
from enricher.methods.yrank.fusion import directions_for
from enricher.profile.profile import SharedPhrase
from enricher.profile.topics import Topic
from enricher.text.lexicon import Lexicon
from enricher.text.plain_words import SHORT_NAMES, vague_words

_MOST_CANDIDATES = 1500
_MOST_TOPICS, _TOPICS_FOR_ROOT_OF_DOCUMENTS = 800, 9
# A phrase is only part of a longer one if this share of its documents has that one.
_ALWAYS_PART, _OFTEN_PART = 0.7, 0.35
# A phrase describes the whole collection if so many documents mention it, or fewer that have little else in common.
_EVERYWHERE, _WIDESPREAD, _INCOHERENT = 0.45, 0.2, 0.4
_INCOHERENT_FOR_A_TERM = 0.6
_NUMBERING = re.compile(r"[\d.]+|[A-Z](?:\.[\d.]+)?|[IVX]+")
_ENOUGH_TO_JUDGE = 50
# How far a topic's worth sways each document's verdict, and what having been on the earlier list adds to it.
_SWAY, _LOYALTY = 0.6, 1.0
# What a topic's coherence adds to its worth, and what its size adds to its claim to a place.
_COHERENCE_SHARE, _SIZE_SHARE = 1.2, 0.7


@dataclass
class Candidates:
    """The phrases that might be topics, weightiest first."""

    keys: list[str]
    phrases: list[SharedPhrase]
    matcher: Matcher
    hints: Hints
    features: np.ndarray

    @classmethod
    def of(cls, counts: PhraseCounts, sample: Sample, lexicon: Lexicon, weights: TopicWeights) -> "Candidates":
        code, shared = lexicon.language.code, counts.phrases()
        ranked = sorted(shared, key=lambda key: (-shared[key].weight, key))[: 2 * _MOST_CANDIDATES]
        vague = {key for key in ranked if says_nothing(shared[key].label, code)}
        # A rarer form of a vague word, as "upgrading" is of "upgrade", would gather all of its mentions.
        stems = {key: tuple(word.stem for word in lexicon.bare_words(shared[key].label)) for key in ranked}
        firsts = {stems[key]: key for key in reversed(ranked)}
        left_out = vague | counts.parts_of_names()
        keys = [key for key in ranked if key not in left_out and firsts[stems[key]] not in vague][:_MOST_CANDIDATES]
        phrases = [shared[key] for key in keys]
        matcher = Matcher([Topic(one.label, {code: [one.label]}) for one in phrases], lexicon)
        hints = gather_hints(sample.readings, matcher, weights.own)
        return cls(keys, phrases, matcher, hints, worth_features(phrases, sample, matcher, hints))

    def is_ordinary(self, label: str) -> bool:
        return label.lower() in self.matcher.lexicon.inflection.ordinary_words

    def worth(self, weights: TopicWeights) -> np.ndarray:
        """In log-odds."""
        lexicon, log_odds = self.matcher.lexicon, weights.worth.log_odds(self.features)
        # Editors also tag what is merely common. A reader wants a topic whose documents belong together, or a name.
        coherence = np.minimum(self.features[:, WORTH_FEATURES.index("coherence")], 2)
        is_name = np.array([not (one.label.islower() or self.is_ordinary(one.label)) for one in self.phrases])
        log_odds += _COHERENCE_SHARE * (np.where(is_name, np.maximum(coherence, 0.5), coherence) - 1)
        if lexicon.language.code != "en":
            return log_odds
        return log_odds + self.matcher.vectors @ directions_for(weights.word_worth, lexicon)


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
    coherence, firsts = found.features[:, WORTH_FEATURES.index("coherence")], [groups[at][0] for at in best]
    reach = [reach_of_learnt(found.phrases[first].label, coherence[first], lexicon) for first in firsts]
    return [topics[at] for at in best], np.array([offsets, offsets + reach])


def _concepts(found: Candidates, counts: PhraseCounts, sample: Sample) -> list[list[int]]:
    """The phrases that can stand alone, in groups that mean the same."""
    lexicon, places = found.matcher.lexicon, {key: place for place, key in enumerate(found.keys)}
    key_of = lexicon.inflection.phrase_key
    initials = {key_of(short): key_of(full) for short, full in SHORT_NAMES.get(lexicon.language.code, {}).items()}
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
    wide = set(_collection_wide(found, len(sample.readings)))
    left_out = set(_padded(found, wide))
    for part, whole in _fragments(found):
        same_as |= {part: whole} if whole is not None and part not in same_as else {}
        left_out.add(part)
    kept = [place for place in range(len(found.keys)) if place not in left_out]
    groups = Synonyms(found.matcher, sample, found.hints).groups(kept, same_as)
    return [group for group in groups if wide.isdisjoint(group)]


def _collection_wide(found: Candidates, total: int) -> list[int]:
    shares = found.hints.is_mentioned.sum(axis=0) / total * (total >= _ENOUGH_TO_JUDGE)
    coherence = found.features[:, WORTH_FEATURES.index("coherence")]
    return ((shares > _EVERYWHERE) | ((shares > _WIDESPREAD) & (coherence < _INCOHERENT))).nonzero()[0].tolist()


def _padded(found: Candidates, wide: set[int]) -> Iterator[int]:
    """A word that is vague, or true of the whole collection, adds nothing: "Rails application", "blog post"."""
    lexicon = found.matcher.lexicon
    weights = {key: one.weight for key, one in zip(found.keys, found.phrases, strict=True)}
    idle = vague_words(lexicon.language.code) | {found.phrases[place].label.lower() for place in wide}
    coherence = found.features[:, WORTH_FEATURES.index("coherence")]
    for place, phrase in enumerate(found.phrases):
        words = phrase.label.split()
        rest = [word for word in words if word.lower() not in idle and not _NUMBERING.fullmatch(word)]
        if len(words) > max(len(rest), 1):
            is_outweighed = weights.get(lexicon.inflection.phrase_key(" ".join(rest)), 0) > 1.5 * phrase.weight
            is_about_nothing = words[-1].lower() in idle and coherence[place] < _INCOHERENT_FOR_A_TERM
            if (
                is_outweighed
                or is_about_nothing
                or (not rest and not phrase.label.islower() and words[0].lower() in idle)
            ):
                yield place


def _fragments(found: Candidates) -> Iterator[tuple[int, int | None]]:
    """Each phrase that says nothing beside another: with that one, if it is a name that it can stand for."""
    key_of, places = found.matcher.lexicon.inflection.phrase_key, {key: at for at, key in enumerate(found.keys)}
    wholes = defaultdict(list)
    for whole, phrase in enumerate(found.phrases):
        words = phrase.label.split()
        for start in range(len(words)):
            for end in range(start + 1, len(words) + (start > 0)):
                if (part := places.get(key_of(" ".join(words[start:end])))) is not None:
                    wholes[part].append((whole, end == len(words), words[-1].islower()))
    mentioned, ordinary = found.hints.is_mentioned.sum(axis=0), found.matcher.lexicon.inflection.ordinary_words
    for part, longer in wholes.items():
        is_name = not found.phrases[part].label.islower()
        # "The Haskell programming language" is Haskell.
        described = [whole for whole, _, is_description in longer if is_name and is_description]
        yield from ((whole, None) for whole in described if mentioned[whole] >= _OFTEN_PART * mentioned[part])
        rivals = [(mentioned[whole], whole, is_its_end) for whole, is_its_end, _ in longer if whole not in described]
        most, whole, is_its_end = max(rivals, default=(0, part, False))
        # An ordinary phrase gives way only to one that the ranker likes about as well.
        is_outweighed = is_name or found.phrases[whole].weight > 0.7 * found.phrases[part].weight
        if most >= _ALWAYS_PART * mentioned[part] and is_outweighed:
            # "Starmer" is Keir Starmer, but "Africa" is not South Africa.
            is_surname = is_name and is_its_end and found.phrases[whole].label.split()[0].lower() not in ordinary
            yield part, whole if is_surname else None
        elif is_name and sum(count for count, *_ in rivals) >= mentioned[part] > found.hints.apart[part] / _OFTEN_PART:
            yield part, None
