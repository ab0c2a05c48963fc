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
from enricher.topics.learning.forest import Forest
from enricher.topics.learning.hierarchy import arrange
from enricher.topics.learning.selection import Concept, select_concepts
from enricher.topics.learning.trial import Trial
from enricher.topics.weights import TopicWeights

CHOSEN_FROM = 6000
# A subject above others is a mere heading if editors would seldom give it to the documents beneath it. That is judged
# by the documents' mean probability for it, times its frequency on similar sites to this power.
_SITE_EXPONENT = 0.35
_LEAST_PRECISION = 0.05


def learn_from_text(
    corpora: Sequence[Corpus], earlier: Sequence[Topic], weights: TopicWeights
) -> tuple[TopicList, dict[str, Associations]]:
    """The labels are in the language of the first corpus."""
    selections = []
    for corpus in corpora:
        candidates = Candidates.of(corpus, Sample.of(corpus.documents[:CHOSEN_FROM]), weights)
        selections.append(select_concepts(candidates, weights, earlier))
    trials, forest = try_concepts(corpora, _merged(selections, corpora[0].language), weights)
    if not trials:
        return TopicList([], gives_broader=True), {}
    arrange(forest, [trial.affinities() for trial in trials])
    probabilities = sparse.vstack([trial.probabilities for trial in trials], format="csc")
    return finished_list(trials, forest, partial(_is_heading, forest, probabilities))


def try_concepts(
    corpora: Sequence[Corpus], concepts: list[Concept], weights: TopicWeights
) -> tuple[list[Trial], Forest]:
    """The trials of the languages that got topics, and a forest that is still to be arranged."""
    trials = [trial for corpus in corpora if (trial := Trial.run(corpus, concepts, weights))]
    no_documents = sparse.csr_array((0, len(concepts)), dtype=bool)
    return trials, Forest(concepts, sparse.vstack([no_documents, *(trial.given for trial in trials)]))


def finished_list(
    trials: list[Trial], forest: Forest, is_heading: Callable[[int], bool]
) -> tuple[TopicList, dict[str, Associations]]:
    """Of the concepts that have a place in the forest."""
    indices = {old: new for new, old in enumerate(sorted(forest.graph))}
    topics = []
    for old in indices:
        parent = forest.parent(old)
        broader = [] if parent is None else [indices[parent]]
        topic = forest.concepts[old].topic
        topics.append(replace(topic, broader=broader, documents=forest.size(old), is_heading=is_heading(old)))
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


def _is_heading(forest: Forest, probabilities: sparse.csc_array, index: int) -> bool:
    concept = forest.concepts[index]
    subject = concept.subject
    if not subject or not forest.children(index):
        return concept.topic.is_heading
    if subject.is_name or subject.is_heading:
        return True
    precision = np.mean(probabilities[:, [index]].toarray()[forest.documents(index)])
    return bool(precision * (concept.site_frequency + 0.01) ** _SITE_EXPONENT < _LEAST_PRECISION)
