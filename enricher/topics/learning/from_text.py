"""Learn a list of topics from the text alone."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from scipy import sparse

from enricher.profile.topics import Associations, Topic, TopicList
from enricher.rules.rules import loose_key
from enricher.subjects.scheme import Subject
from enricher.topics.learning.candidates import Candidates
from enricher.topics.learning.corpus import Corpus, Sample
from enricher.topics.learning.hierarchy import Hierarchy
from enricher.topics.learning.selection import Concept, select_concepts
from enricher.topics.learning.trial import Trial
from enricher.topics.weights import TopicWeights

CHOSEN_FROM = 6000
# A subject above others is a mere heading if the documents beneath it would, on average, score less than this for it.
_LEAST_PRECISION = 0.25
_LEAST_PRECISION_IF_MAJOR = 0.12
# On a general site, editors do use the scheme's roots, though texts seldom name them.
_LEAST_PRECISION_OF_A_FIELD = 0.025
# On a specialist site, a subject with this share of the documents is a section, and too wide for a tag.
_WIDE = 0.27


def learn_from_text(
    corpora: Sequence[Corpus], earlier: Sequence[Topic], weights: TopicWeights
) -> tuple[TopicList, dict[str, Associations]]:
    """The labels are in the language of the first corpus."""
    selections = []
    for corpus in corpora:
        candidates = Candidates.of(corpus, Sample.of(corpus.documents[:CHOSEN_FROM]), weights)
        selections.append(select_concepts(candidates, weights, earlier))
    trials, hierarchy = try_concepts(corpora, _merged(selections, corpora[0].language), weights)
    if not trials:
        return TopicList([], gives_broader=True), {}
    hierarchy.build([trial.affinities() for trial in trials])
    probabilities = sparse.vstack([trial.probabilities for trial in trials], format="csc")
    return finished_list(trials, hierarchy, partial(_is_heading, hierarchy, probabilities))


def try_concepts(
    corpora: Sequence[Corpus], concepts: list[Concept], weights: TopicWeights
) -> tuple[list[Trial], Hierarchy]:
    """The trials of the languages that got topics, and a hierarchy that is still to be built."""
    trials = [trial for corpus in corpora if (trial := Trial.run(corpus, concepts, weights))]
    no_documents = sparse.csr_array((0, len(concepts)), dtype=bool)
    return trials, Hierarchy(concepts, sparse.vstack([no_documents, *(trial.given for trial in trials)]))


def finished_list(
    trials: list[Trial], hierarchy: Hierarchy, is_heading: Callable[[int], bool]
) -> tuple[TopicList, dict[str, Associations]]:
    """Of the concepts that have a place in the hierarchy."""
    indices = {old: new for new, old in enumerate(sorted(hierarchy.graph))}
    topics = []
    for old in indices:
        parent = hierarchy.parent(old)
        broader = [] if parent is None else [indices[parent]]
        topic = hierarchy.concepts[old].topic
        topics.append(replace(topic, broader=broader, documents=hierarchy.size(old), is_heading=is_heading(old)))
    associations = {trial.corpus.language: trial.associations.renumbered(indices) for trial in trials}
    return TopicList(topics, gives_broader=True), {code: one for code, one in associations.items() if len(one.topics)}


def add_translations(concept: Concept) -> None:
    """So that a subject is found in every language that can name it."""
    if concept.subject:
        for language in sorted(concept.subject.wordings.keys() - concept.topic.forms.keys()):
            concept.topic.forms[language] = concept.subject.wordings[language].forms
            concept.topic.related[language] = concept.subject.related_terms(language)


def _merged(selections: list[list[Concept]], main_language: str) -> list[Concept]:
    """One list for all languages, labelled in the main one."""
    merged: dict[Subject | str, Concept] = {}
    for number, selection in enumerate(selections):
        for concept in selection:
            subject = concept.subject
            if number and subject and main_language in subject.wordings:
                concept.topic = replace(concept.topic, label=subject.wordings[main_language].label)
            first = merged.setdefault(subject or loose_key(concept.topic.label), concept)
            forms = first.topic.forms | concept.topic.forms
            first.topic = replace(first.topic, forms=forms, related=first.topic.related | concept.topic.related)
            first.is_chosen |= concept.is_chosen
    by_label: dict[str, Concept] = {}
    for concept in merged.values():
        # Two buckets cannot have one label. The concepts of a language come best first.
        by_label.setdefault(loose_key(concept.topic.label), concept)
        add_translations(concept)
    return list(by_label.values())


def _is_heading(hierarchy: Hierarchy, probabilities: sparse.csc_array, index: int) -> bool:
    concept = hierarchy.concepts[index]
    subject = concept.subject
    if not subject or not hierarchy.graph.out_degree(index):
        return concept.topic.is_heading
    documents = hierarchy.documents(index)
    if subject.is_name or subject.is_heading or (hierarchy.everywhere and documents.mean() > _WIDE):
        return True
    least = _LEAST_PRECISION_IF_MAJOR if subject.is_major else _LEAST_PRECISION
    if not hierarchy.everywhere and not subject.broader:
        least = _LEAST_PRECISION_OF_A_FIELD
    return bool(np.mean(probabilities[:, [index]].toarray()[documents]) < least)
