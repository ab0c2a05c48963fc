"""Choose a collection's topics from the candidates, and a label for each."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from enricher.profile.topics import Topic
from enricher.rules.rules import loose_key
from enricher.subjects.scheme import Subject
from enricher.topics.learning import filters
from enricher.topics.learning.candidates import Candidates
from enricher.topics.learning.collection_senses import without_doubt
from enricher.topics.learning.name_kinds import UNSURE, NameKinds
from enricher.topics.learning.prior import as_rows, prior_features
from enricher.topics.learning.synonyms import Synonyms
from enricher.topics.weights import TopicWeights

_MOST_TOPICS = 800
_TOPICS_FOR_ROOT_OF_DOCUMENTS = 7.0
# In log-odds: what a topic's size adds to its claim to a place, and what having been on the earlier list does.
_SIZE_SHARE = 0.5
_WAS_LISTED = 1.0
# Editors also tag what is merely common. A reader wants a term whose documents belong together, or a name.
_COHERENCE_SHARE = 0.5
_WORD_PENALTY = 0.4
# A list that has room left is not filled up with less likely terms.
_LEAST_PRIOR_OF_A_TERM = -1.3
# A term is a subject if the subject's sense fits this share of the term's documents.
_SAME_SENSE = 0.4
# Or if this share of similar sites have the subject as a tag.
_EXPECTED = 0.25
# A synonym becomes a subject's label if the collection uses it so many times as often, where similar sites use both
# alike. Editors prefer a product's short name.
_USUAL_SYNONYM = 2.5
_USUAL_SHORT_NAME = 0.7
_SITE_SMOOTHING = 0.03


@dataclass
class Concept:
    """A topic while the list is being learnt."""

    topic: Topic
    # The log-odds that editors would use it.
    prior: float
    # None for a term.
    subject: Subject | None = None
    is_name: bool = False
    # False for a subject that is listed only because narrower ones are.
    is_chosen: bool = True
    # For a term that names a person or a place: the name of the scheme's root for those.
    kind: str | None = None
    # The share of similar sites that have it as a tag, and how often they give it, from 0 to 1.
    site_use: float = 0
    site_frequency: float = 0


def select_concepts(candidates: Candidates, weights: TopicWeights, earlier: Sequence[Topic]) -> list[Concept]:
    """The best concepts, and then the subjects above them. One that is on the `earlier` list keeps its label."""
    if not candidates.topics:
        return []
    features = prior_features(candidates)
    priors = weights.prior.log_odds(as_rows(features, weights.prior.names))
    is_usual_sense = candidates.labels.senses.are_usual(candidates.sample.documents, candidates.matcher.contexts)
    covered, mistaken = _match_terms(candidates, is_usual_sense)
    mistaken.update(filters.formulaic(candidates), filters.inside_other_names(candidates))
    mistaken.update(filters.only_by_stem(candidates))
    wide = filters.collection_wide(candidates, features["coherence"])
    mistaken.update(index for index in wide if candidates.sites.use[index] < _EXPECTED)
    concepts = _subjects(candidates, priors, is_usual_sense)
    concepts |= _terms(candidates, priors, features, covered)
    for index, concept in concepts.items():
        concept.site_use = float(candidates.sites.use[index])
        concept.site_frequency = float(candidates.sites.frequency[index])
    was_listed = _keep_earlier_labels(concepts, earlier, candidates)

    def claim(index: int) -> float:
        size = np.log(candidates.sizes[index] + 0.1)
        return concepts[index].prior + _SIZE_SHARE * size + _WAS_LISTED * (index in was_listed)

    most = min(int(_TOPICS_FOR_ROOT_OF_DOCUMENTS * len(candidates.sample.documents) ** 0.5), _MOST_TOPICS)
    ranked = sorted(concepts, key=claim, reverse=True)
    eligible = [index for index in ranked if index not in mistaken]
    chosen = {index: concepts[index] for index in eligible[:most]}
    above = {subject for subject in candidates.subjects if subject.is_name and not subject.broader}
    for concept in chosen.values():
        if concept.subject:
            above.update(concept.subject.ancestors())
    others = [concepts[index] for index in ranked if index not in chosen and concepts[index].subject in above]
    # Two buckets cannot have one label, and the narrower subjects need theirs more than a term does.
    needed = {loose_key(concept.topic.label) for concept in others}
    kept = [concept for concept in chosen.values() if concept.subject or loose_key(concept.topic.label) not in needed]
    return kept + [replace(concept, is_chosen=False) for concept in others]


def _subjects(candidates: Candidates, priors: np.ndarray, is_usual_sense: np.ndarray) -> dict[int, Concept]:
    matcher = candidates.matcher
    language = candidates.corpus.language
    usage: dict[int, dict[str, float]] = {}
    for text, index, count in zip(matcher.texts, matcher.topic_of, candidates.labels.form_counts, strict=True):
        usage.setdefault(index, {})[text] = count
    concepts = {}
    for index, subject in enumerate(candidates.subjects, len(candidates.terms)):
        topic = candidates.topics[index]
        if is_usual_sense[index]:
            topic = without_doubt(topic, max(usage[index], key=usage[index].__getitem__), language)
        label = topic.label if subject.is_name else _usual_label(usage[index], candidates)
        forms = sorted(topic.forms[language], key=lambda form: form != label)
        topic = replace(topic, label=_usual_spelling(label, candidates), forms={language: forms})
        concepts[index] = Concept(topic, float(priors[index]), subject, subject.is_name)
    return concepts


def _usual_label(usage: dict[str, float], candidates: Candidates) -> str:
    """The scheme's label, unless the collection has another word for it, as Australia has "bushfires"."""
    label, *synonyms = usage
    key_of = candidates.corpus.label_words.key
    # An abbreviation says less in a menu than the words that it stands for.
    phrases = [text for text in synonyms if key_of(text) in candidates.terms and not text.isupper()]
    commonest = max(phrases, key=usage.__getitem__, default=label)
    needed = _USUAL_SYNONYM
    if label.islower():
        on_sites = candidates.sites.frequencies_of([label, commonest]) + _SITE_SMOOTHING
        needed *= on_sites[0] / on_sites[1]
    elif len(commonest) < len(label):
        needed = _USUAL_SHORT_NAME
    return commonest if usage[commonest] > needed * (usage[label] + 1) else label


def _usual_spelling(label: str, candidates: Candidates) -> str:
    """The collection's own, if it differs in more than case and number: "jewelry", or "ecommerce"."""
    corpus = candidates.corpus
    term = candidates.terms.get(corpus.label_words.key(label))
    if term is None or not label.islower():
        return label
    written = term.label.lower()
    singular = corpus.lexicon.inflection.singular
    is_plural = singular(label.split()[-1]) != label.split()[-1]
    return label if is_plural or singular(written.split()[-1]) != written.split()[-1] else written


def _terms(
    candidates: Candidates, priors: np.ndarray, features: dict[str, np.ndarray], covered: set[int]
) -> dict[int, Concept]:
    """The terms that can stand alone and are no subject, each under its commonest form."""
    language = candidates.corpus.language
    ordinary = candidates.corpus.lexicon.inflection.ordinary_words
    kinds = NameKinds(candidates.corpus)
    coherence = features["coherence"]
    unclear = set(filters.name_nothing(candidates, features))
    concepts = {}
    for group in _term_groups(candidates, coherence):
        if unclear.issuperset(group) or not covered.isdisjoint(group):
            continue
        first = group[0]
        forms = [candidates.topics[index].label for index in group]
        is_name = candidates.is_name(first)
        if is_name:
            # A person is listed under the full name.
            forms.sort(key=lambda form: not form.endswith(f" {candidates.topics[first].label}"))
        own_coherence = np.clip(coherence[first], 0.5 if is_name else -1, 2)
        prior = priors[group].max() + _COHERENCE_SHARE * (own_coherence - 1)
        if forms[0].lower() in ordinary and not is_name:
            prior -= _WORD_PENALTY
        kind = kinds.of(forms[0]) if is_name else None
        if kind != UNSURE and prior > _LEAST_PRIOR_OF_A_TERM:
            topic = Topic(forms[0], {language: forms}, needs_mention=is_name)
            largest = max(group, key=candidates.sizes.__getitem__)
            concepts[largest] = Concept(topic, float(prior), is_name=is_name, kind=kind)
    return concepts


def _match_terms(candidates: Candidates, is_usual_sense: np.ndarray) -> tuple[set[int], set[int]]:
    """Where a term is written as a subject is, only one of them stays.

    Returns the terms that are a subject or the people of a place, and the subjects that the collection's word for
    them does not mean.
    """
    stems_of = candidates.corpus.label_words.stems
    subjects_by_stems = defaultdict(set)
    for index, subject in enumerate(candidates.subjects, len(candidates.terms)):
        wording = subject.wordings[candidates.corpus.language]
        for form in wording.forms + wording.cues[:1] * subject.is_place:
            subjects_by_stems[stems_of(form)].add(index)
    covered = set()
    mistaken: set[int] = set()
    for index, phrase in enumerate(candidates.terms.values()):
        stems = stems_of(phrase.label)
        subjects = sorted(subjects_by_stems.get(stems, ()))
        if not subjects:
            continue
        is_meant = candidates.mentioned[subjects].sum() >= _SAME_SENSE * candidates.mentioned[index]
        if is_meant or is_usual_sense[subjects].any() or candidates.sites.use[subjects].max() > _EXPECTED:
            covered.add(index)
        else:
            mistaken.update(one for one in subjects if stems_of(candidates.topics[one].label) == stems)
    return covered, mistaken


def _term_groups(candidates: Candidates, coherence: np.ndarray) -> list[list[int]]:
    wide = filters.collection_wide(candidates, coherence)
    left_out = set(filters.padded(candidates, wide))
    same_as = _short_forms(candidates)
    for part, whole in filters.fragments(candidates):
        left_out.add(part)
        if whole is not None:
            same_as.setdefault(part, whole)
    kept = [index for index in range(len(candidates.terms)) if index not in left_out]
    return [group for group in Synonyms(candidates).groups(kept, same_as) if wide.isdisjoint(group)]


def _short_forms(candidates: Candidates) -> dict[int, int]:
    """Each acronym or surname, with the term that it stands for."""
    corpus = candidates.corpus
    key_of = corpus.lexicon.inflection.phrase_key
    initials = {key_of(short): key_of(full) for short, full in corpus.lexicon.language.short_names.items()}
    known = {**corpus.counts.full_names(), **initials, **corpus.counts.acronyms()}
    indices = {key: index for index, key in enumerate(candidates.terms)}
    return {indices[short]: indices[full] for short, full in known.items() if short in indices and full in indices}


def _keep_earlier_labels(concepts: dict[int, Concept], earlier: Sequence[Topic], candidates: Candidates) -> set[int]:
    """Returns the concepts that were on the earlier list. Each old label goes to one of them, the largest."""
    language = candidates.corpus.language
    key_of = candidates.corpus.label_words.key
    unused = {key_of(topic.label): topic.label for topic in earlier}
    was_listed = set()
    for index in sorted(concepts, key=lambda index: -candidates.sizes[index]):
        concept = concepts[index]
        key = next((key for key in map(key_of, concept.topic.forms[language]) if key in unused), None)
        if key is not None:
            concept.topic = replace(concept.topic, label=unused.pop(key))
            was_listed.add(index)
    return was_listed
